package collect

import (
	"cmp"
	"reflect"

	"auditdesk/model"
	"auditdesk/model/assess"
	"auditdesk/pipeline/assess/collect/stats"
)

// result compares the measurement with the last, and encodes its files.
func (m *measurement) result() (*Result, error) {
	c := m.context
	result := &Result{Context: c, Files: m.Ranking.Rows, Tracked: m.tree.Paths, DocMap: m.docs.Map}
	snapshot := m.snapshot()
	var baseline *stats.Snapshot
	if c.HasCode() {
		baseline, result.PriorJSON = stats.Baseline(m.revision, m.Earlier, m.Prior)
	}
	stats.Compare(snapshot, baseline, m.today, c)
	var err error
	if result.ContextJSON, err = encode(c); err != nil || !c.HasCode() {
		return result, err
	}
	result.StatsJSON, err = encode(snapshot)
	return result, err
}

func (m *measurement) snapshot() *stats.Snapshot {
	c := m.context
	s := &stats.Snapshot{
		Schema: assess.ArtifactSchema, RunID: c.RunID, Version: c.PluginVersion, Collector: c.Collector, Method: method,
		Revision: m.revision, Scope: m.Scope, Exclusions: m.settings.Exclusions(), Degenerate: c.ChurnDegenerate,
		Aside: map[string]int{}, StatsSummary: *c.Summary, Stats: c.Stats,
	}
	for reason, names := range m.Files.Aside {
		s.Aside[reason] = len(names)
	}
	return s
}

// today is the path that a file of an earlier run has now.
func (m *measurement) today(old string) string {
	if m.log == nil || m.tree.Has(old) {
		return old
	}
	return cmp.Or(m.log.Today(old), old)
}

func encode[T any](value *T) ([]byte, error) {
	fillLists(reflect.ValueOf(value))
	return model.JSON(value)
}

// fillLists makes every nil list and map an empty one. The format has [] and {} there, and null would mean a missing key.
func fillLists(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		fillLists(v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			fillLists(v.Field(i))
		}
	case reflect.Slice:
		if v.IsNil() && v.CanSet() {
			v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		}
		for i := range v.Len() {
			fillLists(v.Index(i))
		}
	case reflect.Map:
		if v.IsNil() && v.CanSet() {
			v.Set(reflect.MakeMap(v.Type()))
		}
	}
}
