package dedup

import (
	"slices"

	"auditdesk/pipeline/campaigns/dedup/signals"
)

// functionSites holds, of a group's findings that state their function, one for each way of stating it.
type functionSites []id

func (e *Engine) addSites(s functionSites, findings ...id) functionSites {
	for _, a := range findings {
		p := &e.profiles[a]
		sameSite := func(b id) bool { return signals.SameSite(p, &e.profiles[b]) }
		if p.Function.Stated() && p.Function.Known() && !slices.ContainsFunc(s, sameSite) {
			s = append(s, a)
		}
	}
	return s
}

// otherFunctions returns a finding of each side, if any two are about different functions.
func (e *Engine) otherFunctions(s, t functionSites) (pair, bool) {
	for _, a := range s {
		for _, b := range t {
			if signals.OtherFunction(&e.profiles[a], &e.profiles[b]) {
				return pairOf(a, b), true
			}
		}
	}
	return pair{}, false
}

// findBridges follows the merges that stated signals call for. A finding that names no file, or several functions, can
// lead from one function to another. Each finding of such a chain is returned with two that must not be joined unasked.
func (e *Engine) findBridges() map[id]pair {
	chains := e.newUnionFind()
	for i, pairs := range e.scored {
		for _, s := range pairs {
			p := pair{id(i), s.other}
			if p.a < p.b && e.stated(p) {
				chains.join(p)
			}
		}
	}
	seen, bridges := map[id]functionSites{}, map[id]pair{}
	for a := range id(len(e.findings)) {
		root := chains.find(a)
		if _, found := bridges[root]; found || chains.size[root] == 1 {
			continue
		}
		if ends, found := e.otherFunctions(seen[root], functionSites{a}); found {
			bridges[root] = ends
		}
		seen[root] = e.addSites(seen[root], a)
	}
	for a := range id(len(e.findings)) {
		if ends, found := bridges[chains.find(a)]; found {
			bridges[a] = ends
		}
	}
	return bridges
}

// bridge reports whether a pair may be the step by which its chain passes from one function to another.
func (e *Engine) bridge(p pair) bool {
	_, found := e.bridges[p.a]
	return found && !signals.SameSite(&e.profiles[p.a], &e.profiles[p.b])
}
