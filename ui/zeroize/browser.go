package zeroize

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"auditdesk/model/wording"
	"auditdesk/model/zeroize"
	"auditdesk/render/escape"
	render "auditdesk/render/zeroize"
	"auditdesk/ui/app/flow"
)

// worstFirst keeps each group together, where its worst finding would stand.
func (w *workflow) worstFirst() (findings []zeroize.Finding) {
	if w.Audit == nil {
		return nil
	}
	byID := map[string]zeroize.Finding{}
	for _, f := range w.Audit.Assembled {
		byID[f.ID] = f
	}
	for _, group := range w.Audit.Groups {
		for _, id := range group.IDs {
			findings = append(findings, byID[id])
		}
	}
	return findings
}

func (w *workflow) overview() flow.Card {
	if w.Audit == nil {
		return flow.Card{Prompt: "Nothing has been analysed."}
	}
	card := flow.Card{Facts: []flow.Fact{{Text: render.Headline(w.Audit), Tone: flow.Strong}}}
	page := []string{"Nothing was found in what was analysed."}
	if findings := w.worstFirst(); len(findings) > 0 {
		var rows [][]string
		for _, f := range findings {
			rows = append(rows, cellsOf(f))
		}
		page[0] = table([]string{"Finding", "Place", "Object", "Sev", "Confidence", "Fault"}, rows)
		card.Prompt = "Press " + browseKey + " to see the evidence for each, and to rule on it."
	}
	if gaps := slices.Concat(w.Audit.Gaps(), w.Audit.Skipped); len(gaps) > 0 {
		warning := "! incomplete: " + wording.Count(len(gaps), "gap") + ", listed below"
		card.Facts = append(card.Facts, flow.Fact{Text: warning, Tone: flow.Warning})
		page = append(page, "", "Not analysed, or not read:", "")
		for _, gap := range gaps {
			page = append(page, "- "+escape.Inline(gap))
		}
	}
	card.Panes = []flow.Pane{{Title: "Findings, worst first", Text: strings.Join(page, "\n")}}
	return card
}

func table(header []string, rows [][]string) string {
	t := escape.NewTable(header...)
	for _, row := range rows {
		t.Row(wording.Each(row, escape.Cell)...)
	}
	return t.String()
}

func cellsOf(f zeroize.Finding) []string {
	place := ""
	if f.Location.File != "" {
		place = zeroize.Location{File: path.Base(f.Location.File), Line: f.Location.Line}.String()
	}
	return []string{f.ID, place, f.Object.Name, string(f.Severity), confidence(f), shortFault(f)}
}

// shortFault does not call a wipe removed that this build keeps.
func shortFault(f zeroize.Finding) string {
	if f.WipeIsKept() {
		return "fragile wipe"
	}
	return f.Category.Short()
}

// confidence gives way to the user's own word.
func confidence(f zeroize.Finding) string {
	if f.Verdict != nil {
		return f.Verdict.Answer
	}
	if f.Unproven {
		return "unproven"
	}
	return string(f.Confidence)
}

func tone(f zeroize.Finding) flow.Tone {
	switch {
	case f.Dismissed(), f.Confidence == zeroize.NeedsReview && f.Verdict == nil:
		return flow.Quiet
	case f.Severity.Rank() <= zeroize.High.Rank():
		return flow.Bad
	}
	return flow.Plain
}

// browseAction can rule on findings only while the report is still to be written.
func (w *workflow) browseAction(ruling bool) flow.Action {
	const help = "browse the findings, with their source, IR, path or assembly, and fix"
	return flow.Action{Key: browseKey, Label: "browse", Help: help, Do: func() (flow.Outcome, error) {
		if w.Audit == nil || len(w.Audit.Assembled) == 0 {
			return flow.Outcome{}, errors.New("there are no findings to browse")
		}
		return flow.Outcome{Picker: w.browser(nil, ruling)}, nil
	}}
}

func (w *workflow) browser(ticked []string, ruling bool) *flow.Picker {
	findings := w.worstFirst()
	picker := &flow.Picker{
		Title:    "Findings",
		Ticks:    ruling,
		OrCursor: true,
		Detail:   func(row int) []flow.Pane { return []flow.Pane{w.codePane(findings[row]), findingPane(findings[row])} },
		Choices: []flow.Choice{{Key: "enter", Label: "evidence", Do: func(rows []int) (flow.Outcome, error) {
			if len(rows) > 1 {
				return flow.Outcome{}, errors.New("the evidence opens for one finding at a time; untick the others")
			}
			return flow.Outcome{Show: w.findingCard(findings[rows[0]])}, nil
		}}},
	}
	if ruling {
		picker.Choices = append(picker.Choices, w.verdictChoices(findings)...)
	}
	for _, f := range findings {
		search := string(f.Category) + " " + f.Function + " " + f.Location.File + " " + f.Detail
		picker.Rows = append(picker.Rows, flow.Row{Cells: cellsOf(f), Tone: tone(f), Search: search, Ticked: slices.Contains(ticked, f.ID)})
	}
	return picker
}

