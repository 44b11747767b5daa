package escape

import "strings"

// Table builds a markdown table of cells that are already escaped. Its text has no final newline.
type Table struct{ lines []string }

// NewTable aligns the columns whose name starts with > to the right.
func NewTable(columns ...string) *Table {
	names, rules := make([]string, len(columns)), make([]string, len(columns))
	for i, column := range columns {
		name, right := strings.CutPrefix(column, ">")
		names[i], rules[i] = name, "---"
		if right {
			rules[i] = "---:"
		}
	}
	t := &Table{}
	t.Row(names...)
	t.Row(rules...)
	return t
}

// Row adds a row.
func (t *Table) Row(cells ...string) { t.lines = append(t.lines, "| "+strings.Join(cells, " | ")+" |") }

func (t *Table) String() string { return strings.Join(t.lines, "\n") }

// Empty reports whether the table has only its header.
func (t *Table) Empty() bool { return len(t.lines) == 2 }
