package screens

import (
	"context"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"auditdesk/model"
	"auditdesk/model/wording"
	"auditdesk/render/escape"
	"auditdesk/ui/app/theme"
)

type preflightScreen struct {
	nav    *navigator
	checks []model.Check
	err    error
	scroller
}

func (n *navigator) preflight() {
	n.beat = atPreflight
	err := n.work("Checking", func(ctx context.Context, _ func(model.Progress)) error {
		return n.run.Start(ctx, n.monitor.check)
	})
	checks, _ := n.monitor.end()
	n.ending.verdict = err
	// The end is where a failure and the verdict are.
	n.show(&preflightScreen{nav: n, checks: checks, err: err, scroller: scroller{offset: 1 << 30}})
}

func (p *preflightScreen) keys() []binding {
	var repairs []binding
	if p.err != nil && p.nav.run.Repairs != nil {
		repairs = p.nav.actionKeys(p.nav.run.Repairs())
	}
	return slices.Concat(repairs, []binding{
		move("enter", "go on to the first open question", func() { p.nav.enter(0, true) }, "enter").labelled("continue").
			unless(p.err != nil, "the preflight has not passed"),
		move("R", "run the checks again", p.nav.preflight, "R").labelled("check again"),
		p.nav.homeKey("esc"),
	}, p.scroller.keys())
}

func (p *preflightScreen) draw(width, height int) []string {
	verdict := p.nav.theme.Good.Render(" Ready.")
	switch {
	case slices.ContainsFunc(p.checks, func(c model.Check) bool { return c.State == model.CheckFailed }) && p.err != nil:
		verdict = p.nav.theme.Bad.Render(" Preflight failed.") + " Mend the cause, then press R."
	case p.err == nil && slices.ContainsFunc(p.checks, func(c model.Check) bool { return c.State == model.CheckWarned }):
		verdict += " Read the lines marked ! first."
	case p.err != nil:
		verdict = p.nav.theme.Warning.Render(" Cancelled.") + " Press R to start again."
	}
	view := p.window(append(checkLines(p.nav.theme, p.checks, width), "", verdict), height-1)
	above := ""
	if p.offset > 0 {
		above = p.nav.theme.Quiet.Render(" ↑ " + wording.Count(p.offset, "more line"))
	}
	return append([]string{above}, view...)
}

func checkLines(t *theme.Theme, checks []model.Check, width int) (lines []string) {
	column := 0
	for _, check := range checks {
		column = max(column, min(ansi.StringWidth(check.Name), width/3))
	}
	for _, check := range checks {
		mark, style := t.Good.Render("✓"), t.Plain
		switch check.State {
		case model.CheckRunning:
			mark = t.Accent.Render("…")
		case model.CheckWarned:
			mark = t.Warning.Render("!")
		case model.CheckFailed:
			mark, style = t.Bad.Render("✗"), t.Bad
		case model.CheckPassed:
		}
		lead := " " + mark + " " + t.Strong.Render(fit(escape.Line(check.Name), column)) + "  "
		lines = append(lines, paragraph(style, check.Detail, lead, width)...)
		if check.Remedy != "" {
			lines = append(lines, paragraph(t.Plain, check.Remedy, fit("", column+5)+t.Accent.Render("→ "), width)...)
		}
	}
	return lines
}
