package campaigns

import (
	"cmp"
	"context"
	"errors"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	pipeline "auditdesk/pipeline/campaigns"
	"auditdesk/ui/app/flow"
)

// showCode opens the audited lines that two findings name, one of each side by side.
func (p *pairs) showCode(a, b *campaigns.Finding) flow.Outcome {
	var card flow.Card
	read := func(ctx context.Context, _ func(model.Progress)) error {
		ofA, errA := p.engine.Excerpts(ctx, a)
		ofB, errB := p.engine.Excerpts(ctx, b)
		for i := range max(len(ofA), len(ofB)) {
			if i < len(ofA) {
				card.Panes = append(card.Panes, excerptPane(a, ofA[i]))
			}
			if i < len(ofB) {
				card.Panes = append(card.Panes, excerptPane(b, ofB[i]))
			}
		}
		failure := cmp.Or(ctx.Err(), errA, errB)
		if card.Panes == nil || ctx.Err() != nil {
			return failure
		}
		if failure != nil {
			card.Facts = []flow.Fact{{Text: failure.Error(), Tone: flow.Quiet}}
		}
		return nil
	}
	return flow.Outcome{Read: read, Then: func() (flow.Outcome, error) { return flow.Outcome{Show: &card}, nil }}
}

func excerptPane(f *campaigns.Finding, code pipeline.Excerpt) flow.Pane {
	title := f.Key() + " · " + code.Place + " at " + cmp.Or(code.Commit, "HEAD (audited commit unknown)")
	return flow.Pane{Title: title, Text: code.Text, Language: code.Path, FirstLine: code.FirstLine, Line: code.Line}
}

func showPoCs(findings ...*campaigns.Finding) (flow.Outcome, error) {
	var card flow.Card
	for _, f := range findings {
		if f.PoC == nil {
			card.Facts = append(card.Facts, flow.Fact{Text: f.Key() + " has no PoC file.", Tone: flow.Quiet})
			continue
		}
		title := f.Key() + " · " + f.PoC.Name
		card.Panes = append(card.Panes, flow.Pane{Title: title, Text: f.PoC.Text, Language: f.PoC.Name, FirstLine: 1})
	}
	if card.Panes == nil {
		return flow.Outcome{}, errors.New("neither finding has a PoC file")
	}
	return flow.Outcome{Show: &card}, nil
}
