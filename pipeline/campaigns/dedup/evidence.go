package dedup

import (
	"slices"

	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/dedup/likeness"
	"auditdesk/pipeline/campaigns/dedup/signals"
	"auditdesk/pipeline/campaigns/dedup/tokens"
	"auditdesk/pipeline/campaigns/dedup/tuning"
)

// Evidence is what there is to say about two findings.
type Evidence struct {
	Score   int
	Matches []campaigns.Match
	// Likeness is that of the texts, from 0 to 1, and Aspects are its parts, the largest first.
	Likeness float64
	Aspects  []likeness.Part
	// Terms are the most telling words that both use; Marks are all their spellings.
	Terms, Marks []string
	// Doubt says why a pair at the merge score did not merge by itself.
	Doubt string
}

const maxTerms = 10

// Evidence compares two findings.
func (e *Engine) Evidence(a, b *campaigns.Finding) Evidence {
	i, j := e.id(a), e.id(b)
	shared := e.texts.Compare(int(i), int(j))
	ev := Evidence{
		Score:    e.pairScore(pair{i, j}),
		Matches:  signals.Compare(&e.profiles[i], &e.profiles[j], e.config.PairWeights),
		Likeness: shared.Likeness.Float(),
		Aspects:  shared.Aspects,
	}
	ev.Terms, ev.Marks = e.spell(shared.Stems, a, b)
	if ev.Score >= e.config.MergeScore && e.groups.of[i] != e.groups.of[j] {
		ev.Doubt = e.doubt(pairOf(i, j))
	}
	return ev
}

// Likeness is that of two findings' texts, from 0 to 1.
func (e *Engine) Likeness(a, b *campaigns.Finding) float64 {
	return e.texts.Likeness(int(e.id(a)), int(e.id(b))).Float()
}

// References returns the lines of code that a finding names, each once.
func (e *Engine) References(f *campaigns.Finding) []tokens.Reference {
	var references []tokens.Reference
	seen := map[string]bool{}
	for _, ref := range e.scanner.Scan(f).References {
		if ref.From > 0 && !seen[ref.String()] {
			seen[ref.String()] = true
			references = append(references, ref)
		}
	}
	return references
}

// spell finds the words behind the stems. One that a finding has only as part of an identifier is passed over.
func (e *Engine) spell(stems []likeness.Stem, a, b *campaigns.Finding) (terms, marks []string) {
	spellings := func(f *campaigns.Finding) map[likeness.Stem][]string {
		found := map[likeness.Stem][]string{}
		for _, token := range e.scanner.Scan(f).Tokens {
			if stem := likeness.StemOf(token.Stem); !token.Keyword && !slices.Contains(found[stem], token.Text) {
				found[stem] = append(found[stem], token.Text)
			}
		}
		return found
	}
	inA, inB := spellings(a), spellings(b)
	for _, stem := range stems {
		if len(inA[stem]) > 0 && len(inB[stem]) > 0 && len(terms) < maxTerms && !tokens.Commonplace(inA[stem][0]) {
			terms = append(terms, inA[stem][0])
			marks = slices.Concat(marks, inA[stem], inB[stem])
		}
	}
	slices.Sort(marks)
	return terms, slices.Compact(marks)
}

func (e *Engine) doubt(p pair) string {
	groups := e.groups.roots(p)
	if slices.ContainsFunc(e.groups.between(groups), verdict.apart) {
		return "an earlier answer holds them apart"
	}
	if own := e.sameCampaignPairs(groups); len(own) > 0 {
		return e.both(own[0]) + ", of one campaign, would be in one group"
	}
	likeness := e.adjustedLikeness(p.a, p.b)
	found := e.guard(p, likeness)
	// A rival lowers the likeness, so it is the first cause where there is one.
	if rival := e.rival(p, likeness); rival.doubt != noDoubt && found.doubt >= littleInCommon {
		found = rival
	}
	if found.doubt == littleInCommon && e.texts.Likeness(int(p.a), int(p.b)).Float() >= tuning.MinMergeLikeness {
		found.doubt = unsupported
	}
	return e.explain(found, p)
}

func (e *Engine) explain(found objection, p pair) string {
	const inferred = "signals inferred, and "
	switch found.doubt {
	case otherFunction:
		return "they may be about different functions, or about one name in two places"
	case bridging:
		return "such merges would join " + e.both(e.bridges[p.a]) + ", which name different functions"
	case littleInCommon:
		return inferred + "the texts have little in common"
	case hasRival:
		rival, of := e.findings[found.rival], e.findings[found.of]
		return inferred + "the rival " + rival.Key() + " fits " + of.Key() + " nearly as well or better"
	case otherCluster:
		return inferred + "a rival group fits one of them nearly as well"
	case unsupported:
		return inferred + "the texts are not alike enough to be sure"
	}
	return "an earlier answer has split their automatic group"
}
