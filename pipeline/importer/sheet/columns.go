package sheet

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"auditdesk/configs"
	"auditdesk/pipeline/importer/severity"
)

//go:embed columns.yaml
var namesFile string

// headerNames is columns.yaml.
type headerNames struct {
	ID, Title, Severity, Revising, Impact, Likelihood, Description []string
	File, Line, Function, Auditor, Reporter, Tracker, Bounty       []string
	Status, Rejecting, Valid, Original, Group                      []string

	revised []string
}

var names = sync.OnceValue(func() headerNames {
	n := configs.MustTable[headerNames](namesFile)
	for _, word := range n.Revising {
		for _, rating := range []string{"severity", "risk", "rating", "priority"} {
			n.revised = append(n.revised, word+" "+rating, rating+" "+word)
		}
	}
	return n
})

// absent is the place of a column that the sheet lacks.
const absent = -1

// columns has the place in a row of each kind of column.
type columns struct {
	id, title, description                int
	severity, revised, impact, likelihood int
	file, line, function                  int
	auditor, original, group              int
	status, rejecting, valid              []int
	bounty                                bool
}

// "Custom field (Severity)" in Jira
var customField = regexp.MustCompile(`(?i)^\s*custom field \((.*)\)\s*$`)

// fold runs a header's words together. A remark in brackets is dropped, unless the whole is a name that we know.
func fold(header string) string {
	if strings.TrimSpace(header) == "#" {
		return "#"
	}
	header = customField.ReplaceAllString(norm.NFKC.String(header), "$1")
	before, _, remark := strings.Cut(header, "(")
	whole := strings.Join(severity.Words(header), " ")
	if remark && !slices.Contains(names().revised, whole) && !slices.Contains(names().Original, whole) {
		whole = strings.Join(severity.Words(before), " ")
	}
	return strings.ReplaceAll(whole, " ", "")
}

// folded is a header's names, each folded.
type folded []string

// all returns the columns with any of the names, the best first.
func (f folded) all(names []string) []int {
	var places []int
	for _, name := range names {
		name = strings.ReplaceAll(name, " ", "")
		for i, have := range f {
			if have == name && !slices.Contains(places, i) {
				places = append(places, i)
			}
		}
	}
	return places
}

func first(places []int) int {
	if len(places) == 0 {
		return absent
	}
	return places[0]
}

// match finds the columns by their names. Of several for the severity it prefers one that is filled in.
func match(t *table) columns {
	f := make(folded, len(t.header))
	for i, name := range t.header {
		f[i] = fold(name)
	}
	n := names()
	best := func(names []string) int { return first(f.all(names)) }
	filled := func(names []string) int {
		places := f.all(names)
		if at := slices.IndexFunc(places, func(column int) bool { return !t.empty(column) }); at >= 0 {
			return places[at]
		}
		return first(places)
	}
	c := columns{
		id: best(n.ID), title: best(n.Title), description: best(n.Description),
		severity: filled(n.Severity), revised: filled(n.revised), impact: best(n.Impact), likelihood: best(n.Likelihood),
		file: best(n.File), line: best(n.Line), function: best(n.Function),
		auditor: best(n.Auditor), original: best(n.Original), group: best(n.Group),
		status: f.all(n.Status), rejecting: f.all(n.Rejecting), valid: f.all(n.Valid),
		bounty: best(n.Bounty) != absent,
	}
	if c.auditor == absent && best(n.Tracker) == absent {
		c.auditor = best(n.Reporter)
	}
	if c.impact != absent && t.prose(c.impact) {
		c.impact = absent
	}
	// An impact alone is the only rating there is.
	if c.severity == absent && c.likelihood == absent {
		c.severity = c.impact
	}
	return c
}

// complete reports whether there are columns enough to make findings of.
func (c columns) complete() bool {
	rated := c.severity != absent || c.revised != absent || c.impact != absent
	return rated && c.titled()
}

// titled reports whether a title can be had, if only from the description's first line.
func (c columns) titled() bool { return c.title != absent || c.description != absent }
