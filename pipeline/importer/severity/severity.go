// Package severity reads the words that auditors use for severities.
package severity

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"auditdesk/model"
)

// synonyms are the words of other scales, beyond those of model.ParseSeverity.
var synonyms = map[string]model.Severity{
	"major": model.High, "moderate": model.Medium, "minor": model.Low, "warning": model.Low, "qa": model.Low,
	"informative": model.Informational, "information": model.Informational, "noncritical": model.Informational,
	"nc": model.Informational, "note": model.Informational, "comment": model.Informational,
	"optimization": model.Informational, "optimisation": model.Informational, "bestpractice": model.Informational,
	"codequality": model.Informational, "suggestion": model.Informational, "recommendation": model.Informational,
	"observation": model.Informational, "enhancement": model.Informational, "improvement": model.Informational,
	"insight": model.Informational, "nit": model.Informational, "lowest": model.Informational,
}

// fillers may stand beside a severity without making the phrase a sentence.
var fillers = map[string]bool{
	"risk": true, "severity": true, "finding": true, "issue": true, "vulnerability": true, "vulnerabilitie": true,
	"level": true, "priority": true, "impact": true, "importance": true, "saving": true, "report": true, "bug": true,
	"and": true, "or": true, "additional": true, "security": true, "rated": true, "flaw": true, "concern": true,
}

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
	severity, ok := synonyms[w]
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
		case fillers[strings.TrimSuffix(w, "s")]:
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
	superseded = regexp.MustCompile(`(?i)~~[^~]*~~|^[^(]*(?:→|->|=>)(?:\s*assessed:?)?`)
	// An impact is one half of a rating, of which the likelihood is the other.
	halfRating = regexp.MustCompile(`(?i)^\W*(?:impact\b|\w+ impact\b.*(?:likel|probab))`)
	remark     = regexp.MustCompile(`\s[-–—·•]\s|[(,;|.]|\s(?i:difficulty|likelihood|status|type|category|impact|confidence)\s*:`)
)

// "High (downgraded to Low)", "High, lowered from High to Low after review", "High (now: Low)"
var revision = regexp.MustCompile(`(?i)\b(?:(?:(?:down|up)graded?|lowered|raised|reduced|revised|changed|adjusted|re-?(?:classified|rated|assessed))` +
	`(?: severity)?(?:(?: [\w-]+){0,4}? (?:to|as)\b|\s*:)|now\b|final\s*:)[\s:*_]*([\pL-]+)`)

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
		phrase, ok := ReadPhrase(part)
		if phrase.Mixed {
			// QA spans Low and Informational, so in "QA/Gas" the other word decides.
			phrase, ok = ReadPhrase(strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "qa" }), " "))
			ok = ok && phrase.Severity == model.Informational
		}
		if !ok || phrase.Mixed {
			return "", false
		}
		if i+1 < len(parts) {
			if next, ok := ReadPhrase(parts[i+1]); ok && next.Severity != phrase.Severity && !strings.Contains(s, ":") {
				return "", false
			}
		}
		return phrase.Severity, true
	}
	return "", false
}

var idLetters = regexp.MustCompile(`([A-Za-z]+)[-_. ]?\d+[a-z]?$`)

// OfID reads the severity in an id such as H-01, ACME-M-3 or INFO-2.
func OfID(id string) (model.Severity, bool) {
	m := idLetters.FindStringSubmatch(id)
	if m == nil {
		return "", false
	}
	switch letters := strings.ToLower(m[1]); letters {
	case "g", "n":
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
