package assemble

import (
	"fmt"

	"auditdesk/model/zeroize"
)

// supersede parts the findings that stand from those replaced. Wherever it is not plain that another
// finding stands in its place, a finding is kept: a wrong drop hides a bug.
func supersede(a *zeroize.Audit) (standing []zeroize.Collected, replaced []zeroize.Superseded) {
	known := make(map[string]bool, len(a.Findings))
	for _, f := range a.Findings {
		known[f.ID] = true
	}
	links := map[string]zeroize.Supersession{}
	for _, s := range a.Supersessions {
		_, linked := links[s.SupersededID]
		switch {
		case linked:
		case !known[s.SupersededID]:
			warn(a, "%s is said to be superseded by %s, but there is no such finding", s.SupersededID, s.SupersededBy)
		case !known[s.SupersededBy]:
			warn(a, "%s is kept: %s, which is said to supersede it, is missing", s.SupersededID, s.SupersededBy)
		case known[s.SupersededID+"#2"]:
			warn(a, "%s is kept: more than one finding has that id, so it is not clear which %s supersedes", s.SupersededID, s.SupersededBy)
		default:
			links[s.SupersededID] = s
		}
	}
	heirs := map[string]string{}
	for _, f := range a.Findings {
		follow(f.ID, links, heirs)
		link, linked := links[f.ID]
		if heirs[f.ID] != f.ID {
			raw := f.Raw
			raw.File = inside(raw.File, a.Repo, a.Dir)
			replaced = append(replaced, zeroize.Superseded{Finding: raw, By: heirs[f.ID], Reason: link.Reason})
			continue
		}
		if linked {
			warn(a, "%s is kept: its supersession by %s is part of a cycle", f.ID, link.SupersededBy)
		}
		standing = append(standing, f)
	}
	return standing, replaced
}

// follow records which finding stands for each on the chain from id. One on a cycle stands for itself.
func follow(id string, links map[string]zeroize.Supersession, heirs map[string]string) {
	var chain []string
	places := map[string]int{}
	for heirs[id] == "" {
		if start, again := places[id]; again {
			for _, member := range chain[start:] {
				heirs[member] = member
			}
			chain = chain[:start]
			break
		}
		link, linked := links[id]
		if !linked {
			heirs[id] = id
			break
		}
		places[id] = len(chain)
		chain = append(chain, id)
		id = link.SupersededBy
	}
	for _, member := range chain {
		heirs[member] = heirs[id]
	}
}

func warn(a *zeroize.Audit, format string, args ...any) {
	a.Warnings = append(a.Warnings, fmt.Sprintf(format, args...))
}
