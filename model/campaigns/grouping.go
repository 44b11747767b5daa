package campaigns

import "math"

// The answers to a pair question.
const (
	Merge    = "merge"
	Related  = "related"
	Distinct = "distinct"
)

// Grouping is the findings sorted into unique issues. Its text is plain and not yet escaped.
type Grouping struct {
	// Groups holds every finding exactly once, lone findings too, ordered by first finding.
	Groups []Group
	// Answered holds the pairs with a standing answer, ordered by key.
	Answered []Pair
	// Related holds the pairs answered related whose findings are in different groups.
	Related []Pair
	// Open holds the required questions that have no answer, best first.
	Open []Pair
	// Suggestions counts the optional questions left unanswered, whose findings stay apart.
	Suggestions int
	// Left estimates how many merges the open questions, required or not, still hold.
	Left float64
	// Places gives each finding's affected code, by Finding.Key.
	Places map[string]Place
}

// ProbablyLeft is the number of duplicates that are probably still counted as issues of their own.
func (g Grouping) ProbablyLeft() int { return int(math.Round(g.Left)) }

// Group is the findings that report one issue.
type Group struct {
	// Findings are ordered by campaign, then id.
	Findings []*Finding
	// Links are the merges that hold the group together, one fewer than its findings.
	Links []Pair
	// Rationale says in one line why the findings are together. It is empty for a lone finding.
	Rationale string
}

// Automatic counts the links that no person has answered.
func (g Group) Automatic() int {
	count := 0
	for _, link := range g.Links {
		if link.Answer == "" {
			count++
		}
	}
	return count
}

// Pair is two findings and what is known of them.
type Pair struct {
	A, B  *Finding
	Score int
	// Answer is Merge, Related or Distinct; it is empty for an open pair and for an automatic merge.
	Answer string
	// Note is the reviewer's own, and By their name, if the log has it.
	Note, By string
	// Rationale is the evidence in one line, without the note.
	Rationale string
}

// Place is the code that a finding is about. What is unknown is empty.
type Place struct {
	File, Function string
}
