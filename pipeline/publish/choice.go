package publish

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/shared/store"
)

// The kinds of decision. None of them sends anything.
const (
	kindSkip       = "publication"
	KindRepository = "publish-repository"
	KindMode       = "publish-mode"
	KindParent     = "publish-parent"
	KindSubset     = "publish-subset"
)

// The answers of a decision on the subset.
const (
	subsetAll        = "all"
	subsetSeverities = "severities"
	subsetFindings   = "findings"
)

// The answers of a decision on the mode.
const (
	modeSubIssues  = "sub-issues"
	modeParentOnly = "parent-only"
)

// Skip is the decision not to publish.
func Skip() model.Decision {
	return model.Decision{Kind: kindSkip, Asked: "Publish to GitHub?", Answer: "skipped"}
}

// skipped reports whether that decision stands.
func skipped(answers model.Answers) bool {
	d, _ := answers.Latest(kindSkip)
	return d.Answer == Skip().Answer
}

// ToRepository is the decision to publish to a repository.
func ToRepository(name string) model.Decision {
	return model.Decision{Kind: KindRepository, Asked: "Repository to publish to", Answer: name}
}

// WithMode is the decision to publish sub-issues, or the parent alone.
func WithMode(parentOnly bool) model.Decision {
	d := model.Decision{Kind: KindMode, Asked: "What to publish", Answer: modeSubIssues}
	if parentOnly {
		d.Answer = modeParentOnly
	}
	return d
}

// UnderParent is the decision to use an existing issue as the parent, or with 0 not to name one.
func UnderParent(number int) model.Decision {
	return model.Decision{Kind: KindParent, Asked: "Parent issue", Answer: strconv.Itoa(number)}
}

// Everything is the decision to publish all issues, later ones too.
func Everything() model.Decision {
	return model.Decision{Kind: KindSubset, Asked: "Issues to publish", Answer: subsetAll}
}

// OfSeverity is the decision to publish the issues of these severities, later ones too.
func OfSeverity(severities []model.Severity) model.Decision {
	d := Everything()
	d.Answer, d.Fields = subsetSeverities, map[string]string{}
	for _, severity := range severities {
		d.Fields[string(severity)] = "yes"
	}
	return d
}

// Only is the decision to publish these issues. It names their findings, since UIDs change.
func Only(issues []*campaigns.Issue) model.Decision {
	d := Everything()
	d.Answer, d.Fields = subsetFindings, map[string]string{}
	for _, finding := range subjects(issues...) {
		d.Fields[finding.ID] = finding.Hash
	}
	return d
}

// ParseSeverities is OfSeverity for words as typed.
func ParseSeverities(words []string) (model.Decision, error) {
	severities := make([]model.Severity, len(words))
	for i, word := range words {
		severity, ok := model.ParseSeverity(word)
		if !ok {
			return model.Decision{}, &model.Problem{
				Cause:  fmt.Sprintf("%q is not a severity", word),
				Remedy: "Use critical, high, medium, low or informational",
			}
		}
		severities[i] = severity
	}
	return OfSeverity(severities), nil
}

// ParseUIDs is Only for UIDs as typed.
func ParseUIDs(issues []*campaigns.Issue, uids []string) (model.Decision, error) {
	number := func(uid string) string { return strings.TrimLeft(strings.TrimSpace(uid), "Uu0") }
	picked := make([]*campaigns.Issue, len(uids))
	for i, uid := range uids {
		at := slices.IndexFunc(issues, func(issue *campaigns.Issue) bool { return number(issue.UID) == number(uid) })
		if at < 0 {
			return model.Decision{}, &model.Problem{
				Cause:  fmt.Sprintf("the result has no issue %q", uid),
				Remedy: "Take the UIDs from COVERAGE_GRID.md",
			}
		}
		picked[i] = issues[at]
	}
	return Only(picked), nil
}

// Choice is where and what to publish.
type Choice struct {
	// Repository is empty where none has been named.
	Repository string
	Parent     int
	ParentOnly bool
	Chosen     []*campaigns.Issue
	// Subset says in a few words how Chosen was picked.
	Subset string
}

