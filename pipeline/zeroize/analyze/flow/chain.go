package flow

import (
	"cmp"
	"fmt"
	"slices"

	"auditdesk/model/zeroize"
)

func (s *spread) secret(at int) Secret {
	chain := s.chain(at)
	source, here := chain[0], s.visits[at].state
	reason := fmt.Sprintf("it gets its content from `%s`", source.Place)
	if here.level == held {
		reason = fmt.Sprintf("it holds the same bytes as `%s`", source.Place)
	}
	if source.Function != here.f.Name {
		reason += fmt.Sprintf(" in `%s`", source.Function)
	}
	reason += " (" + source.Reason + ")"
	if len(chain) == 1 {
		reason = source.Reason
	}
	return Secret{Tier: here.tier(), Reason: reason, Chain: chain}
}

func (s *spread) absorbedSecret(at int) Secret {
	chain := s.chain(at)
	last := chain[len(chain)-1]
	return Secret{Tier: Probable, Reason: fmt.Sprintf("`%s` puts a secret in `%s`", last.Function, last.Place), Chain: chain}
}

// chain returns the way from the source to a visit, without the temporaries on it.
func (s *spread) chain(at int) []zeroize.ChainStep {
	var way []visit[fact, cause]
	for ; at != start; at = s.visits[at].from {
		way = append(way, s.visits[at])
	}
	var chain []zeroize.ChainStep
	var previous fact
	// folded stands for the edges since the last step that has a name.
	var folded Edge
	for i, v := range slices.Backward(way) {
		f := v.state.f
		step := zeroize.ChainStep{File: f.File, Function: f.Name, Place: s.members.spell(f.Roots[v.state.place.Root], v.state.place.Path)}
		if v.note.edge != nil {
			folded = fold(folded, *v.note.edge)
			v.note.edge = new(folded)
		} else {
			folded = Edge{Assumed: folded.Assumed}
		}
		if v.state.place.Root == result {
			step.Place = "the result"
		}
		if step.Place == "" && i > 0 && len(chain) > 0 {
			continue
		}
		step.Place, step.Assumed = cmp.Or(step.Place, "a temporary"), folded.Assumed
		from := ""
		if len(chain) > 0 {
			from = chain[len(chain)-1].Place
		}
		explain(&step, v, previous, from)
		chain, previous = append(chain, step), v.state
		folded = Edge{}
	}
	return chain
}

// fold joins two edges of one function that meet in a temporary.
func fold(first, second Edge) Edge {
	second.Kind, second.Assumed = max(first.Kind, second.Kind), first.Assumed || second.Assumed
	second.Call = cmp.Or(second.Call, first.Call)
	return second
}

// explain fills in the line and the reason of a step. from names the place before it.
func explain(step *zeroize.ChainStep, v visit[fact, cause], previous fact, from string) {
	switch why := v.note; why.move {
	case fromSource:
		step.Line, step.Reason = int(why.source.Line), why.source.Reason
	case forward:
		step.Line, step.Reason = int(why.edge.Line), describe(v.state.f, why.edge, from, "it")
	case backward:
		step.Line, step.Reason = int(why.edge.Line), describe(v.state.f, why.edge, "it", from)
	case down:
		step.File, step.Line = previous.f.File, int(why.call.Line)
		step.Reason = fmt.Sprintf("%s() is given %s as this parameter", step.Function, from)
	case up:
		step.Line, step.Reason = int(why.call.Line), fmt.Sprintf("it is %s of %s()", from, previous.f.Name)
	}
}

func describe(f *function, e *Edge, from, to string) string {
	switch {
	case e.Call == 0 && e.Kind == mixed:
		return fmt.Sprintf("%s is computed from %s", to, from)
	case e.Call == 0:
		return fmt.Sprintf("%s is copied into %s", from, to)
	}
	actor := "a call through a pointer"
	if name := f.Calls[e.Call-1].Name; name != "" {
		actor = name + "()"
	}
	if e.Kind == mixed {
		return fmt.Sprintf("%s mixes %s into %s", actor, from, to)
	}
	return fmt.Sprintf("%s copies %s into %s", actor, from, to)
}
