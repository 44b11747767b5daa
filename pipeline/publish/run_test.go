package publish

import (
	"errors"
	"path/filepath"
	"testing"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/publish"
	campaignspipeline "auditdesk/pipeline/campaigns"
	"auditdesk/pipeline/campaigns/campaigntest"
	"auditdesk/pipeline/publish/github/githubtest"
	"auditdesk/pipeline/shared/session"
	"auditdesk/pipeline/shared/session/sessiontest"
)

// titles stands in for the reports.
func titles(result *campaigns.Result, _ campaigns.Grouping) ([]model.File, error) {
	var list []byte
	for _, issue := range result.Issues {
		list = append(list, issue.Title+"\n"...)
	}
	return []model.File{{Path: campaigns.IssuesFile, Data: list}}, nil
}

// aggregated returns a folder with the reports on two campaigns of one finding each.
func aggregated(t *testing.T) string {
	dir := campaigntest.Dir(t)
	campaigntest.Campaign(t, filepath.Join(dir, "audit_review", "a"), "Anyone can drain the vault")
	campaigntest.Campaign(t, filepath.Join(dir, "audit_review", "b"), "Signature can be replayed")
	mode := session.Mode{Yes: true}
	options := campaignspipeline.Options{Dir: dir, Config: configs.Default(), Mode: mode, Render: titles}
	run := sessiontest.Start(t, campaignspipeline.New(options), mode)
	run.WalkThrough()
	run.Write()
	return dir
}

func TestNothingIsSentWithoutConsent(t *testing.T) {
	send, both := Consent{Send: true}, Consent{Send: true, Disclose: true}
	for name, c := range map[string]struct {
		public, interactive, replanned bool
		flags, agreed                  Consent
		sent                           bool
	}{
		"no flag":                       {},
		"confirmed":                     {flags: send, sent: true},
		"public, only confirmed":        {public: true, flags: send},
		"public, only allowed":          {public: true, flags: Consent{Disclose: true}},
		"public, disclosed":             {public: true, flags: both, sent: true},
		"flags do not speak for a user": {interactive: true, flags: both},
		"agreed":                        {interactive: true, agreed: send, sent: true},
		"agreed to an earlier plan":     {interactive: true, agreed: both, replanned: true},
	} {
		t.Run(name, func(t *testing.T) {
			server := githubtest.Start(t)
			server.Public = c.public
			mode := session.Mode{Interactive: c.interactive}
			workflow := New(Options{
				Path:       aggregated(t),
				Given:      []model.Decision{ToRepository(githubtest.Repo)},
				Unattended: c.flags,
				Mode:       mode,
				Clock:      server,
				Reports:    titles,
				Compose:    func(source publish.Source) publish.Composer { return composer(source.Listed) },
			})
			run := sessiontest.Start(t, workflow, mode)
			run.WalkThrough()
			workflow.Agree(c.agreed)
			if c.replanned {
				run.WalkThrough()
			}
			_, err := run.Deliver(t.Context(), run.Progress)
			_, refused := errors.AsType[*session.ConsentError](err)
			// The parent, and an issue for each finding.
			if c.sent && (err != nil || len(server.Issues) != 3) || !c.sent && (!refused || len(server.Issues) != 0) {
				t.Errorf("%d issues were made: %v", len(server.Issues), err)
			}
		})
	}
}
