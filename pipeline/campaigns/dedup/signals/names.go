package signals

import (
	"strings"
	"sync"

	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/dedup/tokens"
	"auditdesk/pipeline/campaigns/dedup/tuning"
)

// name is a word that the finding uses as a name from the code, with its votes for each thing that it may be.
type name struct {
	function, variable vote
	// contract is for the type that owns the name, as Vault does in Vault.deposit.
	contract vote
	// callable is set once the finding shows it to be a function, and discussed once more than quoted code mentions it.
	callable, discussed bool
	startsWithVerb      bool
}

func (n *name) isFunction() bool { return n.callable || n.startsWithVerb && n.discussed }

func (n *name) isVariable() bool {
	text := n.variable.value
	return n.discussed && !typeName(text) && !lists.Containers[strings.TrimLeft(text, "_")]
}

// nameCounter is scratch space that one finding after another uses.
type nameCounter struct {
	names []name
	at    map[*tokens.Word]int
}

var nameCounters = sync.Pool{New: func() any { return &nameCounter{at: map[*tokens.Word]int{}} }}

// count gathers the mentions of each name, in the order of their first.
func (c *nameCounter) count(words []tokens.Token) []name {
	c.names = c.names[:0]
	clear(c.at)
	for i, token := range words {
		if token.Keyword || token.StopWord || token.Is(tokens.FileName) || !usedAsName(words, i) || junk(token.Text) {
			continue
		}
		index, seen := c.at[token.Word]
		if !seen {
			index = len(c.names)
			c.at[token.Word] = index
			empty := vote{value: token.Text}
			c.names = append(c.names, name{function: empty, variable: empty, startsWithVerb: token.StartsWithVerb})
		}
		if token.Is(tokens.InCode) {
			c.names[index].mentionInCode(token)
		} else {
			c.names[index].mentionInProse(words, i)
		}
	}
	return c.names
}

// junk reports whether a name is never what a finding is about, as with ether, test_steal and testSteal.
func junk(name string) bool {
	rest, test := strings.CutPrefix(name, "test")
	return lists.NotNames[name] || test && rest != "" && (rest[0] == '_' || capital(rest[0]))
}

func usedAsName(words []tokens.Token, i int) bool {
	token := words[i]
	const writtenAsCode = tokens.InlineCode | tokens.Called | tokens.Defined | tokens.Scoped | tokens.Marked
	switch {
	case token.Identifier || token.Is(writtenAsCode):
		return true
	case token.Is(tokens.Member) && typeName(words[i-1].Text):
		return true
	}
	return token.Zone == tokens.Affected && (token.StartsWithVerb || listedFunction(words, i))
}

func (n *name) mentionInCode(token tokens.Token) {
	// Type(x) is a cast, not a call.
	if token.Is(tokens.Defined) || token.Is(tokens.Called) && !typeName(token.Text) {
		n.callable = true
	}
	from, line := origin(token), int(token.Line)
	switch {
	case token.Is(tokens.Defined) && token.Is(tokens.Called):
		// Quoting a function twice says no more than quoting it once.
		if n.function.origin != campaigns.Code || token.Zone == tokens.Fix {
			n.function.add(tuning.CodeVotes[token.Zone], from, line)
		}
	case token.Is(tokens.Marked) && token.Identifier:
		n.variable.add(tuning.CodeVotes[token.Zone]/tuning.MarkedLineDivisor, from, line)
		n.discussed = true
	case token.Identifier:
		n.variable.add(tuning.QuotedVariableVote, from, line)
	}
}

func (n *name) mentionInProse(words []tokens.Token, i int) {
	token := words[i]
	owner := ownerOf(words, i)
	n.discussed = true
	if calledInProse(words, i, owner != "") || token.Zone == tokens.Affected && listedFunction(words, i) {
		n.callable = true
	}
	weight := tuning.ProseVotes[token.Zone]
	if token.Zone == tokens.Affected {
		weight = tuning.DecisiveVote / float64(token.Line)
	}
	from, line := origin(token), int(token.Line)
	n.variable.add(weight, from, line)
	n.function.add(weight, from, line)
	if owner != "" && (n.contract.value == "" || n.contract.value == owner) {
		n.contract.value = owner
		n.contract.add(weight, from, line)
	}
}

// ownerOf returns Vault for the deposit of Vault.deposit, Vault::deposit and Vault.sol#deposit, or else "".
func ownerOf(words []tokens.Token, i int) string {
	if !words[i].Is(tokens.Member | tokens.Scoped) {
		return ""
	}
	if before := words[i-1]; typeName(before.Text) || before.Is(tokens.FileName) {
		return before.Text
	}
	return ""
}

// calledInProse recognises deposit(), Vault::deposit, "the `deposit` function" and "function `deposit`".
func calledInProse(words []tokens.Token, i int, owned bool) bool {
	token := words[i]
	saysFunction := func(at int) bool {
		if at < 0 || at >= len(words) || words[at].Line != token.Line {
			return false
		}
		return strings.EqualFold(words[at].Text, "function") || strings.EqualFold(words[at].Text, "method")
	}
	if typeName(token.Text) {
		cast := !owned && token.Is(tokens.InlineCode) && interfaceName(token.Text)
		return token.Is(tokens.Called) && !cast || saysFunction(i+1)
	}
	return token.Is(tokens.Called) || owned && token.Is(tokens.Scoped) || saysFunction(i+1) || saysFunction(i-1)
}

// listedFunction recognises a function in the few words that follow a path under Affected Code.
func listedFunction(words []tokens.Token, i int) bool {
	token := words[i]
	if i == 0 || words[i-1].Line != token.Line || typeName(token.Text) {
		return false
	}
	before, after := words[i-1], plainWordAfter(words, i)
	switch {
	case !token.Identifier && !token.Is(tokens.InlineCode):
		// Farm.sol:10 - the harvest function
		introduced := before.Is(tokens.FileName) || strings.EqualFold(before.Text, "the")
		return introduced && after == "function" && !lists.Adjectives[token.Text]
	case before.Is(tokens.FileName):
		// Farm.sol:10 - `harvest` multiplies; but it is a variable that overflows.
		return strings.HasSuffix(after, "s") && !strings.HasSuffix(after, "flows")
	}
	// Farm.sol:10 - in `harvest`
	return i > 1 && words[i-2].Is(tokens.FileName) && strings.EqualFold(before.Text, "in")
}

// plainWordAfter returns the next word of the line, unless that is a stop word or code.
func plainWordAfter(words []tokens.Token, i int) string {
	if i+1 == len(words) {
		return ""
	}
	next := words[i+1]
	if next.Line != words[i].Line || next.StopWord || next.Is(tokens.InlineCode) {
		return ""
	}
	return next.Text
}

// typeName reports whether a name is spelt as contracts and types are: Vault and ERC20, but not MAX_FEE or PRECISION.
func typeName(text string) bool {
	const longestAcronym = 7
	if !capital(text[0]) {
		return false
	}
	acronym := len(text) <= longestAcronym && !strings.Contains(text, "_")
	return acronym || text != strings.ToUpper(text)
}

// interfaceName recognises IERC20, which is followed by a parenthesis when it is a cast.
func interfaceName(text string) bool { return len(text) > 1 && text[0] == 'I' && capital(text[1]) }

func capital(c byte) bool { return c >= 'A' && c <= 'Z' }
