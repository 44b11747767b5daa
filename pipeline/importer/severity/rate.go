package severity

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"auditdesk/model"
	"auditdesk/model/importer"
)

// Halves leaves a finding that has only an impact and a likelihood without a severity. Firms combine the two
// differently, so the user is asked, once for each pair.
func Halves(f *importer.Finding, impact, likelihood string) {
	f.Severity = ""
	f.Word = fmt.Sprintf("impact %s, likelihood %s", strings.TrimSpace(impact), strings.TrimSpace(likelihood))
	f.Basis = "it has " + f.Word + ", but no severity"
}

// Unrated reports whether a word only says that there is no rating yet. Findings that share it need not be alike.
func Unrated(word string) bool {
	return !strings.ContainsFunc(word, unicode.IsDigit) && slices.Contains(known().Unrated, strings.Join(Words(word), " "))
}

// Cell is Value for a field that can hold nothing but a rating, where a tracker's words are not mistaken for prose.
func Cell(s string) (model.Severity, bool) {
	if rated, ok := Value(s); ok {
		return rated, true
	}
	rated, ok := known().Tracker[strings.Join(Words(s), " ")]
	return rated, ok
}

// OfPriority reads P1 to P5, as bounty platforms have them, without the P.
func OfPriority(number int) (model.Severity, bool) {
	if number < 1 || number > len(model.Severities()) {
		return "", false
	}
	return model.Severities()[number-1], true
}

// Rate gives a finding the severity that a field says. The field is named as in "its severity".
func Rate(f *importer.Finding, word, field string) {
	word = strings.TrimSpace(word)
	rated, ok := Cell(word)
	switch {
	case ok:
		f.Severity, f.Basis = rated, fmt.Sprintf("%s, %q", field, word)
	case word == "":
		f.Basis = field + " is not given"
	default:
		f.Word, f.Basis = word, fmt.Sprintf("%s is %q, which is no severity that we know", field, word)
	}
}
