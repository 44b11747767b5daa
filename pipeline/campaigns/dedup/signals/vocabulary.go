package signals

import (
	"maps"
	"slices"
	"sync"

	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/dedup/tokens"
	"auditdesk/pipeline/campaigns/dedup/tuning"
)

// Vocabulary recognises the bug types. It is safe for concurrent use.
type Vocabulary struct {
	names   []string
	mutex   sync.Mutex
	scanner *tokens.Scanner
	// phrases are found by the low bits of their first word's stem.
	phrases [256][]phrase
}

type phrase struct {
	bugType int
	stems   []uint64
}

// NewVocabulary takes each bug type with the phrases that point to it; its name is one too.
func NewVocabulary(types map[string][]string) *Vocabulary {
	v := &Vocabulary{names: slices.Sorted(maps.Keys(types)), scanner: tokens.NewScanner()}
	for i, name := range v.names {
		for _, text := range append([]string{name}, types[name]...) {
			p := phrase{bugType: i}
			for _, token := range v.scanner.Phrase(text).Tokens {
				p.stems = append(p.stems, token.Stem)
			}
			if len(p.stems) > 0 {
				v.phrases[uint8(p.stems[0])] = append(v.phrases[uint8(p.stems[0])], p)
			}
		}
	}
	return v
}

// Name returns the bug type that a person means by text. Words that name none, or several, stand as a type of their own.
func (v *Vocabulary) Name(text string) string {
	for _, name := range v.names {
		if fold(name) == fold(text) {
			return name
		}
	}
	v.mutex.Lock()
	defer v.mutex.Unlock()
	tokens := v.scanner.Phrase(text).Tokens
	named := -1
	for i := range tokens {
		if bugType, ok := v.at(tokens[i:]); ok {
			if named >= 0 && named != bugType {
				return text
			}
			named = bugType
		}
	}
	if named < 0 {
		return text
	}
	return v.names[named]
}

// at returns the bug type of the phrase that the tokens begin with.
func (v *Vocabulary) at(words []tokens.Token) (int, bool) {
	for _, p := range v.phrases[uint8(words[0].Stem)] {
		if p.stems[0] == words[0].Stem && len(p.stems) <= len(words) &&
			slices.EqualFunc(p.stems, words[:len(p.stems)], func(stem uint64, t tokens.Token) bool { return stem == t.Stem }) {
			return p.bugType, true
		}
	}
	return 0, false
}

func (v *Vocabulary) infer(doc *tokens.Document) campaigns.Signal {
	votes := make([]*vote, len(v.names))
	for i, name := range v.names {
		votes[i] = &vote{value: name}
	}
	for i, token := range doc.Tokens {
		if token.Is(tokens.InCode) {
			continue
		}
		if bugType, ok := v.at(doc.Tokens[i:]); ok {
			votes[bugType].add(tuning.BugTypeVotes[token.Zone], origin(token), int(token.Line))
		}
	}
	return elect(votes, tuning.MaxBugTypes)
}
