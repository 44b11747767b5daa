package dedup

import (
	"slices"

	"auditdesk/pipeline/campaigns/dedup/signals"
	"auditdesk/pipeline/campaigns/dedup/tokens"
	"auditdesk/pipeline/campaigns/dedup/tuning"
	"auditdesk/pipeline/shared/parallel"
)

// copySet is findings that say the very same, in order.
type copySet struct {
	findings []id
	basis    basis
}

// findCopies returns the sets of equal scanner results, and of findings with one title and one text.
func (e *Engine) findCopies() []copySet {
	byResult := map[tokens.Result][]id{}
	byTitle := map[string][]id{}
	for i, f := range e.findings {
		if e.scanned(id(i)) {
			byResult[e.results[i]] = append(byResult[e.results[i]], id(i))
		} else {
			title := tokens.Plain(f.Title)
			byTitle[title] = append(byTitle[title], id(i))
		}
	}
	var sets []copySet
	for _, findings := range byResult {
		sets = append(sets, copySet{findings, sameResult})
	}
	for title, findings := range byTitle {
		if len(findings) > 1 {
			sets = append(sets, e.sameBodies(title, findings)...)
		}
	}
	sets = slices.DeleteFunc(sets, func(set copySet) bool { return len(set.findings) == 1 })
	slices.SortFunc(sets, func(a, b copySet) int { return int(a.findings[0] - b.findings[0]) })
	return sets
}

// sameBodies splits findings of one title by their text. Two bugs can share a bare title, or a few words such as "See above".
func (e *Engine) sameBodies(title string, findings []id) []copySet {
	bodies := make([]string, len(findings))
	parallel.For(len(findings), func(i int) { bodies[i] = tokens.PlainText(e.findings[findings[i]]) })
	byBody := map[string][]id{}
	for i, body := range bodies {
		byBody[body] = append(byBody[body], findings[i])
	}
	var sets []copySet
	for body, copies := range byBody {
		if len(body) >= tuning.MinCopyText && len(title)+len(body) >= tuning.MinCopyTotal {
			sets = append(sets, copySet{copies, sameWords})
		}
	}
	return sets
}

// mergeCopies joins the copies of different campaigns. Where campaigns have several, it joins their first, their second, and so on.
func (e *Engine) mergeCopies(groups *unionFind) []link {
	var links []link
	for _, set := range e.copies {
		var leaders []id
		counts := map[int32]int{}
		for _, at := range set.findings {
			nth := counts[e.campaign[at]]
			counts[e.campaign[at]]++
			if nth == len(leaders) {
				leaders = append(leaders, at)
				continue
			}
			// The reviewer may have corrected the signals of one copy.
			if p := pairOf(leaders[nth], at); signals.SameSite(&e.profiles[p.a], &e.profiles[p.b]) || !e.corrected(p) {
				groups.join(p)
				links = append(links, link{p, set.basis})
			}
		}
	}
	return links
}

func (e *Engine) corrected(p pair) bool { return len(e.corrections[p.a])+len(e.corrections[p.b]) > 0 }

// scanned reports whether a finding is the result of a scanner.
func (e *Engine) scanned(at id) bool { return e.results[at].Place != "" }

// otherOccurrence reports whether two results of scanners are surely about different code, although their texts,
// which come from templates, may be all but equal.
func (e *Engine) otherOccurrence(a, b id) bool {
	if !e.scanned(a) || !e.scanned(b) {
		return false
	}
	return e.campaign[a] == e.campaign[b] || !signals.SameFile(e.results[a].File(), e.results[b].File())
}
