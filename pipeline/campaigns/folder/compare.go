package folder

import (
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strings"

	"auditdesk/model/campaigns"
)

// compareState holds STATE.md against the folders, and returns why the review looks unfinished, if it does.
func (f *folder) compareState(state string, fields map[string]string, entries []*entry) string {
	pending, present := map[string]bool{}, map[string]bool{}
	for _, e := range entries {
		present[strings.ToLower(e.id)] = true
		if e.pending {
			pending[strings.ToLower(e.id)] = true
		}
	}
	for line := range strings.SplitSeq(state, "\n") {
		// The lines of processed findings are copies of RESULT; the tables begin with |.
		row := strings.SplitN(line, "|", maxCells)
		if len(row) < 7 || bare(row[0]) == "" {
			continue
		}
		switch id, said := bare(row[0]), parseStatus(row[1]); {
		case said == inProgress:
			pending[strings.ToLower(id)] = true
		case said.confirmed() && !present[strings.ToLower(id)]:
			f.disagree(campaigns.StateFile, "lists %s as confirmed, but it has no folder and is not counted", id)
		}
	}
	if total, stated := parseCount(fields["total findings"]); stated && total < len(entries) {
		f.disagree(campaigns.StateFile, "gives a total of %d; the %d folders are used", total, len(entries))
	}
	return unfinished(fields, len(pending), len(entries))
}

func unfinished(fields map[string]string, pending, folders int) string {
	var reasons []string
	if said := known(fields["unfinished"]); said != "" {
		reasons = append(reasons, unescaped(said))
	}
	if pending > 0 {
		reasons = append(reasons, fmt.Sprintf("%d in progress", pending))
	}
	total, stated := parseCount(fields["total findings"])
	remaining, _ := parseCount(fields["remaining"])
	switch {
	case stated && total > folders:
		reasons = append(reasons, fmt.Sprintf("%d of the %d findings that STATE.md gives are here", folders, total))
	case remaining > 0:
		reasons = append(reasons, fmt.Sprintf("%d remaining by STATE.md", remaining))
	}
	return strings.Join(reasons, "; ")
}

func (f *folder) disagree(file, format string, values ...any) {
	f.note(campaigns.Disagreement, file, fmt.Sprintf(format, values...), "")
}

const scorecardFile = "SCORECARD.md"

// compareScorecard shows where SCORECARD.md's counts, or its rows of single findings, differ from the findings' own files.
func (f *folder) compareScorecard(entries []*entry) {
	files, _ := fs.ReadDir(f.fsys, ".") // An unreadable folder has already failed on STATE.md.
	at := slices.IndexFunc(files, func(file fs.DirEntry) bool { return strings.EqualFold(file.Name(), scorecardFile) })
	if at < 0 {
		return
	}
	text, ok := f.text(campaigns.Remark, files[at].Name())
	if !ok {
		return
	}
	counts, byID := map[status]int{}, map[string]*entry{}
	for _, e := range entries {
		counts[e.status]++
		byID[strings.ToLower(e.id)] = e
		if slices.ContainsFunc(e.notices, func(n campaigns.Notice) bool { return n.Kind == campaigns.Fault }) {
			return // The counts would only echo the fault.
		}
	}
	var columns []string
	var categories [][]string
	for line := range strings.SplitSeq(text, "\n") {
		row := cells(strings.ReplaceAll(line, `\|`, " "))
		switch first := fold(row[0]); {
		case len(row) < 2:
			columns = nil
		case columns == nil:
			for _, name := range row {
				columns = append(columns, fold(name))
			}
		case columns[0] == "category":
			categories = append(categories, row)
		case columns[0] == "id" && byID[first] != nil:
			f.compareRow(byID[first], columns, row)
		}
	}
	if !f.compareCounts(categories, counts) {
		f.note(campaigns.Remark, scorecardFile, "has no table Category | Count | Percentage, so its counts are not compared", "")
	}
}

// compareCounts reports whether the rows held any count.
func (f *folder) compareCounts(rows [][]string, counts map[status]int) (compared bool) {
	// A finding that its own auditor called invalid is Disputed in RESULT, but may be counted in a row of its own.
	withdrawn := 0
	at := slices.IndexFunc(rows, func(row []string) bool { return strings.HasPrefix(fold(row[0]), "self-identified invalid") })
	if at >= 0 {
		withdrawn, _ = parseCount(rows[at][1])
	}
	for _, row := range rows {
		category := parseStatus(row[0])
		stated, ok := parseCount(row[1])
		if category == unknown || !ok {
			continue
		}
		compared = true
		found := counts[category]
		if fold(row[0]) == "confirmed" {
			found += counts[overstated]
		}
		if stated != found && (category != disputed || stated+withdrawn != found) {
			f.disagree(scorecardFile, "counts %d as %s; the findings give %d", stated, bare(row[0]), found)
		}
	}
	return compared
}

func (f *folder) compareRow(e *entry, columns, row []string) {
	// Counted from the right, because the title on the left may hold |.
	cell := func(name string) string {
		if at := slices.Index(columns, name); at >= 0 && len(row) >= len(columns) {
			return bare(row[at+len(row)-len(columns)])
		}
		return ""
	}
	differs := func(what, theirs string, ours any) {
		f.disagree(scorecardFile, "gives %s the %s %s; its own %v is used", e.id, what, theirs, ours)
	}
	if said := parseStatus(cell("status")); said != unknown && e.status != unknown && !said.agrees(e.status) {
		differs("status", cell("status"), e.status)
		return
	}
	if e.finding == nil {
		return
	}
	if said, ok := parseSeverity(cell("assessed severity")); ok && said != e.finding.Severity {
		differs("severity", string(said), e.finding.Severity)
	}
	if said, ok := parseScore(cell("finding score")); ok && e.finding.Scored && math.Abs(said-e.finding.Score) > scoreTolerance {
		differs("score", cell("finding score"), e.finding.Score)
	}
}
