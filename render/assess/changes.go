package assess

import (
	"fmt"
	"slices"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
)

func (v view) Changed() string {
	c := v.Context
	switch d := c.Diff; {
	case !c.PriorStats:
		return "This is the first snapshot, so there is nothing to compare it with."
	case !c.DiffReliable:
		line := "The comparison with the last run is withheld"
		if c.DiffVersionNote != "" {
			line += ": “" + c.DiffVersionNote + "”"
		}
		if c.DiffTrendReset {
			line += ". The trend starts anew with this run"
		}
		return line + "."
	default:
		return fmt.Sprintf("Among the top ten hotspots: %s graduated, %s regressed, %s new and %s persistent.",
			wording.Whole(d.Graduated), wording.Whole(d.Regressed), wording.Whole(d.New), wording.Whole(d.Persistent))
	}
}

func (v view) Movements() []bullet {
	if !v.Context.Comparable() {
		return nil
	}
	name := func(d assess.Delta) string { return wording.Code(d.Path) }
	signed := func(n float64) string {
		if n > 0 {
			return "+" + wording.Decimal(n)
		}
		return wording.Decimal(n)
	}
	detail := v.Context.DiffDetail
	return slices.DeleteFunc([]bullet{
		{"Graduated", "left the top ten, which need not mean improved.", wording.Each(detail.Graduated, name)},
		{"Regressed", "still in the top ten, and worse.", wording.Each(detail.Regressed, func(d assess.Delta) string {
			return fmt.Sprintf("%s: file-total ccn %s, lines %s, commits %s", name(d), signed(d.CCN), signed(d.LOC), signed(d.Commits))
		})},
		{"New", "entered the top ten.", wording.Each(detail.New, name)},
		{"Persistent", "still in the top ten, and no worse.", wording.Each(detail.Persistent, name)},
	}, func(b bullet) bool { return len(b.Items) == 0 })
}
