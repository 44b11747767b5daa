package tokens

import (
	"regexp"
	"slices"
	"strings"

	"auditdesk/model/wording/markup"
)

// Brief arranges a finding for a pane of a few lines: its title in bold, run into the first paragraph of its description.
// What stood before that paragraph follows it, but for the header lines that the screen shows anyway. Code links are shortened.
func Brief(text string) string {
	o := opening{lines: strings.Split(ShortenLinks(text), "\n")}
	o.read()
	lead := o.lead()
	var before strings.Builder
	for i, line := range o.lines[:lead.line] {
		if !o.hidden[i] && i != lead.heading {
			before.WriteString(line + "\n")
		}
	}
	rest := o.lines[lead.line:]
	if lead.line == o.end() {
		return runIn(o.title, "", before.String()+strings.Join(rest, "\n"))
	}
	if lead.text == "" {
		// A list or a block of code cannot follow the title on its line.
		return runIn(o.title, "", strings.Join(rest, "\n")+"\n\n"+before.String())
	}
	end := paragraphEnd(rest)
	paragraph := strings.Join(append([]string{lead.text}, rest[1:end]...), "\n")
	return runIn(o.title, paragraph, before.String()+"\n"+strings.Join(rest[end:], "\n"))
}

const (
	// maxOpeningLines bounds the search for the description.
	maxOpeningLines = 200
	// shortValue tells a line such as "Impact: High" from a paragraph that starts with a label.
	shortValue = 40
)

// section is what a part of a finding is worth as its lead, the best first.
type section int

const (
	description section = iota
	consequences
	metadata
)

// start is where a paragraph, a list or a block of code begins.
type start struct {
	section section
	// heading is the line of the heading that stands directly above, or -1.
	line, heading int
	// text is the first line without its label, and is empty for anything but a paragraph.
	text string
}

// opening reads a finding up to its description.
type opening struct {
	lines []string
	title string
	// hidden marks the lines that say again what the screen shows.
	hidden map[int]bool
	starts []start

	section section
	heading int
}

func (o *opening) end() int { return min(len(o.lines), maxOpeningLines) }

func (o *opening) read() {
	o.hidden, o.heading = map[int]bool{}, -1
	var fence string
	for i, raw := range o.lines[:o.end()] {
		line := strings.TrimSpace(raw)
		switch {
		case fence != "":
			if markup.Closes(line, fence) {
				fence = ""
			}
		case markup.Fence(line) != "":
			fence = markup.Fence(line)
			o.found(i, "")
		case line != "":
			o.readLine(i, line)
		}
		if len(o.starts) > 0 && o.starts[len(o.starts)-1].section == description {
			return
		}
	}
}

func (o *opening) readLine(i int, line string) {
	heading, depth := headingOf(line)
	name, value, labelled := looseLabel(line)
	switch {
	case o.title == "" && depth == 1:
		o.title, o.hidden[i] = heading, true
	case o.repeats(line, name, depth):
		o.hidden[i] = true
	case depth > 0:
		o.enter(i, heading)
	case labelled:
		o.readLabel(i, name, value)
	case placeholder.MatchString(line):
		o.heading = -1
	case isCredit(line) || onlyPlaces.MatchString(line) || strings.IndexByte("<|!", line[0]) >= 0:
		// A table, a picture or HTML is passed over too.
		o.heading = -1
	case listOrQuote.MatchString(line):
		o.found(i, "")
	default:
		o.found(i, line)
	}
}

// repeats reports whether a line is the title again, a header line or the rule below those.
func (o *opening) repeats(line, label string, depth int) bool {
	title := Plain(o.title)
	again := Plain(line) == title || depth > 0 && repeatsTitle(line, title)
	ownHeader := strings.Contains(line, "**") && (lists.ReviewLabels[label] || lists.SignalLabels[label] != "")
	return again || ownHeader || line == "---"
}

