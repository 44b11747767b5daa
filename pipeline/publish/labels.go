package publish

import (
	"context"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/pipeline/publish/github"
)

var findingLabel = github.Label{Name: "audit-finding", Color: "5319e7", Description: "Found in a security audit"}

func severityLabel(severity model.Severity) github.Label {
	colors := []string{"b60205", "d93f0b", "fbca04", "0e8a16", "c5def5"}
	return github.Label{Name: "severity: " + strings.ToLower(string(severity)), Color: colors[severity.Rank()]}
}

func labelsFor(severity model.Severity) []string {
	if severity == "" {
		return nil
	}
	return []string{findingLabel.Name, severityLabel(severity).Name}
}

// relabel returns all of an issue's labels if they have to change: when our severity has, or ours were never set.
// Otherwise they are the triagers' to change.
func relabel(o *post, severity model.Severity) []string {
	var others []string
	for _, label := range o.issue.Labels {
		ours := slices.ContainsFunc(model.Severities(), func(s model.Severity) bool { return strings.EqualFold(label.Name, severityLabel(s).Name) })
		if !ours && !strings.EqualFold(label.Name, findingLabel.Name) {
			others = append(others, label.Name)
		}
	}
	lost := o.issue.Labels != nil && len(others) == len(o.issue.Labels)
	if severity == "" || severity == o.Severity && !lost {
		return nil
	}
	return append(others, labelsFor(severity)...)
}

// planLabels creates the missing labels of the issues that will be written.
func (p *Plan) planLabels(ctx context.Context) error {
	have, err := p.site.client.Labels(ctx)
	if err != nil {
		return err
	}
	candidates := []github.Label{findingLabel}
	for _, severity := range model.Severities() {
		candidates = append(candidates, severityLabel(severity))
	}
	for _, label := range candidates {
		needed := slices.ContainsFunc(p.Items, func(item Item) bool {
			return (item.Action == Create || item.Action == Update) && slices.Contains(item.Labels, label.Name)
		})
		if !needed || github.HasLabel(have, label.Name) {
			continue
		}
		p.Labels = append(p.Labels, label.Name)
		p.steps = append(p.steps, step{"Creating the label " + label.Name, func(ctx context.Context) error {
			if err := p.site.client.CreateLabel(ctx, label); err != nil {
				return err
			}
			return p.site.record(labelled, record{Label: label.Name})
		}})
	}
	return nil
}
