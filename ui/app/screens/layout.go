package screens

import (
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
	"auditdesk/ui/app/theme"
)

// wide is the width from which panes stand side by side.
const wide = 100

// fit cuts or pads a line to a width.
func fit(s string, width int) string {
	s = ansi.Truncate(s, max(width, 0), "…")
	return s + strings.Repeat(" ", max(width-ansi.StringWidth(s), 0))
}

// fill cuts or pads lines to a rectangle.
func fill(lines []string, width, height int) []string {
	out := make([]string, max(height, 0))
	copy(out, lines)
	for i := range out {
		out[i] = fit(out[i], width)
	}
	return out
}

// beside joins two rectangles of one height.
func beside(left, right []string) []string {
	for i := range left {
		left[i] += right[i]
	}
	return left
}

// paragraph wraps untrusted text. The lead starts its first line, and its width indents the rest.
func paragraph(style lipgloss.Style, s, lead string, width int) []string {
	indent := ansi.StringWidth(lead)
	s = strings.ReplaceAll(escape.Visible(s), "\t", "    ")
	lines := strings.Split(ansi.Wrap(s, max(width-indent-1, 8), ""), "\n")
	for i, line := range lines {
		lines[i] = lead + style.Render(line)
		lead = strings.Repeat(" ", indent)
	}
	return lines
}

// clip keeps the first lines, and shows that there were more.
func clip(lines []string, most int) []string {
	most = max(most, 1)
	if len(lines) > most {
		lines = append(lines[:most-1:most-1], lines[most-1]+"…")
	}
	return lines
}

// flowed sets items side by side, starting a new line where one does not fit.
func flowed(items []string, gap string, width int) []string {
	var lines []string
	for _, item := range items {
		if last := len(lines) - 1; last >= 0 && ansi.StringWidth(lines[last]+gap+item) <= width {
			lines[last] += gap + item
		} else {
			lines = append(lines, " "+item)
		}
	}
	return lines
}

func bar(t *theme.Theme, done, total, width int) string {
	full := max(min(done*width/max(total, 1), width), 0)
	return t.Accent.Render(strings.Repeat("█", full)) + t.Quiet.Render(strings.Repeat("░", width-full))
}

func toned(t *theme.Theme, tone flow.Tone) lipgloss.Style {
	switch tone {
	case flow.Good:
		return t.Good
	case flow.Bad:
		return t.Bad
	case flow.Warning:
		return t.Warning
	case flow.Quiet:
		return t.Quiet
	case flow.Strong:
		return t.Strong
	default:
		return t.Plain
	}
}

// box is a frame with a title at the left of its top edge and a tag at the right.
type box struct {
	title, tag string
	// focused frames carry a mark as well as a colour.
	focused bool
	// under joins the top edge to a box above, and over leaves the bottom edge to a box below.
	under, over bool
}

func (b box) inner(width, height int) (int, int) {
	if b.over {
		return width - 4, height - 1
	}
	return width - 4, height - 2
}

func (b box) draw(t *theme.Theme, content []string, width, height int) []string {
	edge, title := t.Quiet, " "+escape.Line(b.title)
	if b.focused {
		edge, title = t.Accent, "▸"+title
	}
	left, right := "╭", "╮"
	if b.under {
		left, right = "├", "┤"
	}
	tag := ""
	if b.tag != "" {
		tag = " " + b.tag + " "
	}
	room := width - 2 - ansi.StringWidth(tag)
	title = ansi.Truncate(title, room-1, "…") + " "
	if b.title == "" {
		title = ""
	}
	rule := strings.Repeat("─", max(room-ansi.StringWidth(title), 0))
	lines := []string{edge.Render(left) + t.Strong.Render(title) + edge.Render(rule+tag+right)}
	innerWidth, innerHeight := b.inner(width, height)
	side := edge.Render("│")
	for _, line := range fill(content, innerWidth, innerHeight) {
		lines = append(lines, side+" "+line+" "+side)
	}
	if !b.over {
		lines = append(lines, edge.Render("╰"+strings.Repeat("─", max(width-2, 0))+"╯"))
	}
	return fill(lines, width, height)
}

// clipped makes untrusted text one line of at most a width.
func clipped(s string, width int) string { return ansi.Truncate(escape.Line(s), max(width, 1), "…") }
