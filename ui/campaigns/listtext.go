package campaigns

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"auditdesk/model/campaigns"
	"auditdesk/model/wording"
	pipeline "auditdesk/pipeline/campaigns"
	"auditdesk/render/escape"
)

// mostLines bounds the warnings that stand above the list.
const mostLines = 8

func shortCommit(c *campaigns.Campaign) string {
	return fmt.Sprintf("%.12s", cmp.Or(c.Commit, "unknown"))
}

func (w *workflow) location(e *pipeline.Entry) string {
	switch {
	case e.Dir == "":
		return e.Location
	case e.Branch != "":
		return "worktree " + e.Branch + ": " + w.Shown(e.Dir)
	}
	return w.Shown(e.Dir)
}

// listing is the campaigns and their notices, sorted for the list.
type listing struct {
	counted, leftOut, offered   []*pipeline.Entry
	faults, warnings, uncounted []string
}

func (l *listing) add(e *pipeline.Entry) {
	switch {
	case !e.Included && e.Branch != "":
		l.offered = append(l.offered, e)
		return
	case !e.Included:
		l.leftOut = append(l.leftOut, e)
		return
	}
	l.counted = append(l.counted, e)
	for _, flag := range flags(e.Campaign) {
		l.warnings = append(l.warnings, "! "+e.Name+": "+flag)
	}
	for _, notice := range e.Notices {
		line := path.Join(e.Name, notice.File) + ": " + notice.Text
		switch notice.Kind {
		case campaigns.Fault:
			l.faults = append(l.faults, "✗ "+line, "  → "+notice.Remedy)
		case campaigns.NotCounted:
			l.uncounted = append(l.uncounted, line)
		default:
			l.warnings = append(l.warnings, "! "+line)
		}
	}
}

// listText lays out the list. What needs attention comes first, because a long list scrolls.
func (w *workflow) listText() string {
	var l listing
	for _, problem := range w.Roster.Passed {
		l.warnings = append(l.warnings, "! "+w.Reworded(problem).Error())
	}
	for _, e := range w.Roster.Entries {
		l.add(e)
	}
	var sections []string
	section := func(title string, lines []string) {
		if len(lines) == 0 {
			return
		}
		for i, line := range lines {
			lines[i] = strings.ReplaceAll(escape.Visible(line), "\n", " ")
		}
		sections = append(sections, title+strings.Join(lines, "\n"))
	}
	section("", l.faults)
	section("Only on other branches, and not counted ("+takeInKey+" takes one in)\n", w.table(l.offered))
	section("", l.warnings[:min(len(l.warnings), mostLines)])
	if l.offered != nil {
		section("Counted\n", w.table(l.counted))
	} else {
		section("", w.table(l.counted))
	}
	section("Left out\n", w.table(l.leftOut))
	section("Further notes\n", l.warnings[min(len(l.warnings), mostLines):])
	section("Findings that are not counted\n", l.uncounted)
	return strings.Join(sections, "\n\n")
}

func flags(c *campaigns.Campaign) []string {
	var flags []string
	if c.Unfinished != "" {
		flags = append(flags, "the review is unfinished: "+c.Unfinished)
	}
	if c.Unreviewed {
		flags = append(flags, "its findings were taken as reported and not reviewed")
	}
	if c.Unpaid {
		flags = append(flags, "it is unpaid, and takes no share of the pot")
	}
	return flags
}

// listRow is the cells of one line of the list.
type listRow struct{ name, commit, confirmed, location string }

func (w *workflow) table(entries []*pipeline.Entry) []string {
	if len(entries) == 0 {
		return nil
	}
	rows := []listRow{{"Campaign", "Commit", "Confirmed", "Location"}}
	for _, e := range entries {
		name := e.Name
		if e.AuditorName() != e.Name {
			name += " (" + e.AuditorName() + ")"
		}
		commit := escape.Line(shortCommit(e.Campaign))
		rows = append(rows, listRow{escape.Line(name), commit, strconv.Itoa(len(e.Findings)), w.location(e)})
	}
	lines := aligned(rows)
	// Where a row would wrap in 80 columns, a folder that all share is given once.
	const paneWidth = 76
	folder, _ := filepath.Split(rows[1].location)
	wraps := slices.ContainsFunc(lines, func(line string) bool { return uniseg.StringWidth(line) > paneWidth })
	elsewhere := func(row listRow) bool { return !strings.HasPrefix(row.location, folder) }
	if !wraps || folder == "" || slices.ContainsFunc(rows[1:], elsewhere) {
		return lines
	}
	for i := range rows {
		rows[i].location = strings.TrimPrefix(rows[i].location, folder)
	}
	return append([]string{"In " + folder}, aligned(rows)...)
}

func aligned(rows []listRow) []string {
	var nameWidth, commitWidth int
	for _, row := range rows {
		nameWidth = max(nameWidth, uniseg.StringWidth(row.name))
		commitWidth = max(commitWidth, uniseg.StringWidth(row.commit))
	}
	pad := func(s string, width int) string { return s + strings.Repeat(" ", width-uniseg.StringWidth(s)) }
	return wording.Each(rows, func(row listRow) string {
		return fmt.Sprintf("%s  %s  %9s  %s", pad(row.name, nameWidth), pad(row.commit, commitWidth), row.confirmed, row.location)
	})
}

// detail is markdown on one campaign.
func (w *workflow) detail(e *pipeline.Entry) string {
	var lines []string
	fields := [][2]string{{"Location", w.location(e)}, {"Report", e.Report}, {"Commit", e.Commit}, {"Framework", e.Framework}}
	for _, field := range fields {
		if field[1] != "" {
			lines = append(lines, "- "+field[0]+": "+escape.Inline(field[1]))
		}
	}
	for _, flag := range flags(e.Campaign) {
		lines = append(lines, "- **Note:** "+escape.Inline(flag))
	}
	for _, notice := range e.Notices {
		text := strings.TrimSuffix(notice.File+": "+notice.Text+". "+notice.Remedy, ". ")
		lines = append(lines, fmt.Sprintf("- **%s:** %s", notice.Kind, escape.Inline(text)))
	}
	lines = append(lines, "", "**"+wording.Count(len(e.Findings), "confirmed finding")+"**", "")
	for _, f := range e.Findings {
		lines = append(lines, fmt.Sprintf("- %s · %s · %s", escape.Inline(f.ID), f.Severity, escape.Inline(f.Title)))
	}
	return strings.Join(lines, "\n")
}
