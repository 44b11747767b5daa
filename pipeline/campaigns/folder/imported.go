package folder

import (
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/shared/store"
)

// The words of import's decision log.
const (
	kindSeverity = "severity"
	omit         = "omit"
)

// isScan tells a scanner's log by the lines of its STATE.md. The first release only named the file.
func isScan(state map[string]string) bool {
	if source := fold(state["source"]); source != "" {
		return source == "scanner"
	}
	extension := path.Ext(fold(state["report"]))
	return extension == ".sarif" || extension == ".json"
}

// importDecisions returns the standing decisions that were made on the campaign's findings when it was imported.
func (f *folder) importDecisions() []model.Decision {
	if _, err := fs.Stat(f.fsys, store.LogName); err != nil {
		return nil
	}
	data, ok := f.bytes(campaigns.Remark, store.LogName)
	if !ok {
		return nil
	}
	lines, _, err := store.ParseLog(store.LogName, data)
	if err != nil {
		f.failed(campaigns.Remark, store.LogName, err)
	}
	return slices.DeleteFunc(slices.Clone(model.Fold(lines...).All()), func(d model.Decision) bool {
		return d.Kind != kindSeverity || len(d.Subjects) != 1
	})
}

// addImportRulings lists the decisions that the campaign's files follow. Others are from an earlier version of the report.
func addImportRulings(c *campaigns.Campaign, decisions []model.Decision, state string) {
	if len(decisions) == 0 {
		return
	}
	counted, titles := map[string]*campaigns.Finding{}, leftOutTitles(state)
	for _, f := range c.Findings {
		counted[f.ID] = f
	}
	for _, d := range decisions {
		id, answer := d.Subjects[0].ID, fold(d.Answer)
		ruling := campaigns.Ruling{Kind: campaigns.KindSeverity, ID: id, Answer: answer, Reason: d.Note, By: d.By, AtImport: true}
		f := counted[id]
		switch {
		case f != nil && answer == fold(string(f.Severity)):
			ruling.Was = fold(string(f.Claimed))
		case f == nil && answer == omit:
			ruling.Kind, ruling.Answer = campaigns.KindValidity, campaigns.LeftOut
			addLeftOut(c, id, cmp.Or(titles[id], strings.TrimPrefix(d.Asked, id+": ")))
		default:
			continue
		}
		c.Rulings = append(c.Rulings, ruling)
	}
}

func addLeftOut(c *campaigns.Campaign, id, title string) {
	if slices.ContainsFunc(c.Uncounted, func(u campaigns.Uncounted) bool { return u.ID == id }) {
		return
	}
	const why = "left out at import"
	c.Uncounted = append(c.Uncounted, campaigns.Uncounted{ID: id, Title: title, Why: why})
	c.Notices = append(c.Notices, campaigns.Notice{Kind: campaigns.NotCounted, File: findingDir(id), Text: why})
}

// Such as "- L-01 is left out (no impact): Owner change emits no event".
var leftOutLine = regexp.MustCompile(`(?m)^- (\S+) is left out(?: \(.*?\))?: (.*)$`)

// leftOutTitles reads an imported STATE.md, which is all that knows a finding without a folder.
func leftOutTitles(state string) map[string]string {
	titles := map[string]string{}
	for _, m := range leftOutLine.FindAllStringSubmatch(state, -1) {
		titles[unescaped(m[1])] = unescaped(m[2])
	}
	return titles
}
