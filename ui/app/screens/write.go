package screens

import (
	"context"
	"strings"

	"auditdesk/model"
	"auditdesk/model/wording"
	"auditdesk/pipeline/shared/session"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

func openReason(open int) string {
	return wording.Count(open, "required question is", "required questions are") + " open; esc goes back, or start with --allow-open"
}

func (p *previewScreen) writeKey() binding {
	help, do := "write the files", p.askToWrite
	if p.nav.run.Send != nil {
		help, do = p.nav.verb()+", after a confirmation", p.askToSend
	}
	open := len(p.nav.run.Blocking())
	return bind("w", p.nav.verb(), help, do).always().unless(p.nav.env.DryRun, "this is a dry run").unless(open > 0, openReason(open))
}

func (p *previewScreen) askToWrite() error {
	edited := session.Edited(p.changes)
	if len(edited) == 0 || p.nav.env.Overwrite {
		return p.write()
	}
	var question strings.Builder
	question.WriteString("These files hold text that auditdesk did not write. Replacing them loses it; the diff view shows what.\n\n")
	for _, path := range edited {
		question.WriteString("- " + escape.Code(path) + "\n")
	}
	p.nav.confirm("Replace "+wording.Count(len(edited), "edited file")+"?", question.String(), p.write)
	return nil
}

func (p *previewScreen) write() error {
	err := p.nav.work("Writing", func(ctx context.Context, _ func(model.Progress)) error {
		return p.nav.run.WritePreviewed(ctx, p.changes)
	})
	if err != nil {
		// The inputs or the disk may no longer be as the preview showed them.
		p.nav.resume()
		return err
	}
	return p.nav.finish(p.changes)
}

func (p *previewScreen) askToSend() error {
	p.nav.push(p.sendForm(*p.nav.run.Send.Confirm()))
	return nil
}

// sendForm sends once its form, and any that the form leads to, has been accepted.
func (p *previewScreen) sendForm(source flow.Form) *form {
	source.Verb = p.nav.verb()
	return p.nav.newForm(source, func(values []string) error {
		outcome, err := source.Submit(values)
		if err != nil {
			return err
		}
		if outcome.Form == nil {
			return p.send()
		}
		p.nav.pop()
		p.nav.push(p.sendForm(*outcome.Form))
		return nil
	})
}

func (p *previewScreen) send() error {
	var changes []model.Change
	p.nav.beat = atWriting
	err := p.nav.work("Sending", func(ctx context.Context, report func(model.Progress)) (err error) {
		changes, err = p.nav.run.Deliver(ctx, report)
		return err
	})
	if err != nil {
		p.nav.fail("Sending", err, p.nav.preview)
		return nil
	}
	return p.nav.finish(changes)
}
