package publish

import (
	"context"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/publish/github"
)

var findingLabel = github.Label{Name: "audit-finding", Color: "5319e7", Description: "Found in a security audit"}

func severityLabel(severity model.Severity) github.Label {
	colors := []string{"b60205", "d93f0b", "fbca04", "0e8a16", "c5def5"}
	return github.Label{Name: "severity: " + strings.ToLower(string(severity)), Color: colors[severity.Rank()]}
}

var statusLabels = map[campaigns.Status]github.Label{
	campaigns.Fixed:    {Name: "status: fixed", Color: "0e8a16", Description: "The audited team has fixed it"},
	campaigns.Accepted: {Name: "status: accepted", Color: "bfd4f2", Description: "The audited team accepts the risk"},
}

// rating is what an issue's labels say.
type rating struct {
	Severity model.Severity `json:"severity,omitempty"`
	// Status is empty for an open issue.
	Status campaigns.Status `json:"status,omitempty"`
}

func ratingOf(issue *campaigns.Issue) rating {
	if issue.Status == campaigns.Open {
		return rating{Severity: issue.Severity}
	}
	return rating{Severity: issue.Severity, Status: issue.Status}
}

func (r rating) labels() []github.Label {
	if r.Severity == "" {
		return nil
	}
	labels := []github.Label{findingLabel, severityLabel(r.Severity)}
	if label, ok := statusLabels[r.Status]; ok {
		labels = append(labels, label)
	}
	return labels
}

// ourLabels are all that we may set, in the order in which they are created.
func ourLabels() []github.Label {
	labels := []github.Label{findingLabel}
	for _, severity := range model.Severities() {
		labels = append(labels, severityLabel(severity))
	}
	return append(labels, statusLabels[campaigns.Fixed], statusLabels[campaigns.Accepted])
}

func labelNames(labels []github.Label) (names []string) {
	for _, label := range labels {
		names = append(names, label.Name)
	}
	return names
}

// relabel returns all of an issue's labels if they have to change: when our rating has, or ours were never set.
// Otherwise they are the triagers' to change.
func relabel(o *post, now rating) []string {
	ours := ourLabels()
	others := slices.DeleteFunc(labelNames(o.issue.Labels), func(name string) bool { return github.HasLabel(ours, name) })
	lost := o.issue.Labels != nil && len(others) == len(o.issue.Labels)
	upToDate := now == o.rating && !lost
	if now.Severity == "" || upToDate {
		return nil
	}
	return append(others, labelNames(now.labels())...)
}

// planLabels creates the missing labels of the issues that will be written.
func (p *Plan) planLabels(ctx context.Context) error {
	have, err := p.site.client.Labels(ctx)
	if err != nil {
		return err
	}
	for _, label := range ourLabels() {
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
