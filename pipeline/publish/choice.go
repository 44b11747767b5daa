package publish

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaign"
	"auditdesk/pipeline/store"
)

// The kinds of decision. None of them sends anything.
const (
	KindSkip       = "publication"
	KindRepository = "publish-repository"
	KindMode       = "publish-mode"
	KindParent     = "publish-parent"
	KindSubset     = "publish-subset"
)

// Skip is the decision not to publish.
func Skip() model.Decision {
	return model.Decision{Kind: KindSkip, Asked: "Publish to GitHub?", Answer: "skipped"}
}

// Skipped reports whether that decision stands.
func Skipped(answers model.Answers) bool {
	d, _ := answers.Latest(KindSkip)
	return d.Answer == Skip().Answer
}

// ToRepository is the decision to publish to a repository.
func ToRepository(name string) model.Decision {
	return model.Decision{Kind: KindRepository, Asked: "Repository to publish to", Answer: name}
}

// WithMode is the decision to publish sub-issues, or the parent alone.
func WithMode(parentOnly bool) model.Decision {
	d := model.Decision{Kind: KindMode, Asked: "What to publish", Answer: "sub-issues"}
	if parentOnly {
		d.Answer = "parent-only"
	}
	return d
}

// UnderParent is the decision to use an existing issue as the parent, or with 0 not to name one.
func UnderParent(number int) model.Decision {
	return model.Decision{Kind: KindParent, Asked: "Parent issue", Answer: strconv.Itoa(number)}
}

// Everything is the decision to publish all issues, later ones too.
func Everything() model.Decision {
	return model.Decision{Kind: KindSubset, Asked: "Issues to publish", Answer: "all"}
}

// OfSeverity is the decision to publish the issues of these severities, later ones too.
func OfSeverity(severities []model.Severity) model.Decision {
	d := Everything()
	d.Answer, d.Fields = "severities", map[string]string{}
	for _, severity := range severities {
		d.Fields[string(severity)] = "yes"
	}
	return d
}

// Only is the decision to publish these issues. It names their findings, since UIDs change.
func Only(issues []*campaign.Issue) model.Decision {
	d := Everything()
	d.Answer, d.Fields = "findings", map[string]string{}
	for _, finding := range subjects(issues...) {
		d.Fields[finding.ID] = finding.Hash
	}
	return d
}

// Choice is where and what to publish.
type Choice struct {
	// Repository is empty where none has been named.
	Repository string
	Parent     int
	ParentOnly bool
	Chosen     []*campaign.Issue
	// Subset says in a few words how Chosen was picked.
	Subset string
}

// Choose reads a choice from decisions, of which the last of each kind counts.
func Choose(issues []*campaign.Issue, log *Log, decisions []model.Decision) (Choice, error) {
	c := Choice{Repository: log.Repository(), Chosen: issues, Subset: "all"}
	last := map[string]model.Decision{}
	for _, d := range decisions {
		last[d.Kind] = d
	}
	for _, kind := range slices.Sorted(maps.Keys(last)) {
		if d := last[kind]; !c.apply(d, issues) {
			return c, &model.Problem{
				File:   store.LogName,
				Cause:  fmt.Sprintf("the %s decision %q is not understood", kind, d.Answer),
				Remedy: "Mend or delete its line",
			}
		}
	}
	return c, nil
}

func (c *Choice) apply(d model.Decision, issues []*campaign.Issue) (understood bool) {
	switch d.Kind {
	case KindRepository:
		c.Repository = d.Answer
	case KindMode:
		c.ParentOnly = d.Answer == WithMode(true).Answer
		return d.Answer == WithMode(c.ParentOnly).Answer
	case KindParent:
		var err error
		c.Parent, err = strconv.Atoi(d.Answer)
		return err == nil && c.Parent >= 0
	case KindSubset:
		return c.pick(d, issues)
	}
	return true
}

func (c *Choice) pick(d model.Decision, issues []*campaign.Issue) (understood bool) {
	picked := map[*campaign.Issue]bool{}
	switch d.Answer {
	case "all":
		return true
	case "severities":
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
		c.Subset = strings.Join(names, ", ")
	case "findings":
		x := indexOf(issues)
		for id, hash := range d.Fields {
			at, _ := x.locate(model.Subject{ID: id, Hash: hash})
			picked[at.issue] = true
		}
		c.Subset = "picked by hand"
	default:
		return false
	}
	c.Chosen = slices.DeleteFunc(slices.Clone(issues), func(issue *campaign.Issue) bool { return !picked[issue] })
	return true
}
