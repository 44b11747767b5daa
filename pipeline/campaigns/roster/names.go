package roster

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/pipeline/campaigns/discovery"
)

// locationMark divides a campaign's name from the location that tells it from its namesakes.
const locationMark = "@"

// distinctNames returns each entry's folder name, with its location added where several share one.
func distinctNames(entries []*Entry) []string {
	namesakes, used := map[string][]*Entry{}, map[string]bool{}
	for _, e := range entries {
		namesakes[e.folder] = append(namesakes[e.folder], e)
		used[e.folder] = true
	}
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.folder
		if len(namesakes[e.folder]) == 1 {
			continue
		}
		// A slash would blur campaign/id.
		located := e.folder + locationMark + strings.ReplaceAll(cmp.Or(e.Branch, location(e, namesakes[e.folder])), "/", "-")
		names[i] = located
		for n := 2; used[names[i]]; n++ {
			names[i] = fmt.Sprintf("%s-%d", located, n)
		}
		used[names[i]] = true
	}
	return names
}

// location is the path from where the namesakes part ways, which is the same wherever the tree lies.
func location(e *Entry, namesakes []*Entry) string {
	parts := func(e *Entry) []string { return strings.Split(filepath.ToSlash(filepath.Dir(e.Dir)), "/") }
	own := parts(e)
	common := len(own)
	for _, other := range namesakes {
		if other.Branch != "" {
			continue
		}
		theirs, same := parts(other), 0
		for same < min(common, len(theirs)) && own[same] == theirs[same] {
			same++
		}
		common = same
	}
	own = slices.DeleteFunc(own[common:], func(part string) bool { return part == discovery.ReviewFolder })
	return cmp.Or(strings.Join(own, "/"), "here")
}

// Renamed returns the answers with findings under their present names. When a namesake joins
// or leaves the list, a campaign's name changes, and its earlier answers have to stand.
func (r *Roster) Renamed(answers model.Answers) model.Answers {
	located := func(s model.Subject) bool { return strings.Contains(s.ID, locationMark) }
	locatedNow := slices.ContainsFunc(r.Entries, func(e *Entry) bool { return e.Name != e.folder })
	inDecision := func(d model.Decision) bool { return slices.ContainsFunc(d.Subjects, located) }
	if !locatedNow && !slices.ContainsFunc(answers.All(), inDecision) {
		return answers
	}
	present, heirs := map[string]bool{}, map[model.Subject][]string{}
	for _, f := range r.findings {
		present[f.Key()] = true
		plain := unlocated(f.Subject())
		heirs[plain] = append(heirs[plain], f.Key())
	}
	var lines []model.Decision
	latest := map[string]string{}
	for _, d := range answers.All() {
		d.Subjects = slices.Clone(d.Subjects)
		for i, subject := range d.Subjects {
			if heir := heirs[unlocated(subject)]; len(heir) == 1 && !present[subject.ID] {
				d.Subjects[i].ID = heir[0]
			}
		}
		d.Replaces = []string{latest[d.Key()]}
		latest[d.Key()] = d.ID
		lines = append(lines, d)
	}
	return model.Fold(slices.Concat(lines, slices.Concat(answers.Conflicts()...))...)
}

func unlocated(s model.Subject) model.Subject {
	name, id, _ := strings.Cut(s.ID, "/")
	name, _, _ = strings.Cut(name, locationMark)
	return model.Subject{ID: name + "/" + id, Hash: s.Hash}
}