func facts(f zeroize.Finding) []flow.Fact {
	facts := []flow.Fact{
		{Text: f.ID + " " + string(f.Category), Tone: flow.Strong},
		{Text: string(f.Severity) + ", " + confidence(f), Tone: tone(f)},
	}
	if f.Object.Name != "" {
		facts = append(facts, flow.Fact{Text: strings.TrimSuffix(f.Object.Name+" in "+f.Function, " in ")})
	}
	return facts
}

// findingCard shows the source beside the finding, and has a key for each further pair of panes.
func (w *workflow) findingCard(f zeroize.Finding) *flow.Card {
	source := w.codePane(f)
	card := &flow.Card{Facts: facts(f), Panes: []flow.Pane{source, findingPane(f)}}
	pair := func(key, label, help string, panes ...flow.Pane) {
		card.Actions = append(card.Actions, show(key, label, help, &flow.Card{Facts: card.Facts, Panes: panes}))
	}
	switch {
	case f.MIR != nil && f.IRAfter != nil:
		pair(irKey, "IR", "show the MIR beside the optimised IR", excerptPane("MIR", "rust", f.MIR), excerptPane("IR", "llvm", f.IRAfter))
	case f.MIR != nil:
		pair(irKey, "MIR", "show the MIR beside the source", source, excerptPane("MIR", "rust", f.MIR))
	case f.IRBefore != nil && f.IRAfter != nil:
		before, after := excerptPane("IR", "llvm", f.IRBefore), excerptPane("IR", "llvm", f.IRAfter)
		pair(irKey, "IR", "show the IR at O0 beside the optimised IR", before, after)
	case f.IRBefore != nil || f.IRAfter != nil:
		pair(irKey, "IR", "show the IR beside the source", source, excerptPane("IR", "llvm", cmp.Or(f.IRBefore, f.IRAfter)))
	}
	if len(f.Chain) > 0 {
		pair(originKey, "origin", "show how the secret gets there, beside the source", source, w.chainPane(f))
	}
	if len(f.Path) > 0 {
		pair(pathKey, "path", "show the path that passes no wipe, beside the source", source, w.pathPane(f))
	}
	if f.Assembly != nil {
		pair(assemblyKey, "assembly", "show the assembly beside the source", source, excerptPane("Assembly", "gas", f.Assembly))
	}
	pair(fixKey, "fix", "show the fix beside the source", source, fixPane(f))
	return card
}

func show(key, label, help string, card *flow.Card) flow.Action {
	return flow.Action{Key: key, Label: label, Help: help, Do: func() (flow.Outcome, error) { return flow.Outcome{Show: card}, nil }}
}

func findingPane(f zeroize.Finding) flow.Pane {
	page, err := render.Finding(f)
	if err != nil {
		page = escape.Inline(err.Error())
	}
	return flow.Pane{Title: "Finding", Text: page}
}

func (w *workflow) codePane(f zeroize.Finding) flow.Pane {
	code, fullPath, err := w.Code(f.Location.File)
	if err != nil {
		why := strings.ReplaceAll(err.Error(), cmp.Or(fullPath, f.Location.File), f.Location.File)
		return flow.Pane{Title: "Source", Text: "The source cannot be shown: " + escape.Inline(why) + "."}
	}
	pane := flow.Pane{
		Title: f.Location.String(), Text: code, Language: path.Base(f.Location.File),
		FirstLine: 1, Line: f.Location.Line, Path: fullPath,
	}
	if f.Object.Name != "" {
		pane.Marks = []string{f.Object.Name}
	}
	return pane
}

func excerptPane(title, language string, excerpt *zeroize.Excerpt) flow.Pane {
	if excerpt.Level != "" {
		title += " at " + excerpt.Level
	}
	return flow.Pane{Title: title, Text: excerpt.Text, Language: language, FirstLine: 1, Line: excerpt.Mark}
}

func fixPane(f zeroize.Finding) flow.Pane {
	pane := flow.Pane{Title: "Fix", Text: escape.Inline(f.Fix)}
	if f.FixCode != "" {
		pane.Text += "\n\n" + escape.Fence(f.Syntax(), f.FixCode)
	}
	return pane
}
