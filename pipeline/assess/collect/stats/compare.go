package stats

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"auditdesk/model/assess"
	"auditdesk/pipeline/shared/input"
)

// Snapshot is complexity-stats.json.
type Snapshot struct {
	Schema    string `json:"artifact_schema_version"`
	RunID     string `json:"run_id"`
	Version   string `json:"plugin_version"`
	Collector string `json:"collector"`
	// Method is the version of the rules, which changes less often than the program's.
	Method int `json:"method_version"`
	// Revision is the commit that was measured or, without git, a hash of the files.
	Revision   string   `json:"revision"`
	Scope      string   `json:"scope"`
	Exclusions []string `json:"exclusions"`
	Degenerate bool     `json:"churn_degenerate"`
	// Aside counts the source files and docs that are not measured, by reason.
	Aside map[string]int `json:"files_set_aside"`
	assess.StatsSummary
	assess.Stats
}

// Baseline picks the last measurement of another revision from the stats file and the prior one. Without one, both results are nil.
func Baseline(revision string, earlier, prior []byte) (*Snapshot, []byte) {
	for _, data := range [][]byte{earlier, prior} {
		var s Snapshot
		if json.Unmarshal([]byte(input.Text(data)), &s) == nil && s.Schema != "" && s.Revision != revision {
			return &s, data
		}
	}
	return nil, nil
}

// Compare fills in how the hotspots moved since the baseline, which may be nil. today gives the path that an old one has now.
func Compare(now, then *Snapshot, today func(old string) string, into *assess.Context) {
	into.PriorStats, into.DiffReliable = then != nil, true
	before := map[string]assess.FileStats{}
	if then != nil {
		into.DiffVersionNote, into.DiffTrendReset = difference(now, then)
		if into.DiffVersionNote != "" {
			into.DiffReliable = false
			return
		}
		for _, row := range then.Hotspots {
			before[today(row.Path)] = row
		}
	}
	d := &into.DiffDetail
	for _, row := range now.Hotspots {
		old, survivor := before[row.Path]
		delete(before, row.Path)
		delta := assess.Delta{Path: row.Path, CCN: row.CCN - old.CCN, Commits: Commits(row) - Commits(old), LOC: row.LOC - old.LOC}
		switch {
		case !survivor:
			d.New = append(d.New, assess.Delta{Path: row.Path})
		case regressed(old, row):
			d.Regressed = append(d.Regressed, delta)
		default:
			d.Persistent = append(d.Persistent, delta)
		}
	}
	for name := range before {
		d.Graduated = append(d.Graduated, assess.Delta{Path: name})
	}
	slices.SortFunc(d.Graduated, func(a, b assess.Delta) int { return cmp.Compare(a.Path, b.Path) })
	into.Diff = assess.DiffCounts{
		Graduated: float64(len(d.Graduated)), Regressed: float64(len(d.Regressed)),
		New: float64(len(d.New)), Persistent: float64(len(d.Persistent)),
	}
}

func regressed(old, row assess.FileStats) bool {
	worse := old.MaxFnCCN != nil && row.MaxFnCCN != nil && *row.MaxFnCCN > *old.MaxFnCCN
	return worse || row.CCN*10 >= old.CCN*11
}

// difference says why two runs cannot be compared, and whether the cause starts the trend anew.
func difference(now, then *Snapshot) (cause string, reset bool) {
	switch {
	case then.Collector != now.Collector:
		return "the last run was measured by another collector", true
	case then.Method != now.Method:
		return fmt.Sprintf("the last run used version %d of the rules, and this one version %d", then.Method, now.Method), true
	case then.Scope != now.Scope:
		return "the last run measured another folder", false
	case !slices.Equal(then.Exclusions, now.Exclusions):
		return "the exclusions changed since the last run", false
	case then.Degenerate != now.Degenerate:
		return "only one of the two runs had enough history to rank by", false
	case then.ChurnWindow != now.ChurnWindow:
		const none = "no commits"
		return fmt.Sprintf("the last run counted %s, and this one %s", cmp.Or(then.ChurnWindow, none), cmp.Or(now.ChurnWindow, none)), false
	}
	return "", false
}
