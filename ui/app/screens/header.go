package screens

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"auditdesk/model"
	"auditdesk/ui/app/theme"
)

// beats is the bar at the top: where the run stands, and how far its queue has come.
type beats struct {
	names []string
	at    int
	// open marks the beats that were left with required questions open.
	open   map[int]bool
	tally  model.Tally
	dryRun bool
}

func (n *navigator) beats() beats {
	b := beats{open: map[int]bool{}, dryRun: n.env.DryRun}
	if n.run == nil {
		return b
	}
	// The preflight stands before the steps, and the beats from the preview on after them.
	b.at = n.reached() + 1
	if n.beat > atPreview {
		b.at += int(n.beat - atPreview)
	}
	b.names = []string{"Preflight"}
	for i, step := range n.run.Steps {
		b.names = append(b.names, step.Name)
		if i < n.reached() {
			b.open[i+1] = step.Tally().Required > 0
		}
	}
	verb := n.verb()
	b.names = append(b.names, "Preview", strings.ToUpper(verb[:1])+verb[1:])
	return b
}

// draw gives up the bar, then the program's name, then the names of the farthest beats, until the line fits.
func (b beats) draw(t *theme.Theme, width int) string {
	var left, right string
	for squeeze := range len(b.names) + 3 {
		left, right = b.trail(t, squeeze), b.count(t, squeeze == 0)
		if ansi.StringWidth(left+right) < width {
			break
		}
	}
	return fit(left, width-ansi.StringWidth(right)) + right
}

func (b beats) trail(t *theme.Theme, squeeze int) string {
	var parts []string
	if squeeze < 2 {
		parts = append(parts, t.Accent.Bold(true).Render("auditdesk"))
	}
	for i, name := range b.names {
		name = " " + name
		if distance := max(i-b.at, b.at-i); distance > len(b.names)+2-squeeze {
			name = ""
		}
		switch {
		case i == b.at:
			parts = append(parts, t.Strong.Render("●"+name))
		case i > b.at:
			parts = append(parts, t.Quiet.Render("○"+name))
		case b.open[i]:
			parts = append(parts, t.Warning.Render("!"+name))
		default:
			parts = append(parts, t.Good.Render("✓")+name)
		}
	}
	if b.dryRun {
		parts = append(parts, t.Warning.Render("dry run"))
	}
	return " " + strings.Join(parts, "  ")
}

func (b beats) count(t *theme.Theme, roomy bool) string {
	done, total := b.tally.Answered, b.tally.Answered+b.tally.Required
	switch {
	case b.tally.Required > 0 && b.tally.Linked:
		return fmt.Sprintf("%d required ", b.tally.Required)
	case b.tally.Required > 0 && roomy:
		return fmt.Sprintf("%d of %d  %s ", done+1, total, bar(t, done, total, 12))
	case b.tally.Required > 0:
		return fmt.Sprintf("%d of %d ", done+1, total)
	case b.tally.Optional > 0 && done > 0 && roomy:
		return fmt.Sprintf("%d answered, %d optional ", done, b.tally.Optional)
	case b.tally.Optional > 0:
		return fmt.Sprintf("%d optional ", b.tally.Optional)
	case done > 0:
		return fmt.Sprintf("%d answered ", done)
	}
	return ""
}
