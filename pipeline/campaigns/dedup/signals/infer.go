package signals

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/dedup/tokens"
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
		v.strongest, v.origin, v.line = weight, origin, line
	}
}

// elect takes the best candidate, and up to most in all that have a third of its votes. The first mentioned wins a tie.
func elect(votes []*vote, most int) campaigns.Signal {
	votes = slices.DeleteFunc(votes, func(v *vote) bool { return v.total == 0 })
	if len(votes) == 0 {
		return campaigns.Signal{}
	}
	slices.SortStableFunc(votes, func(a, b *vote) int { return cmp.Compare(b.total, a.total) })
	signal := campaigns.Signal{Origin: votes[0].origin, Line: votes[0].line}
	for _, v := range votes[:min(most, len(votes))] {
		if v.total >= votes[0].total/3 {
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
	proseWeights = [tokens.Zones]float64{tokens.Title: 5, tokens.Summary: 2, tokens.Affected: 2, tokens.Body: 1, tokens.Story: 0.4, tokens.Fix: 1.5}
	// codeWeights are for the function that a quoted block defines, and for names on its marked lines.
	codeWeights = [tokens.Zones]float64{tokens.Summary: 4.5, tokens.Affected: 4.5, tokens.Body: 3, tokens.Story: 0.75, tokens.Fix: 6}
)

func infer(doc *tokens.Document, types *Vocabulary, stated campaigns.Signals) campaigns.Signals {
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
	found := campaigns.Signals{Function: elect(functions, 1), Variable: elect(variables, 3), BugType: types.infer(doc)}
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
	at    map[*tokens.Word]int
}

var censuses = sync.Pool{New: func() any { return &census{at: map[*tokens.Word]int{}} }}

// gather counts the mentions of each name, in the order of their first.
func (c *census) gather(words []tokens.Token) []name {
	names, at := c.names[:0], c.at
	clear(at)
	for i, token := range words {
		if token.Keyword || token.Filler || token.Is(tokens.FileName) || !usedAsName(words, i) {
			continue
		}
		index, ok := at[token.Word]
		if !ok {
			index, at[token.Word] = len(names), len(names)
			names = append(names, name{function: vote{value: token.Text}, variable: vote{value: token.Text}, verbal: token.Verbal})
		}
		names[index].mention(words, i)
	}
	c.names = names
	return names
}

func usedAsName(words []tokens.Token, i int) bool {
	token := words[i]
	return token.Identifier || token.Zone == tokens.Affected && (token.Verbal || listedFunction(words, i)) ||
		token.Is(tokens.Ticked|tokens.Called|tokens.Defined|tokens.Scoped|tokens.Pointed) ||
		token.Is(tokens.Member) && typeName(words[i-1].Text)
}

func (n *name) mention(words []tokens.Token, i int) {
	token := words[i]
	from, line := origin(token), int(token.Line)
	owned := token.Is(tokens.Member|tokens.Scoped) && (typeName(words[i-1].Text) || words[i-1].Is(tokens.FileName))
	if token.Is(tokens.InCode) {
		n.callable = n.callable || token.Is(tokens.Called|tokens.Defined) && (!typeName(token.Text) || token.Is(tokens.Defined))
		switch {
		case token.Is(tokens.Defined) && token.Is(tokens.Called):
			// Quoting a function twice says no more than quoting it once.
			if n.function.origin != campaigns.Code || token.Zone == tokens.Fix {
				n.function.add(codeWeights[token.Zone], from, line)
			}
		case token.Is(tokens.Pointed) && token.Identifier:
			n.variable.add(codeWeights[token.Zone]/3, from, line)
			n.discussed = true
		case token.Identifier:
			n.variable.add(0.1, from, line)
		}
		return
	}
	n.discussed = true
	n.callable = n.callable || calledInProse(words, i, owned) || token.Zone == tokens.Affected && listedFunction(words, i)
	weight := proseWeights[token.Zone]
	if token.Zone == tokens.Affected {
		weight = first / float64(token.Line)
	}
	n.variable.add(weight, from, line)
	n.function.add(weight, from, line)
	if owner := words[max(i-1, 0)].Text; owned && (n.contract.value == "" || n.contract.value == owner) {
		n.contract.value = owner
		n.contract.add(weight, from, line)
	}
}

// calledInProse recognises deposit(), Vault::deposit, "the `deposit` function" and "function `deposit`".
func calledInProse(words []tokens.Token, i int, owned bool) bool {
	token := words[i]
	isKind := func(at int) bool {
		return at >= 0 && at < len(words) && words[at].Line == token.Line &&
			(strings.EqualFold(words[at].Text, "function") || strings.EqualFold(words[at].Text, "method"))
	}
	if typeName(token.Text) {
		return token.Is(tokens.Called) && (owned || !token.Is(tokens.Ticked) || !interfaceName(token.Text)) || isKind(i+1)
	}
	return token.Is(tokens.Called) || owned && token.Is(tokens.Scoped) || isKind(i+1) || isKind(i-1)
}

// listedFunction recognises a function in the few words that follow a path under Affected Code:
// "in `harvest`", "`harvest` multiplies" and "the harvest function".
func listedFunction(words []tokens.Token, i int) bool {
	token := words[i]
	if i == 0 || words[i-1].Line != token.Line || typeName(token.Text) {
		return false
	}
	before, after := words[i-1], ""
	if i+1 < len(words) && words[i+1].Line == token.Line && !words[i+1].Filler && !words[i+1].Is(tokens.Ticked) {
		after = words[i+1].Text
	}
	if !token.Identifier && !token.Is(tokens.Ticked) {
		return after == "function" && (before.Is(tokens.FileName) || strings.EqualFold(before.Text, "the")) && !adjectives[token.Text]
	}
	if before.Is(tokens.FileName) {
		return strings.HasSuffix(after, "s") && !strings.HasSuffix(after, "flows")
	}
	return i > 1 && words[i-2].Is(tokens.FileName) && strings.EqualFold(before.Text, "in")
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

func inferFile(references []tokens.Reference, contract string) campaigns.Signal {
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
		case ref.Zone == tokens.Affected:
			weight = first / float64(i+1) / float64(i+1)
		case contract != "" && fold(stem(base)) == fold(contract):
			weight *= 10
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
		if ref.From == 0 || !file.Known() || !sameFile(ref.Path, file.Values[0]) {
			continue
		}
		if !found.Known() || ref.Zone == tokens.Affected && found.Origin != campaigns.AffectedCode {
			lines := strconv.Itoa(ref.From)
			if ref.To > ref.From {
				lines += "-" + strconv.Itoa(ref.To)
			}
			found = campaigns.Signal{Values: []string{lines}, Origin: referenceOrigin(ref), Line: ref.Line}
		}
	}
	return found
}

// holders are the usual names of values that only hold other values.
var holders = map[string]bool{"params": true, "vars": true, "args": true, "ctx": true, "info": true, "data": true, "cache": true, "sender": true}
