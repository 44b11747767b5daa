package pdf

import (
	"regexp"
	"slices"

	"auditdesk/pipeline/importer/pdf/pages"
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
	for at, r := range d.rows {
		d.rows[at] = r.withIDApart()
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

// withIDApart gives a short id its own cell, where it stands too close to its title to have got one.
func (r *row) withIDApart() *row {
	l := r.first()
	if len(r.cells) != 2 || r.contents || len(l.words) < 3 || !shortID.MatchString(l.words[0].Text) || r.title.ID != "" {
		return r
	}
	if l.words[1].Left-l.words[0].Right < 0.7*l.look.Size {
		return r
	}
	title := slices.Concat(cell{newLine(l.words[1:], l.page)}, r.cells[0][1:])
	return newRow(cell{newLine(l.words[:1], l.page)}, title, r.cells[1])
}