func (o *opening) readLabel(i int, name, value string) {
	zone, usual := zoneOf(name)
	describes := usual && (zone == Summary || zone == Body)
	switch {
	case value == "":
		o.enter(i, name)
	case describes && !onlyPlaces.MatchString(value):
		o.enter(i, name)
		o.found(i, value)
	case len(value) < shortValue || lists.MetadataLabels[name] || onlyPlaces.MatchString(value):
		o.heading = -1
	case usual:
		o.enter(i, name)
		o.found(i, strings.TrimSpace(o.lines[i]))
	default:
		o.found(i, strings.TrimSpace(o.lines[i]))
	}
}

func (o *opening) enter(line int, heading string) {
	o.heading = line
	zone, usual := zoneOf(heading)
	switch {
	case lists.MetadataLabels[strings.Trim(Plain(heading), ":")] || zone == Affected || zone == ignored:
		o.section = metadata
	case zone == Impact || zone == Fix:
		o.section = consequences
	case usual || o.section == metadata:
		o.section = description
	}
}

func (o *opening) found(line int, text string) {
	o.starts = append(o.starts, start{section: o.section, line: line, heading: o.heading, text: text})
	o.heading = -1
}

// lead is the first start of the best section. A finding without any is shown as it is, from the end of its header.
func (o *opening) lead() start {
	// Under a heading such as Severity or Affected Code, only a sentence can be the description.
	starts := slices.DeleteFunc(o.starts, func(s start) bool { return s.section == metadata && len(s.text) < shortValue })
	if len(starts) == 0 {
		return start{line: o.end(), heading: -1}
	}
	return slices.MinFunc(starts, func(a, b start) int { return int(a.section - b.section) })
}

var (
	// Impact: High, or _Likelihood_: Low
	plainLabel = regexp.MustCompile(`^[*_]*([A-Za-z][A-Za-z ]{1,24}?)[*_]*:[*_]*(?: +(.*))?$`)
	// - `Pool.sol:12`, `src/Vault.sol:7-9` and https://example.com/a
	onlyPlaces = regexp.MustCompile("^(?:[-*+,;&.()<> \t]|and|https?://\\S+|`[^` ]+\\.\\w+(?::[\\d-]+)?`)+$")
	// _No response_, N/A or See vulnerability detail.
	placeholder = regexp.MustCompile(`(?i)^[_*]*(?:no response|n/a|see [_*]*(?:vulnerability )?(?:details?|title|below))[_*.]*$`)
	// - item, 1. step or > quotation
	listOrQuote = regexp.MustCompile(`^(?:[-+*] |\d+[.)] |>)`)
)

// looseLabel is label for the usual names without bold type too, as a PDF or a tracker gives them.
func looseLabel(line string) (name, value string, ok bool) {
	if name, value, ok = label(line); ok {
		return name, value, true
	}
	m := plainLabel.FindStringSubmatch(markup.WithoutBullet(line))
	if m == nil {
		return "", "", false
	}
	name = strings.ToLower(m[1])
	_, usual := zoneOf(name)
	return name, m[2], usual || lists.MetadataLabels[name]
}

// paragraphEnd counts the lines of the paragraph with which some lines begin.
func paragraphEnd(lines []string) int {
	for i := 1; i < len(lines); i++ {
		line := strings.TrimSpace(lines[i])
		if line == "" || line[0] == '#' || markup.Fence(line) != "" {
			return i
		}
	}
	return len(lines)
}

func runIn(title, paragraph, rest string) string {
	title = strings.Trim(title, "*. ")
	if tail, repeated := strings.CutPrefix(paragraph, title+" "); repeated && title != "" {
		// Many summaries begin by repeating the title.
		title, paragraph = "**"+title+"** ", tail
	} else if title != "" {
		title = "**" + title + "**"
		if paragraph != "" {
			title += " — "
		}
	}
	return strings.TrimSpace(title+strings.TrimSpace(paragraph)+"\n\n"+strings.TrimLeft(rest, "\n")) + "\n"
}
