package markdown

import (
	"fmt"
	"regexp"

	"auditdesk/model"
	"auditdesk/pipeline/importer/severity"
)

// heading is a line that may start a finding, with all that its words and its place say about it.
type heading struct {
	label
	// at is its line, and next that of the following heading.
	at, next, level int
	text            string
	// name is the title in the spelling of the vocabularies.
	name                  string
	parent, before, after *heading
	// loose is set for a line that is no markdown heading but stands for one.
	loose bool
	// band is set for a heading that names severities, such as "High Risk".
	band *severity.Phrase
	// part is set for a heading such as "Impact", and chapter for one such as "Scope". "Summary" is both.
	part, chapter bool
	// scale is set for a chapter that explains the severities.
	scale bool
	// rated is the severity line below the heading or in its parts.
	rated rated
	// described is set where parts such as "Description" follow, and empty where no text does.
	described, empty bool
	// These say what kinds of heading lie below this one.
	holdsMarked, holdsDescribed, holdsCoded bool
	// numbered is by how many the titles with an id directly below it outnumber those without.
	numbered int
	// inRecap, inScale and inFindings say what kinds of chapter lie above it.
	inRecap, inScale, inFindings bool
}

var (
	// "High Risk: none found"
	emptyBand = regexp.MustCompile(`(?i)\s*[-–—:(]\s*(?:none|no issues)(?: found)?[.)]?$`)
	// "A.1 ", "IV. ", "B) "
	annexNumber = regexp.MustCompile(`^(?:[A-Z](?:\.\d+)+|[IVX]+\.|[A-F][.)]) `)
	partLabel   = regexp.MustCompile(`^([^:]{3,30}):`)
)

func newHeading(at, level int, text string) *heading {
	h := &heading{at: at, level: level, text: text, label: readLabel(text)}
	h.name = words(h.title)
	if h.coded {
		return h
	}
	phrase, isBand := severity.ReadPhrase(emptyBand.ReplaceAllString(annexNumber.ReplaceAllString(text, ""), ""))
	if isBand && !severityField.MatchString(text) && !noSection.has(h.name) {
		h.band = &phrase
	}
	namesPart := partName.has(h.name) && h.severity == ""
	h.part = namesPart || h.id == "" && h.band == nil && isRatingField(text)
	h.scale = scaleName.has(h.name) || h.name == "severity" && h.id != ""
	h.chapter = h.severity == "" && chapterName.has(h.name)
	return h
}

// isRatingField reports whether a heading is as "Impact: High" is.
func isRatingField(text string) bool {
	m := partLabel.FindStringSubmatch(text)
	if m == nil || !partName.has(words(m[1])) {
		return false
	}
	_, rates := severity.Value(text[len(m[0]):])
	return rates || words(m[1]) == "severity"
}

// marked reports whether the heading is a finding on its own evidence, wherever it stands.
func (h *heading) marked() bool {
	if h.band != nil || !h.coded && h.namesOtherMatter() {
		return false
	}
	return h.severity != "" || h.rated.severity != "" || h.rated.word != "" && h.id != ""
}

func (h *heading) namesOtherMatter() bool {
	return h.part || h.chapter || h.inScale || h.scale || findingsName.has(h.name)
}

// rejects reports whether the heading is as "Withdrawn Findings" is.
func (h *heading) rejects() bool { return !h.coded && rejectedName.has(h.name) }

func (h *heading) siblingOf(other *heading) bool {
	return h.level == other.level && h.parent == other.parent
}

// sectionSeverity is what a section gives its findings. "Low and non-critical" is Low, as its authors
// mean it; between higher severities we do not choose.
func (h *heading) sectionSeverity() model.Severity {
	if h == nil || h.band == nil || h.band.Mixed && h.band.Severity.Rank() < model.Low.Rank() {
		return ""
	}
	if h.band.Mixed {
		return model.Low
	}
	return h.band.Severity
}

// shown names a heading in a note.
func (h *heading) shown() string {
	if h.coded {
		return h.id
	}
	return fmt.Sprintf("%q", fmt.Sprintf("%.50s", h.text))
}
