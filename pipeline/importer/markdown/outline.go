package markdown

import (
	"regexp"
	"strings"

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
	name   string
	parent *heading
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
	// holdsMarked and holdsDescribed say what kinds of heading lie below this one.
	holdsMarked, holdsDescribed bool
	// numbered is by how many the titles with an id directly below it outnumber those without.
	numbered int
	// inRecap, inScale and inFindings say what kinds of chapter lie above it.
	inRecap, inScale, inFindings bool
}

// marked reports whether the heading is a finding on its own evidence, wherever it stands.
func (h *heading) marked() bool {
	if h.band != nil || !h.coded && (h.part || h.chapter || h.inScale || h.scale || findingsName.MatchString(h.name)) {
		return false
	}
	return h.severity != "" || h.rated.severity != "" || h.rated.word != "" && h.id != ""
}

// The levels of lines that stand for headings, below all real ones.
const (
	looseBand = 7 + iota
	looseFinding
)

var (
	boldLine  = regexp.MustCompile(`^(?:\*\*.*\*\*|__.*__|(?:<details>\s*)?<summary>.*</summary>):?$|^\*\*\[?[\w.-]+\d\]?[.:]?\*\*`)
	listMark  = regexp.MustCompile(`^\s*\d+[.)]\s+`)
	boldPart  = regexp.MustCompile(`^(?:\*\*|__)([^*_]{3,40})(?:\*\*|__)`)
	partLabel = regexp.MustCompile(`^([^:]{3,30}):`)
)

func (l line) bold() bool { return l.opens && !l.quoted && boldLine.MatchString(l.text) }

// outline lists the headings. With bold set, lines in bold count too.
func (d *document) outline(bold bool) []*heading {
	var all []*heading
	for at := range d.lines {
		if h := d.headingAt(at, bold); h != nil {
			all = append(all, h)
		}
	}
	d.readBodies(all)
	nest(all)
	return all
}

func (d *document) headingAt(at int, bold bool) *heading {
	l := d.lines[at]
	if l.text == "" || l.quoted {
		return nil
	}
	if l.level > 0 {
		h := newHeading(at, l.level, plain(l.text))
		if h.text == "" || l.underlined && h.id == "" && (!l.opens || len(h.text) > 150 || strings.ContainsAny(h.text[len(h.text)-1:], ".:")) {
			return nil
		}
		return h
	}
	if !l.opens || len(l.text) > 400 || strings.HasPrefix(l.text, "|") {
		return nil
	}
	inBold := l.bold()
	rated := d.severityFollows(at)
	if !rated && (!bold || !inBold) {
		return nil
	}
	h := newHeading(at, looseFinding, plain(listMark.FindString(l.source)+l.text))
	h.loose = true
	switch {
	case h.band != nil && bold && !everyday[h.band.Word]:
		h.level = looseBand
	case h.band != nil || h.part || h.id == "" && (!bold || !inBold || !rated && h.severity == ""):
		return nil
	}
	return h
}

// severityFollows reports whether the next line of text, after a title that may wrap once, is a severity line.
func (d *document) severityFollows(at int) bool {
	for i := at + 1; i < min(len(d.lines), at+5); i++ {
		l := d.lines[i]
		if l.text == "" {
			continue
		}
		if l.level > 0 {
			return false
		}
		if severityHint.MatchString(l.text[:min(len(l.text), 30)]) {
			_, certain := d.severityAt(i, len(d.lines))
			return certain
		}
		if i > at+1 || l.opens {
			return false
		}
	}
	return false
}

var (
	emptyBand   = regexp.MustCompile(`(?i)\s*[-–—:(]\s*(?:none|no issues)(?: found)?[.)]?$`)
	annexNumber = regexp.MustCompile(`^(?:[A-Z](?:\.\d+)+|[IVX]+\.|[A-F][.)]) `)
)

func newHeading(at, level int, text string) *heading {
	h := &heading{at: at, level: level, text: text, label: readLabel(text)}
	h.name = words(h.title)
	if h.coded {
		return h
	}
	if phrase, ok := severity.ReadPhrase(emptyBand.ReplaceAllString(annexNumber.ReplaceAllString(text, ""), "")); ok && !severityField.MatchString(text) {
		h.band = &phrase
	}
	h.part = partName.MatchString(h.name) && h.severity == ""
	if m := partLabel.FindStringSubmatch(text); m != nil && h.id == "" && partName.MatchString(words(m[1])) && h.band == nil {
		_, value := severity.Value(text[len(m[0]):])
		h.part = h.part || value || words(m[1]) == "severity"
	}
	h.scale = scaleName.MatchString(h.name) || h.name == "severity" && h.id != ""
	h.chapter = h.severity == "" && chapterName.MatchString(h.name)
	return h
}

// readBodies looks at the text of each heading, which runs on through its parts.
func (d *document) readBodies(all []*heading) {
	end, next, described := len(d.lines), len(d.lines), false
	for i := len(all) - 1; i >= 0; i-- {
		h := all[i]
		h.empty, h.next = true, next
		for _, l := range d.lines[h.at+1 : next] {
			h.empty = h.empty && l.text == "" && !l.code
			if m := boldPart.FindStringSubmatch(l.text); m != nil {
				name := words(m[1])
				described = described || partName.MatchString(name) && corePart.MatchString(name)
			}
		}
		next = h.at
		valueOfPart := h.band != nil && i > 0 && all[i-1].part && h.level > all[i-1].level
		if h.part && (i == 0 || !h.chapter || h.level >= all[i-1].level || all[i-1].part && coreFollows(all, i)) || valueOfPart {
			described = described || corePart.MatchString(h.name)
			continue
		}
		opensWithPart := i+1 < len(all) && all[i+1].part && !all[i+1].chapter && all[i+1].level > h.level
		h.rated, h.described = d.severityIn(h.at, end), described || opensWithPart && h.id != ""
		end, described = h.at, false
	}
}

// coreFollows tells a finding's "Summary" from the report's: more parts come after it.
func coreFollows(all []*heading, i int) bool { return i+1 < len(all) && all[i+1].part }

// nest links each heading to the one above it, and passes down and up what that tells.
func nest(all []*heading) {
	var open []*heading
	for _, h := range all {
		for len(open) > 0 && open[len(open)-1].level >= h.level {
			open = open[:len(open)-1]
		}
		if len(open) > 0 {
			p := open[len(open)-1]
			// The title of the whole report says nothing about its chapters.
			ordinary := !p.marked() && (p != all[0] || p.chapter)
			h.parent = p
			h.inRecap = p.inRecap || ordinary && recapName.MatchString(p.name)
			h.inScale = p.inScale || ordinary && p != all[0] && p.scale
			h.inFindings = p.inFindings || findingsName.MatchString(p.name)
		}
		if chapterOpening.MatchString(h.name) && !h.marked() && !h.described && (h.parent == nil || h.parent.band == nil) {
			h.chapter = true
		}
		open = append(open, h)
	}
	for i := len(all) - 1; i >= 0; i-- {
		if h := all[i]; h.parent != nil && !h.loose {
			if h.id != "" {
				h.parent.numbered++
			} else if !h.part && !h.chapter {
				h.parent.numbered--
			}
			h.parent.holdsMarked = h.parent.holdsMarked || h.holdsMarked || h.marked()
			h.parent.holdsDescribed = h.parent.holdsDescribed || h.holdsDescribed || h.described && !h.part
		}
	}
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
