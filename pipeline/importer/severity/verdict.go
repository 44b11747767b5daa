package severity

import (
	"regexp"
	"strings"
	"sync"

	"auditdesk/model/importer"
	"auditdesk/model/wording"
)

// statusPatterns are the statuses of words.yaml. Each matches a clause from its start.
type statusPatterns struct{ disputed, duplicate, upheld *regexp.Regexp }

var statuses = sync.OnceValue(func() statusPatterns {
	anyOf := func(words []string) string { return "(?:" + strings.Join(words, "|") + ")" }
	v := known()
	clause := func(verdicts []string) *regexp.Regexp {
		return regexp.MustCompile(`^(?:` + anyOf(v.Before) + ` )*` + anyOf(verdicts) + `(?:$| ` + anyOf(v.After) + `\b)`)
	}
	return statusPatterns{clause(v.Disputed), clause(v.Duplicate), regexp.MustCompile(`^` + anyOf(v.Upheld) + `\b`)}
})

var (
	// "Dup of A-1", "duplicate of #12", "duplicate-12"
	original = regexp.MustCompile(`(?i)\bdup\w*(?:\s+(?:of|with|to))?[\s:#(\[-]*([\pL\pN._-]*\pN[\pL\pN]*)`)
	// "~~Invalid~~", "Invalid →"
	replaced  = regexp.MustCompile(`~~[^~]*~~|^.*(?:→|->|=>)`)
	clauseEnd = regexp.MustCompile(`[(),;:/|.\n–—]|\s-\s`)
)

// statusClauses is how far into a status its verdict may stand. Further on, it is a comment.
const statusClauses = 2

// Verdict reads a status field such as "Invalid (false positive)", "Closed as out of scope" or "Dup of A-1".
// "Fixed" and "Won't fix" reject nothing, since the finding was right. Nor does a sentence, as "Invalid input is now refused".
func Verdict(status string) importer.Verdict {
	current := replaced.ReplaceAllString(status, "")
	var verdict importer.Verdict
	for _, clause := range firstClauses(current) {
		said := wording.OneLine(status)
		switch {
		case statuses().disputed.MatchString(clause):
			return importer.Verdict{Status: importer.Disputed, Said: said}
		case statuses().duplicate.MatchString(clause):
			verdict = importer.Verdict{Status: importer.Duplicate, Said: said}
		}
	}
	if m := original.FindStringSubmatch(current); m != nil && verdict.Rejects() {
		verdict.Of = m[1]
	}
	return verdict
}

// firstClauses returns their words, without the id of a duplicate's original.
func firstClauses(status string) []string {
	var clauses []string
	for _, part := range clauseEnd.Split(original.ReplaceAllString(status, "duplicate,"), 4*statusClauses) {
		if words := Words(part); len(words) > 0 && len(clauses) < statusClauses {
			clauses = append(clauses, strings.Join(words, " "))
		}
	}
	return clauses
}

// KnownStatus reports whether a status is one that Verdict understands, for or against the finding.
func KnownStatus(status string) bool {
	return Verdict(status).Rejects() || statuses().upheld.MatchString(strings.Join(Words(status), " "))
}
