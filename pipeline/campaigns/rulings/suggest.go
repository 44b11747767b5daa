package rulings

import (
	"regexp"
	"strings"

	"auditdesk/model/campaigns"
	"auditdesk/model/wording/markup"
)

// Suggestion is the status that a report itself gives a finding. It counts only once a person has ruled so.
type Suggestion struct {
	campaigns.Fix
	Finding *campaigns.Finding
	// Words is the line that says it.
	Words string
}

var (
	// Such as "Fixed in 4f2a9c1", "**Team:** Resolved by PR #8" or "This issue has been fixed in commit …".
	// It has to open a sentence: "the amount is fixed in this method" and "not fixed in 2.1" say no such thing.
	fixedIn = regexp.MustCompile(`(?i)(?:^|[.:!]\W*\s)[\W_]*` +
		`(?:(?:this|it|the)(?: issue| finding| bug)? (?:is|was|has been) (?:now )?)?` +
		`(?:fixed|resolved|remediated)[*_]* (?:in|by|at|with|via)\b`)
	// Such as "**Status:** Fixed" or "Resolution: Acknowledged".
	statusLine = regexp.MustCompile(`(?i)^[\W_]*(?:status|resolution)[\W_]+(?:(fixed|resolved)|acknowledged|risk accepted|won.?t fix)\b`)
	// Such as "### Mitigation" or "**Recommendation:**".
	adviceHeading = regexp.MustCompile(`(?i)^[#*]+\s*(?:recommend|mitigation)`)
	// Such as the end of "…/commit/4f2a9c1", but not of "#diff-4f2a9c1".
	commitHash = regexp.MustCompile(`(?:^|[^\w#-])([0-9a-f]{7,40})\b`)
)

// Suggest returns what a finding's text says of its fix, if it says anything.
func Suggest(f *campaigns.Finding) (Suggestion, bool) {
	found, fence := Suggestion{Finding: f}, ""
	for line := range strings.SplitSeq(f.Text, "\n") {
		line = strings.TrimSpace(line)
		switch {
		case fence != "" && markup.Closes(line, fence):
			fence = ""
		case fence != "":
		case markup.Fence(line) != "":
			fence = markup.Fence(line)
		case found.vague() && adviceHeading.MatchString(line):
			// A finding that goes on to recommend a fix was telling of an earlier one, which failed.
			found = Suggestion{Finding: f}
		case found.FixCommit == "" && mayTell(line):
			found.read(line)
		}
	}
	return found, found.Status != ""
}

// vague reports whether the words are a sentence that names no commit, version or pull request.
func (s *Suggestion) vague() bool {
	return s.Words != "" && !strings.ContainsAny(s.Words, "0123456789") && !statusLine.MatchString(s.Words)
}

// mayTell spares most lines the patterns.
func mayTell(line string) bool {
	for _, part := range []string{"ixed", "IXED", "esol", "ESOL", "emediated", "tatus", "TATUS"} {
		if strings.Contains(line, part) {
			return true
		}
	}
	return false
}

func (s *Suggestion) read(line string) {
	stated := statusLine.FindStringSubmatch(line)
	switch {
	case stated != nil && stated[1] == "":
		s.Status, s.Words = campaigns.Accepted, line
	case stated != nil, fixedIn.MatchString(line):
		s.Status, s.Words = campaigns.Fixed, line
		if m := commitHash.FindStringSubmatch(line); m != nil && strings.ContainsAny(m[1], "0123456789") {
			s.FixCommit = m[1]
		}
	}
}
