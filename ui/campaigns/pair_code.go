package campaigns

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	pipeline "auditdesk/pipeline/campaigns"
	"auditdesk/ui/app/flow"
)

const codeHelp = "show the lines of code that are named, at the audited commit"

// showCode opens the audited lines that some findings name: the first place of each, then the second, and so on.
func showCode(engine *pipeline.Duplicates, findings ...*campaigns.Finding) flow.Outcome {
	var card flow.Card
	read := func(ctx context.Context, _ func(model.Progress)) error {
		var failure error
		var rounds [pipeline.MaxExcerpts][]flow.Pane
		for _, f := range findings {
			excerpts, err := engine.Excerpts(ctx, f)
			failure = cmp.Or(failure, err)
			for i, excerpt := range excerpts {
				rounds[i] = append(rounds[i], excerptPane(f, excerpt))
			}
		}
		card.Panes = slices.Concat(rounds[:]...)
		if len(card.Panes) == 0 || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), failure)
		}
		if failure != nil {
			card.Facts = []flow.Fact{{Text: failure.Error(), Tone: flow.Quiet}}
		}
		return nil
	}
	return flow.Outcome{Read: read, Then: func() (flow.Outcome, error) { return flow.Outcome{Show: &card}, nil }}
}

func excerptPane(f *campaigns.Finding, code pipeline.Excerpt) flow.Pane {
	title := code.Place + " at " + cmp.Or(code.Commit, "HEAD (commit unknown)") + " · " + f.Key()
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
