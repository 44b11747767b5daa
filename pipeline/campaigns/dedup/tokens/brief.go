package tokens

import (
	"strings"

	"auditdesk/model/wording/markup"
)

// Brief arranges a finding for a pane of a few lines: its title in bold, run into the auditor's first paragraph.
// What stood before that paragraph follows it, but for its own heading and the header lines that the screen shows anyway.
func Brief(text string) string {
	var title, before string
	// heading is the last heading, until something turns up that belongs under it.
	var heading string
	var s Scanner
	rest := text
	for rest != "" && len(text)-len(rest) < longestOpening {
		raw, after, _ := strings.Cut(rest, "\n")
		line := strings.TrimSpace(raw)
		name, _, labelled := label(line)
		depth := len(line) - len(strings.TrimLeft(line, "#"))
		switch {
		case title == "" && strings.HasPrefix(line, "# "):
			title = strings.TrimSpace(line[2:])
		case lists.ReviewLabels[name] || lists.SignalLabels[name] != "":
		case depth > 0 && strings.HasPrefix(line[depth:], " "):
			s.enter(line[depth:], depth)
			before, heading = before+heading, "\n"+raw+"\n"
		case line == "":
			before += "\n"
		case line == title:
		case markup.Fence(line) != "":
			return runIn(title, "", under(before, heading)+rest)
		case labelled && s.depth == 0 && len(line) < shortLabel || s.zone == Affected || bareLink(line) || line == "---":
			before, heading = before+heading+raw+"\n", ""
		case strings.IndexByte("-+<>|!", line[0]) >= 0 || strings.HasPrefix(line, "* ") || digit(line[0]):
			// A list, table or quotation cannot follow the title on its line.
			return runIn(title, "", under(before, heading)+rest)
		default:
			end := paragraphEnd(rest)
			return runIn(title, rest[:end], before+"\n"+rest[end:])
		}
		rest = after
	}
	return runIn(title, "", before+heading+rest)
}

const (
	// longestOpening bounds the search for the first paragraph.
	longestOpening = 8 << 10
	// shortLabel tells a header line from a paragraph that starts with a bold word.
	shortLabel = 60
)

// under keeps a heading only where it parts its text from something above.
func under(before, heading string) string {
	if strings.TrimSpace(before) == "" {
		return ""
	}
	return before + heading
}

func bareLink(line string) bool {
	return strings.HasPrefix(strings.TrimLeft(line, "-*< "), "http") && !strings.Contains(strings.TrimLeft(line, "-* "), " ")
}

func paragraphEnd(text string) int {
	end := 0
	for line := range strings.Lines(text) {
		if trimmed := strings.TrimSpace(line); end > 0 && (trimmed == "" || trimmed[0] == '#' || markup.Fence(trimmed) != "") {
			break
		}
		end += len(line)
	}
	return end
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
