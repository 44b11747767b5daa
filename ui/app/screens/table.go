package screens

import (
	"slices"

	"auditdesk/ui/app/flow"
)

// tableScreen is a step whose own screen is a list.
type tableScreen struct {
	*picker
	nav   *navigator
	table flow.Table
	// factsHeight is the number of lines above the list, as last drawn.
	factsHeight int
}

// tableScreen keeps the cursor and the filter from one decision to the next.
func (n *navigator) tableScreen(step flow.Step) *tableScreen {
	t := n.tables[step.Name]
	if t == nil {
		t = &tableScreen{nav: n, picker: n.newPicker(flow.Picker{}, n.follow)}
		n.tables[step.Name] = t
	}
	t.table = step.Table()
	t.load(t.table.Picker)
	return t
}

func (t *tableScreen) keys() []binding {
	n := t.nav
	step, _ := n.currentStep()
	skipped := skippedIn(step)
	own := append(t.choiceKeys(), move("o", "put the rows in the next order", func() {
		t.table.Reorder()
		n.refresh()
		t.Home()
	}, "o"), n.continueKey(), n.undoKey())
	if len(skipped) > 0 {
		own = append(own, n.skippedKey(skipped))
	}
	bindings := t.keysWith(append(own, n.actionKeys(step.Actions)...))
	if !t.filtering && t.filter.Value() == "" {
		// A dialog's esc would close it.
		bindings[len(bindings)-1] = n.backKey()
	}
	return bindings
}

func (t *tableScreen) wheel(x, y, lines int) { t.picker.wheel(x, y-t.factsHeight, lines) }

func (t *tableScreen) draw(width, height int) []string {
	step, _ := t.nav.currentStep()
	facts := slices.Concat(skippedFacts(step), t.table.Facts)
	above := clip(t.nav.factLines(facts, width), height/4)
	t.factsHeight = len(above)
	return append(above, t.picker.draw(width, height-len(above))...)
}
