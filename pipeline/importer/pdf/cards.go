package pdf

import (
	"auditdesk/pipeline/importer/pdf/pages"
	"regexp"
	"slices"
)

// shortID would begin an ordinary title as well, if it had no cell of its own.
var shortID = regexp.MustCompile(`^[A-Z]{1,2}\d{1,3}$`)

// markCards finds the findings that are set as tables, in the body's type:
//
//	| L1 | Sweep is open to anyone | RESOLVED |
//	| Anyone may call sweep, so that …        |
//
// A summary has such rows too, but one after the other, and with ids that come again.
func (d *document) markCards() {
	starts := map[string]int{}
	for _, r := range d.rows {
		starts[bare(r.first().words[0].Text)]++
	}
	hasID := func(r *row) bool { return len(r.cells) > 1 && shortID.MatchString(r.cells[0].text()) }
	for at := 1; at+1 < len(d.rows); at++ {
		r, next := d.rows[at], d.rows[at+1]
		if !hasID(r) || r.contents || hasID(d.rows[at-1]) || starts[bare(r.cells[0].text())] > 1 {
			continue
		}
		if !next.single() || d.isLarger(next.first()) || len(r.cells) > 3 || len(r.cells[1].first().words) < 2 {
			continue
		}
		id := r.first().words[0]
		id.Text = "[" + id.Text + "]"
		d.rows[at] = newRow(slices.Concat([]cell{{newLine([]pages.Word{id}, r.first().page)}}, r.cells[1:])...)
		d.rows[at].card = true
	}
}
