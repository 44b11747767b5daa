package signals

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"auditdesk/model/dupes"
	"auditdesk/pipeline/prose"
)

// vote gathers the mentions of one candidate for a signal, and remembers the strongest.
type vote struct {
	value            string
	total, strongest float64
	origin           dupes.Origin
	line             int
}

func (v *vote) add(weight float64, origin dupes.Origin, line int) {
	v.total += weight
	if weight > v.strongest {
		v.strongest, v.origin, v.line = weight, origin, line
	}
}

// elect takes the best candidate, and up to most in all that have a third of its votes. The first mentioned wins a tie.
func elect(votes []*vote, most int) dupes.Signal {
	votes = slices.DeleteFunc(votes, func(v *vote) bool { return v.total == 0 })
	if len(votes) == 0 {
		return dupes.Signal{}
	}
	slices.SortStableFunc(votes, func(a, b *vote) int { return cmp.Compare(b.total, a.total) })
	signal := dupes.Signal{Origin: votes[0].origin, Line: votes[0].line}
	for _, v := range votes[:min(most, len(votes))] {
		if v.total >= votes[0].total/3 {
			signal.Values = append(signal.Values, v.value)
		}
	}
	return signal
}

func origin(token prose.Token) dupes.Origin {
	switch {
	case token.Zone == prose.Title:
		return dupes.Title
	case token.Zone == prose.Affected:
		return dupes.AffectedCode
	case token.Is(prose.InCode):
		return dupes.Code
	}
	return dupes.Text
}

// name is a word that the finding uses as a name from the code.
type name struct {
	function, variable vote
	// callable is set once the finding shows it to be a function, and discussed once more than quoted code mentions it.
	callable, discussed bool
	// verbal is set for an identifier that starts as the names of functions do.
	verbal   bool
	contract vote
}

// first outweighs any number of other mentions, so that Affected Code comes before the text.
const first = 1e6

var (
	proseWeights = [prose.Zones]float64{prose.Title: 5, prose.Summary: 2, prose.Affected: 2, prose.Body: 1, prose.Story: 0.4, prose.Fix: 1.5}
	// codeWeights are for the function that a quoted block defines, and for names on its marked lines.
	codeWeights = [prose.Zones]float64{prose.Summary: 4.5, prose.Affected: 4.5, prose.Body: 3, prose.Story: 0.75, prose.Fix: 6}
)

func infer(doc *prose.Document, types *Vocabulary, stated dupes.Signals) dupes.Signals {
	c := censuses.Get().(*census)
	defer censuses.Put(c)
	names := c.gather(doc.Tokens)
	var functions, variables []*vote
	for i := range names {
		n := &names[i]
		switch {
		case n.callable || n.verbal && n.discussed:
			functions = append(functions, &n.function)
		case n.discussed && !typeName(n.variable.value) && !holders[strings.TrimLeft(n.variable.value, "_")]:
			variables = append(variables, &n.variable)
		}
	}
	found := dupes.Signals{Function: elect(functions, 1), Variable: elect(variables, 3), BugType: types.infer(doc)}
	if stated.Function.Origin != "" {
		found.Function = stated.Function
	}
	// A stated file places the function, and a guess at its contract must not overrule that.
	if found.Function.Known() && !stated.File.Known() {
		if at := slices.IndexFunc(names, func(n name) bool { return n.function.value == found.Function.Values[0] }); at >= 0 {
			found.Contract = elect([]*vote{&names[at].contract}, 1)
		}
	}
	found.File = inferFile(doc.References, cmp.Or(stated.Contract.String(), found.Contract.String()))
	if stated.File.Origin != "" {
		found.File = stated.File
	}
	found.Lines = inferLines(doc.References, found.File)
	return found
}

// census is the scratch space of gather.
type census struct {
	names []name
	at    map[*prose.Word]int
}

var censuses = sync.Pool{New: func() any { return &census{at: map[*prose.Word]int{}} }}

// gather counts the mentions of each name, in the order of their first.
func (c *census) gather(tokens []prose.Token) []name {
	names, at := c.names[:0], c.at
	clear(at)
	for i, token := range tokens {
		if token.Keyword || token.Filler || token.Is(prose.FileName) || !usedAsName(tokens, i) {
			continue
		}
		index, ok := at[token.Word]
		if !ok {
			index, at[token.Word] = len(names), len(names)
			names = append(names, name{function: vote{value: token.Text}, variable: vote{value: token.Text}, verbal: token.Verbal})
		}
		names[index].mention(tokens, i)
	}
	c.names = names
	return names
}

func usedAsName(tokens []prose.Token, i int) bool {
	token := tokens[i]
	return token.Identifier || token.Zone == prose.Affected && (token.Verbal || listedFunction(tokens, i)) ||
		token.Is(prose.Ticked|prose.Called|prose.Defined|prose.Scoped|prose.Pointed) ||
		token.Is(prose.Member) && typeName(tokens[i-1].Text)
}

