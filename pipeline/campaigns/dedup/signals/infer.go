package signals

import (
	"cmp"
	"path"
	"regexp"
	"slices"

	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/dedup/tokens"
	"auditdesk/pipeline/campaigns/dedup/tuning"
)

// vote gathers the mentions of one candidate for a signal, and remembers the strongest.
type vote struct {
	value            string
	total, strongest float64
	origin           campaigns.Origin
	line             int
}

func (v *vote) add(weight float64, origin campaigns.Origin, line int) {
	v.total += weight
	if weight > v.strongest {
		v.strongest = weight
		v.origin, v.line = origin, line
	}
}

// elect takes the best candidate, and up to most in all that have a good part of its votes. The first mentioned wins a tie.
func elect(votes []*vote, most int) campaigns.Signal {
	votes = slices.DeleteFunc(votes, func(v *vote) bool { return v.total == 0 })
	if len(votes) == 0 {
		return campaigns.Signal{}
	}
	slices.SortStableFunc(votes, func(a, b *vote) int { return cmp.Compare(b.total, a.total) })
	signal := campaigns.Signal{Origin: votes[0].origin, Line: votes[0].line}
	for _, v := range votes[:min(most, len(votes))] {
		if v.total >= votes[0].total/tuning.RunnerUpDivisor {
			signal.Values = append(signal.Values, v.value)
		}
	}
	return signal
}

func origin(token tokens.Token) campaigns.Origin {
	switch {
	case token.Zone == tokens.Title:
		return campaigns.Title
	case token.Zone == tokens.Affected:
		return campaigns.AffectedCode
	case token.Is(tokens.InCode):
		return campaigns.Code
	}
	return campaigns.Text
}

func infer(doc *tokens.Document, types *Vocabulary, stated campaigns.Signals) campaigns.Signals {
	counter := nameCounters.Get().(*nameCounter)
	defer nameCounters.Put(counter)
	names := counter.count(doc.Tokens)
	var functions, variables []*vote
	for i := range names {
		switch n := &names[i]; {
		case n.isFunction():
			functions = append(functions, &n.function)
		case n.isVariable():
			variables = append(variables, &n.variable)
		}
	}
	found := campaigns.Signals{Function: elect(functions, 1), Variable: elect(variables, tuning.MaxVariables), BugType: types.infer(doc)}
	if stated.Function.Origin != "" {
		found.Function = stated.Function
	}
	// A stated file places the function, and a guess at its contract must not overrule that.
	if found.Function.Known() && !stated.File.Known() {
		found.Contract = inferContract(names, found.Function.Values[0])
	}
	found.File = inferFile(doc.References, cmp.Or(stated.Contract.String(), found.Contract.String()))
	if stated.File.Origin != "" {
		found.File = stated.File
	}
	found.Lines = inferLines(doc.References, found.File)
	return found
}

func inferContract(names []name, function string) campaigns.Signal {
	at := slices.IndexFunc(names, func(n name) bool { return n.function.value == function })
	if at < 0 {
		return campaigns.Signal{}
	}
	return elect([]*vote{&names[at].contract}, 1)
}

// test/PoolSetup.sol, Pool.t.sol, pool.spec.ts or pool_test.go
var testFile = regexp.MustCompile(`(?:^|/)tests?/|(?:^|[/._])(?:t|test|spec)\.\w+$`)

func inferFile(references []tokens.Reference, contract string) campaigns.Signal {
	var votes []*vote
	at := map[string]int{}
	for i, ref := range references {
		if ref.Zone != tokens.Affected && testFile.MatchString(ref.Path) {
			continue
		}
		base := path.Base(ref.Path)
		index, ok := at[base]
		if !ok {
			index = len(votes)
			at[base] = index
			votes = append(votes, &vote{})
		}
		v := votes[index]
		if len(ref.Path) > len(v.value) {
			v.value = ref.Path
		}
		weight := tuning.ProseVotes[ref.Zone]
		switch {
		case ref.Zone == tokens.Affected:
			weight = tuning.DecisiveVote / float64(i+1) / float64(i+1)
		case contract != "" && fold(stem(base)) == fold(contract):
			weight *= tuning.ContractFileFactor
		}
		v.add(weight, referenceOrigin(ref), ref.Line)
	}
	return elect(votes, 1)
}

func referenceOrigin(ref tokens.Reference) campaigns.Origin {
	if ref.Linked && ref.Zone != tokens.Affected {
		return campaigns.Link
	}
	return origin(tokens.Token{Zone: ref.Zone})
}

func inferLines(references []tokens.Reference, file campaigns.Signal) campaigns.Signal {
	var found campaigns.Signal
	for _, ref := range references {
		if ref.From == 0 || !file.Known() || !SameFile(ref.Path, file.Values[0]) {
			continue
		}
		if !found.Known() || ref.Zone == tokens.Affected && found.Origin != campaigns.AffectedCode {
			found = campaigns.Signal{Values: []string{ref.Lines()}, Origin: referenceOrigin(ref), Line: ref.Line}
		}
	}
	return found
}
