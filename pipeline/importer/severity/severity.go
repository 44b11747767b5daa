// Package severity reads the words that auditors use for severities.
package severity

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"auditdesk/configs"
	"auditdesk/model"
)

//go:embed words.yaml
var wordsFile string

// vocabulary is words.yaml.
type vocabulary struct {
	Synonyms map[string]model.Severity
	Tracker  map[string]model.Severity
	Fillers  []string
	Unrated  []string

	Disputed, Duplicate, Before, After, Upheld []string
}

var known = sync.OnceValue(func() vocabulary { return configs.MustTable[vocabulary](wordsFile) })

var compounds = strings.NewReplacer(
	"non critical", "noncritical", "best practice", "bestpractice", "code quality", "codequality",
	"quality assurance", "qa", "very low", "lowest", "very high", "critical",
)

// Words splits text into its lower-case words, without digits and punctuation.
func Words(s string) []string {
	return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) })
}

func terms(s string) []string { return strings.Fields(compounds.Replace(strings.Join(Words(s), " "))) }

func word(w string) (model.Severity, bool) {
	if len(w) > 3 {
		w = strings.TrimSuffix(w, "s")
	}
	if severity, ok := model.ParseSeverity(w); ok {
		return severity, true
	}
	severity, ok := known().Synonyms[w]
	return severity, ok
}

// Phrase is text that names severities and nothing else, such as "High Risk Findings (3)".
type Phrase struct {
	// Severity is the first one named, and Word is its word, in the singular.
	Severity model.Severity
	Word     string
	// Mixed is set where several severities are named.
	Mixed bool
}

// ReadPhrase reports whether the text is a Phrase. A single letter is none.
func ReadPhrase(s string) (Phrase, bool) {
	var phrase Phrase
	for _, w := range terms(s) {
		severity, ok := word(w)
		switch {
		case slices.Contains(known().Fillers, strings.TrimSuffix(w, "s")):
		case !ok || len(w) == 1:
			return Phrase{}, false
		case phrase.Severity == "":
			phrase.Severity, phrase.Word = severity, w
			if len(w) > 3 {
				phrase.Word = strings.TrimSuffix(w, "s")
			}
		case severity != phrase.Severity:
			phrase.Mixed = true
		}
	}
	return phrase, phrase.Severity != ""
}

var (
	// "~~High~~", "High → Assessed:"
	superseded = regexp.MustCompile(`(?i)~~[^~]*~~|^[^(]*(?:→|->|=>)(?:\s*assessed:?)?`)
	// An impact is one half of a rating, of which the likelihood is the other.
	halfRating = regexp.MustCompile(`(?i)^\W*(?:impact\b|\w+ impact\b.*(?:likel|probab))`)
	// What follows a severity, as in "Low (was High)" or "High Difficulty: Low".
	remark = regexp.MustCompile(`\s[-–—·•]\s|[(,;|.]|\s(?i:difficulty|likelihood|status|type|category|impact|confidence)\s*:`)
)

const changed = `(?:(?:down|up)graded?|lowered|raised|reduced|revised|changed|adjusted|re-?(?:classified|rated|assessed))`

// "High (downgraded to Low)", "High, lowered from High to Low after review", "High (now: Low)"
var revision = regexp.MustCompile(
	`(?i)\b(?:` + changed + `(?: severity)?(?:(?: [\w-]+){0,4}? (?:to|as)\b|\s*:)|now\b|final\s*:)[\s:*_]*([\pL-]+)`)

// A change that names no outcome: "High (downgraded)" may give the severity before it or after it.
var unclearRevision = regexp.MustCompile(`(?i)\b(?:down|up)graded\W*$`)

// Value reads a severity field, such as "High", "3 (Med Risk)", "~~High~~ Low", "Low (was High)" or "High (downgraded to Low)".
// A range such as "Low/Medium" is not read.
func Value(s string) (model.Severity, bool) {
	if revisions := revision.FindAllStringSubmatch(s, -1); revisions != nil {
		if phrase, ok := ReadPhrase(revisions[len(revisions)-1][1]); ok && startsAsRating(s) {
			return phrase.Severity, true
		}
	}
	if unclearRevision.MatchString(s) {
		return "", false
	}
	return firstValue(s)
}

// startsAsRating tells a field from a sentence that happens to hold "now high".
func startsAsRating(s string) bool {
	words := Words(s)
	_, named := word(words[0])
	return named || revision.FindStringIndex(s)[0] <= strings.IndexFunc(s, unicode.IsLetter)
}

func firstValue(s string) (model.Severity, bool) {
	if halfRating.MatchString(s) {
		return "", false
	}
	parts := remark.Split(superseded.ReplaceAllString(s, ""), 4)
	for i, part := range parts {
		words := Words(part)
		if len(words) == 0 {
			continue
		}
		if len(words) == 1 && len(words[0]) == 1 {
			return model.ParseSeverity(part)
		}
		rated, ok := single(part)
		if !ok {
			return "", false
		}
		// "Low - Medium" is a range, where "Low - Likelihood: High" is not.
		if i+1 < len(parts) && !strings.Contains(s, ":") {
			if next, ok := ReadPhrase(parts[i+1]); ok && next.Severity != rated {
				return "", false
			}
		}
		return rated, true
	}
	return "", false
}

// single reads a phrase that names one severity.
func single(s string) (model.Severity, bool) {
	phrase, ok := ReadPhrase(s)
	if phrase.Mixed {
		// QA spans Low and Informational, so in "QA/Gas" the other word decides.
		phrase, ok = ReadPhrase(strings.Join(slices.DeleteFunc(Words(s), func(w string) bool { return w == "qa" }), " "))
		ok = ok && phrase.Severity == model.Informational
	}
	return phrase.Severity, ok && !phrase.Mixed
}

// "ACME-M-3", "L01"
var idLetters = regexp.MustCompile(`([A-Za-z]+)[-_. ]?\d+[a-z]?$`)

// OfID reads the severity in an id such as H-01, ACME-M-3 or INFO-2.
func OfID(id string) (model.Severity, bool) {
	m := idLetters.FindStringSubmatch(id)
	if m == nil {
		return "", false
	}
	switch letters := strings.ToLower(m[1]); letters {
	case "g", "n", "sug":
		return model.Informational, true
	case "qa":
		// A QA report holds both low and informational findings.
		return "", false
	default:
		return word(letters)
	}
}

// OfScore places a CVSS score in its band.
func OfScore(score float64) (model.Severity, bool) {
	switch {
	case !(score >= 0 && score <= 10):
		return "", false
	case score >= 9:
		return model.Critical, true
	case score >= 7:
		return model.High, true
	case score >= 4:
		return model.Medium, true
	case score > 0:
		return model.Low, true
	}
	return model.Informational, true
}
