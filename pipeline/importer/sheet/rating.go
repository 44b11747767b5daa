package sheet

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/model/importer"
	"auditdesk/model/wording"
	"auditdesk/pipeline/importer/severity"
)

// isNothing reports whether a cell is one of the ways to leave it empty.
func isNothing(cell string) bool {
	return slices.Contains([]string{"", "-", "--", "–", "—", "n/a", "na", "same", "unchanged", "no change", "null"}, strings.ToLower(cell))
}

// rate gives a finding its severity. A later word on it outranks the first.
func (s *sheet) rate(r row, f *importer.Finding) {
	column := s.severity
	revised := r.shared(s.revised)
	rerated := !isNothing(revised) && !severity.Verdict(revised).Rejects()
	if column == absent || rerated {
		column = s.revised
	}
	word := r.shared(column)
	if word == "" {
		s.rateWithout(r, f, column)
		return
	}
	name := strings.TrimSpace(s.header[column])
	rated, ok := s.value(word, name)
	if !ok {
		f.Word, f.Basis = word, fmt.Sprintf("its cell under %q says %q, which is no severity that we know", name, word)
		return
	}
	f.Severity, f.Basis = rated, fmt.Sprintf("its cell under %q, %q", name, word)
	if before := r.shared(s.severity); before != "" && before != word {
		f.Basis += fmt.Sprintf(", in place of %q", before)
	}
}

// rateWithout is rate for a row whose cell for the severity is empty or absent.
func (s *sheet) rateWithout(r row, f *importer.Finding, column int) {
	rated, byID := severity.OfID(r.cell(s.id))
	switch {
	case byID:
		f.Severity, f.Basis = rated, "its id"
	case r.cell(s.impact) != "" && s.likelihood != absent:
		severity.Halves(f, r.cell(s.impact), cmp.Or(r.cell(s.likelihood), "not given"))
	case column == absent:
		f.Basis = "the sheet gives it no severity"
	default:
		f.Basis = fmt.Sprintf("its cell under %q is empty", strings.TrimSpace(s.header[column]))
	}
}

// value reads a cell of the named column. A bare number is read only where its scale is known: 1 may be the worst or the least.
func (s *sheet) value(word, column string) (model.Severity, bool) {
	score, err := strconv.ParseFloat(strings.Replace(word, ",", ".", 1), 64)
	if err == nil && strings.Contains(strings.ToLower(column), "cvss") {
		return severity.OfScore(score)
	}
	if number, ok := s.priority(word); ok && !s.fromZero {
		return severity.OfPriority(number)
	}
	// "P2 - High" says what it means.
	return severity.Cell(priorityPrefix.ReplaceAllString(word, ""))
}

var priorityPrefix = regexp.MustCompile(`^[PpSs]\d\b`)

// priority reads "P2", and on a bounty platform "2".
func (s *sheet) priority(word string) (int, bool) {
	digits, marked := strings.CutPrefix(strings.ToUpper(word), "P")
	number, err := strconv.Atoi(strings.TrimSuffix(digits, ".0"))
	if err != nil || marked {
		return number, err == nil
	}
	return number, s.bounty && s.severity != absent && fold(s.header[s.severity]) == "priority"
}

func statusKey(cell string) string { return strings.ToLower(wording.OneLine(cell)) }

var (
	yes = []string{"true", "yes", "y", "1", "x", "✓", "✔", "✅"}
	no  = []string{"false", "no", "n", "0", "✗", "❌"}
)

// verdict is the first rejection in a row's cells, where Disputed outranks Duplicate.
func (s *sheet) verdict(r row) importer.Verdict {
	var found importer.Verdict
	for _, verdict := range s.verdicts(r) {
		if !found.Rejects() || verdict.Status == importer.Disputed && found.Status == importer.Duplicate {
			found = verdict
		}
	}
	original := r.cell(s.original)
	namesAnother := !isNothing(original) && !slices.Contains(no, statusKey(original)) && original != r.cell(s.id)
	if namesAnother {
		if !found.Rejects() {
			found = importer.Verdict{Status: importer.Duplicate, Said: "Duplicate of " + original}
		}
		found.Of = cmp.Or(found.Of, original)
	}
	return found
}

func (s *sheet) verdicts(r row) []importer.Verdict {
	var all []importer.Verdict
	for _, column := range slices.Concat(s.status, s.valid, []int{s.revised, s.severity}) {
		all = append(all, s.statusVerdict(r.shared(column)))
	}
	// HackerOne closes a report as informative when it is no vulnerability.
	for _, column := range s.status {
		if s.bounty && statusKey(r.cell(column)) == "informative" {
			all = append(all, importer.Verdict{Status: importer.Disputed, Said: r.cell(column)})
		}
	}
	for _, column := range s.rejecting {
		all = append(all, flagVerdict(s.header[column], r.cell(column)))
	}
	for _, column := range s.valid {
		if slices.Contains(no, statusKey(r.cell(column))) {
			said := strings.TrimSpace(s.header[column]) + ": " + r.cell(column)
			all = append(all, importer.Verdict{Status: importer.Disputed, Said: said})
		}
	}
	return all
}

func (s *sheet) statusVerdict(cell string) importer.Verdict {
	meant, explained := s.statuses[statusKey(cell)]
	switch {
	case meant == importer.Confirmed:
		return importer.Verdict{}
	case explained:
		return importer.Verdict{Status: meant, Said: cell}
	}
	return severity.Verdict(cell)
}

// flagVerdict reads a column such as "False positive", which holds a yes or, under "Duplicate", the original's id.
func flagVerdict(header, cell string) importer.Verdict {
	verdict := importer.Verdict{Status: importer.Disputed, Said: strings.TrimSpace(header) + ": " + cell}
	if strings.Contains(fold(header), "dup") {
		verdict.Status = importer.Duplicate
	}
	switch key := statusKey(cell); {
	case slices.Contains(yes, key):
		return verdict
	case verdict.Status == importer.Duplicate && !slices.Contains(no, key) && strings.ContainsAny(cell, "0123456789"):
		verdict.Of = cell
		return verdict
	}
	return severity.Verdict(cell)
}