// MoveTo returns the decisions that choose a repository. A parent in another one is forgotten.
func (c Choice) MoveTo(repository string) []model.Decision {
	if c.Parent > 0 && c.Repository != "" && c.Repository != repository {
		return []model.Decision{ToRepository(repository), UnderParent(0)}
	}
	return []model.Decision{ToRepository(repository)}
}

// Chooser weighs the sources of a choice. From weakest to strongest they are: a fallback repository,
// earlier runs' decisions, where the log says that the last publication went, flags, and this run's decisions.
type Chooser struct {
	earlier  map[string]bool
	given    []model.Decision
	fallback string
}

// NewChooser takes the answers as a run finds them, and the decisions that its flags stand for.
func NewChooser(answers model.Answers, given []model.Decision, fallback string) Chooser {
	c := Chooser{earlier: map[string]bool{}, given: given, fallback: fallback}
	for _, d := range answers.All() {
		c.earlier[d.ID] = true
	}
	return c
}

// Choose works out the choice under the answers as they now stand.
func (ch Chooser) Choose(issues []*campaigns.Issue, log *Log, answers model.Answers) (Choice, error) {
	var earlier, newer []model.Decision
	if slices.ContainsFunc(answers.Conflicts(), func(rivals []model.Decision) bool { return rivals[0].Kind == KindSubset }) {
		// Two people held back different issues. That must not come to holding back none.
		earlier = append(earlier, Only(nil))
	}
	for _, d := range answers.All() {
		if ch.earlier[d.ID] {
			earlier = append(earlier, d)
		} else {
			newer = append(newer, d)
		}
	}
	if last := log.Repository(); last != "" {
		earlier = append(earlier, ToRepository(last), UnderParent(0))
	}
	c := Choice{Repository: ch.fallback, Chosen: issues, Subset: "all"}
	for _, d := range slices.Concat(earlier, ch.given, newer) {
		if !c.apply(d, issues) {
			return c, &model.Problem{
				File:   store.LogName,
				Cause:  fmt.Sprintf("the %s decision %q is not understood", d.Kind, d.Answer),
				Remedy: "Mend or delete its line",
			}
		}
	}
	return c, nil
}

func (c *Choice) apply(d model.Decision, issues []*campaigns.Issue) (understood bool) {
	switch d.Kind {
	case KindRepository:
		if c.Repository != "" && c.Repository != d.Answer {
			// The number meant an issue of the other repository.
			c.Parent = 0
		}
		c.Repository = d.Answer
	case KindMode:
		c.ParentOnly = d.Answer == modeParentOnly
		return c.ParentOnly || d.Answer == modeSubIssues
	case KindParent:
		var err error
		c.Parent, err = strconv.Atoi(d.Answer)
		return err == nil && c.Parent >= 0
	case KindSubset:
		return c.pick(d, issues)
	}
	return true
}

func (c *Choice) pick(d model.Decision, issues []*campaigns.Issue) (understood bool) {
	picked := map[*campaigns.Issue]bool{}
	switch d.Answer {
	case subsetAll:
		c.Chosen, c.Subset = issues, "all"
		return true
	case subsetSeverities:
		var severities []model.Severity
		for word := range d.Fields {
			severity, ok := model.ParseSeverity(word)
			if !ok {
				return false
			}
			severities = append(severities, severity)
		}
		var names []string
		for _, severity := range model.Severities() {
			if slices.Contains(severities, severity) {
				names = append(names, string(severity))
			}
		}
		for _, issue := range issues {
			picked[issue] = slices.Contains(severities, issue.Severity)
		}
		c.Subset = cmp.Or(strings.Join(names, ", "), "none")
	case subsetFindings:
		x := indexOf(issues)
		for id, hash := range d.Fields {
			at, _ := x.locate(model.Subject{ID: id, Hash: hash})
			picked[at.issue] = true
		}
		c.Subset = "picked by hand"
	default:
		return false
	}
	c.Chosen = slices.DeleteFunc(slices.Clone(issues), func(issue *campaigns.Issue) bool { return !picked[issue] })
	return true
}
