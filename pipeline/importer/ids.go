package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"auditdesk/model/importer"
)

var number = regexp.MustCompile(`^\d+$`)

// idGiver hands out ids that differ in more than letter case.
type idGiver struct {
	// inReport counts the report's own ids, which are kept free for the findings that have them.
	inReport map[string]int
	given    map[string]bool
	// tried counts the numbers that each series has used up.
	tried map[string]int
}

// next returns the first id of a series that is free. The format takes the stem and a number.
func (g idGiver) next(format, stem string, first int) string {
	for {
		id := fmt.Sprintf(format, stem, first+g.tried[format+stem])
		g.tried[format+stem]++
		if key := strings.ToLower(id); !g.given[key] && g.inReport[key] == 0 {
			return id
		}
	}
}

// assignIDs keeps the report's own ids where it can. Findings without one, or numbered anew in each
// section, go by the letter of their severity.
func assignIDs(findings []*importer.Finding) {
	g := idGiver{inReport: map[string]int{}, given: map[string]bool{}, tried: map[string]int{}}
	restarts := false
	for _, f := range findings {
		f.ID = folderName(f.ID)
		g.inReport[strings.ToLower(f.ID)]++
		restarts = restarts || number.MatchString(f.ID) && g.inReport[f.ID] > 1
	}
	for _, f := range findings {
		letter := string(cmp.Or(f.Severity, "F"))[:1]
		if restarts && number.MatchString(f.ID) {
			f.ID = letter + "-" + f.ID
			if g.inReport[strings.ToLower(f.ID)] > 0 {
				f.ID = g.next("%s-%d", f.ID, 2)
			}
		}
		switch {
		case f.ID == "":
			f.ID = g.next("%s-%02d", letter, 1)
		case g.given[strings.ToLower(f.ID)]:
			f.ID = g.next("%s-%d", f.ID, 2)
		}
		g.given[strings.ToLower(f.ID)] = true
	}
}
