package memory

import (
	"encoding/json"
	"maps"
	"slices"

	"auditdesk/model"
)

// Watched returns the index for the use of one goroutine, and a function that lists the symbols looked up in it.
func (x *Index) Watched() (watched *Index, asked func() []string) {
	view := *x
	view.asked = map[string]bool{}
	return &view, func() []string { return slices.Sorted(maps.Keys(view.asked)) }
}

// Digest changes whenever the index would tell a unit something else about one of these symbols.
func (x *Index) Digest(unit int, symbols []string) string {
	var parts []string
	for _, symbol := range symbols {
		d, name := x.find(unit, symbol)
		parts = append(parts, symbol, name)
		if d != nil {
			effects, _ := json.Marshal(d.effects) // Plain structs always encode.
			parts = append(parts, string(effects))
		}
	}
	return model.Hash(parts...)
}
