package assemble

import (
	"cmp"
	"slices"

	"auditdesk/model/zeroize"
)

// groups joins the findings that share a function or an object. Both the groups and their members come worst first.
func groups(findings []zeroize.Finding) []zeroize.Group {
	findings = slices.SortedStableFunc(slices.Values(findings), zeroize.WorstFirst)
	// Each finding points to a worse one of its group, or to itself.
	leads := make([]int, len(findings))
	leader := func(i int) int {
		for leads[i] != i {
			leads[i] = leads[leads[i]]
			i = leads[i]
		}
		return i
	}
	first := map[string]int{}
	for i, f := range findings {
		leads[i] = i
		for _, topic := range topics(f) {
			j, seen := first[topic]
			if !seen {
				first[topic] = i
				continue
			}
			a, b := leader(i), leader(j)
			leads[max(a, b)] = min(a, b)
		}
	}
	var all []zeroize.Group
	places := map[int]int{}
	for i, f := range findings {
		if leader(i) == i {
			places[i] = len(all)
			all = append(all, zeroize.Group{Name: cmp.Or(f.Function, f.Object.Name), File: f.Location.File})
		}
		group := &all[places[leader(i)]]
		group.IDs = append(group.IDs, f.ID)
	}
	return all
}

// topics names what a finding is about. Without a function, objects of one name in a file may be different ones.
func topics(f zeroize.Finding) []string {
	all := slices.Clone(f.RelatedObjects)
	if f.Function != "" {
		all = append(all, f.Location.File+"\x00"+cmp.Or(f.LinkageName, f.Function))
	}
	return all
}
