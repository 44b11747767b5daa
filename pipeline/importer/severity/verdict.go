package severity

import (
	"regexp"
	"strings"

	"auditdesk/model/importer"
)

var (
	// "Invalid (false positive)", "Closed: not an issue", "out_of_scope"
	disputedWords = regexp.MustCompile(`\b(?:invalid(?:ated)?|not valid|false positives?|falsepositive|false alarm|fp|disputed|rejected|` +
		`withdrawn|retracted|refuted|out of scope|outofscope|not in scope|oos|non ?issue|no issue|spam|unsatisfactory|nullified|` +
		`not an? (?:\w+ )?(?:issue|bug|vulnerability|finding|problem)|not applicable|not reproducible|(?:cannot|can t|could not) reproduce)\b`)
	// "Duplicate", "Dup of A-1"
	duplicateWords = regexp.MustCompile(`\b(?:dup|dupe|duplicated?|duplicates)\b`)
	// "not a duplicate", "no longer disputed"
	negated = regexp.MustCompile(`\b(?:not(?: an?)?|non|no(?: longer)?) $`)
	// "Fixed: invalid input is now refused" has its status first, and the rest is prose.
	upheldWords = regexp.MustCompile(`^(?:valid|confirmed|fixed|partially|acknowledged|mitigated|remediated|addressed|accepted|open|unresolved)\b`)
	// "Dup of A-1", "duplicate of #12", "duplicate-12"
	original = regexp.MustCompile(`(?i)\bdup\w*(?:\s+(?:of|with|to))?[\s:#(\[-]*([\pL\pN._-]*\pN[\pL\pN]*)`)
	replaced = regexp.MustCompile(`~~[^~]*~~|^.*(?:→|->|=>)`)
)

// statusWords is how far into a status its verdict may stand. Further on, the words are a comment.
const statusWords = 6

// Verdict reads a status field such as "Invalid (false positive)", "Out of scope" or "Dup of A-1".
// "Fixed", "Acknowledged" and "Won't fix" reject nothing: the finding was right.
func Verdict(status string) importer.Verdict {
	current := replaced.ReplaceAllString(status, "")
	words := Words(current)
	phrase := strings.Join(words[:min(len(words), statusWords)], " ")
	said := strings.Join(strings.Fields(status), " ")
	switch {
	case says(duplicateWords, phrase) && !says(disputedWords, phrase) && !upheldWords.MatchString(phrase):
		verdict := importer.Verdict{Status: importer.Duplicate, Said: said}
		if m := original.FindStringSubmatch(current); m != nil {
			verdict.Of = m[1]
		}
		return verdict
	case says(disputedWords, phrase) && !upheldWords.MatchString(phrase):
		return importer.Verdict{Status: importer.Disputed, Said: said}
	}
	return importer.Verdict{}
}

func says(words *regexp.Regexp, phrase string) bool {
	at := words.FindStringIndex(phrase)
	return at != nil && !negated.MatchString(phrase[:at[0]])
}

// KnownStatus reports whether a status is one that Verdict understands, for or against the finding.
func KnownStatus(status string) bool {
	return Verdict(status).Rejects() || upheldWords.MatchString(strings.Join(Words(status), " "))
}