func (n *name) mention(tokens []prose.Token, i int) {
	token := tokens[i]
	from, line := origin(token), int(token.Line)
	owned := token.Is(prose.Member|prose.Scoped) && (typeName(tokens[i-1].Text) || tokens[i-1].Is(prose.FileName))
	if token.Is(prose.InCode) {
		n.callable = n.callable || token.Is(prose.Called|prose.Defined) && (!typeName(token.Text) || token.Is(prose.Defined))
		switch {
		case token.Is(prose.Defined) && token.Is(prose.Called):
			// Quoting a function twice says no more than quoting it once.
			if n.function.origin != dupes.Code || token.Zone == prose.Fix {
				n.function.add(codeWeights[token.Zone], from, line)
			}
		case token.Is(prose.Pointed) && token.Identifier:
			n.variable.add(codeWeights[token.Zone]/3, from, line)
			n.discussed = true
		case token.Identifier:
			n.variable.add(0.1, from, line)
		}
		return
	}
	n.discussed = true
	n.callable = n.callable || calledInProse(tokens, i, owned) || token.Zone == prose.Affected && listedFunction(tokens, i)
	weight := proseWeights[token.Zone]
	if token.Zone == prose.Affected {
		weight = first / float64(token.Line)
	}
	n.variable.add(weight, from, line)
	n.function.add(weight, from, line)
	if owner := tokens[max(i-1, 0)].Text; owned && (n.contract.value == "" || n.contract.value == owner) {
		n.contract.value = owner
		n.contract.add(weight, from, line)
	}
}

// calledInProse recognises deposit(), Vault::deposit, "the `deposit` function" and "function `deposit`".
func calledInProse(tokens []prose.Token, i int, owned bool) bool {
	token := tokens[i]
	isKind := func(at int) bool {
		return at >= 0 && at < len(tokens) && tokens[at].Line == token.Line &&
			(strings.EqualFold(tokens[at].Text, "function") || strings.EqualFold(tokens[at].Text, "method"))
	}
	if typeName(token.Text) {
		return token.Is(prose.Called) && (owned || !token.Is(prose.Ticked) || !interfaceName(token.Text)) || isKind(i+1)
	}
	return token.Is(prose.Called) || owned && token.Is(prose.Scoped) || isKind(i+1) || isKind(i-1)
}

// listedFunction recognises a function in the few words that follow a path under Affected Code:
// "in `harvest`", "`harvest` multiplies" and "the harvest function".
func listedFunction(tokens []prose.Token, i int) bool {
	token := tokens[i]
	if i == 0 || tokens[i-1].Line != token.Line || typeName(token.Text) {
		return false
	}
	before, after := tokens[i-1], ""
	if i+1 < len(tokens) && tokens[i+1].Line == token.Line && !tokens[i+1].Filler && !tokens[i+1].Is(prose.Ticked) {
		after = tokens[i+1].Text
	}
	if !token.Identifier && !token.Is(prose.Ticked) {
		return after == "function" && (before.Is(prose.FileName) || strings.EqualFold(before.Text, "the")) && !adjectives[token.Text]
	}
	if before.Is(prose.FileName) {
		return strings.HasSuffix(after, "s") && !strings.HasSuffix(after, "flows")
	}
	return i > 1 && tokens[i-2].Is(prose.FileName) && strings.EqualFold(before.Text, "in")
}

// adjectives are the words before "function" that are not its name.
var adjectives = map[string]bool{"affected": true, "vulnerable": true, "helper": true, "whole": true, "entire": true, "main": true, "calling": true}

// typeName reports whether a name is spelt as contracts and types are, with a capital that is not that of a CONSTANT.
func typeName(text string) bool {
	return text[0] >= 'A' && text[0] <= 'Z' && (!strings.Contains(text, "_") && len(text) < 8 || text != strings.ToUpper(text))
}

// interfaceName recognises IERC20, which is followed by a parenthesis when it is a cast.
func interfaceName(text string) bool {
	return len(text) > 1 && text[0] == 'I' && text[1] >= 'A' && text[1] <= 'Z'
}

func inferFile(references []prose.Reference, contract string) dupes.Signal {
	var votes []*vote
	at := map[string]int{}
	for i, ref := range references {
		base := path.Base(ref.Path)
		index, ok := at[base]
		if !ok {
			index, at[base] = len(votes), len(votes)
			votes = append(votes, &vote{})
		}
		v := votes[index]
		if len(ref.Path) > len(v.value) {
			v.value = ref.Path
		}
		weight := proseWeights[ref.Zone]
		switch {
		case ref.Zone == prose.Affected:
			weight = first / float64(i+1) / float64(i+1)
		case contract != "" && fold(stem(base)) == fold(contract):
			weight *= 10
		}
		v.add(weight, referenceOrigin(ref), ref.Line)
	}
	return elect(votes, 1)
}

func referenceOrigin(ref prose.Reference) dupes.Origin {
	if ref.Linked && ref.Zone != prose.Affected {
		return dupes.Link
	}
	return origin(prose.Token{Zone: ref.Zone})
}

func inferLines(references []prose.Reference, file dupes.Signal) dupes.Signal {
	var found dupes.Signal
	for _, ref := range references {
		if ref.From == 0 || !file.Known() || !sameFile(ref.Path, file.Values[0]) {
			continue
		}
		if !found.Known() || ref.Zone == prose.Affected && found.Origin != dupes.AffectedCode {
			lines := strconv.Itoa(ref.From)
			if ref.To > ref.From {
				lines += "-" + strconv.Itoa(ref.To)
			}
			found = dupes.Signal{Values: []string{lines}, Origin: referenceOrigin(ref), Line: ref.Line}
		}
	}
	return found
}

// holders are the usual names of values that only hold other values.
var holders = map[string]bool{"params": true, "vars": true, "args": true, "ctx": true, "info": true, "data": true, "cache": true, "sender": true}
