package campaigns_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/campaigns"
	pipeline "auditdesk/pipeline/campaigns"
	"auditdesk/pipeline/campaigns/campaigntest"
	"auditdesk/pipeline/shared/session"
	"auditdesk/pipeline/shared/session/sessiontest"
)

// shares renders one line for each auditor.
func shares(result *campaigns.Result, _ campaigns.Grouping) ([]model.File, error) {
	var lines []byte
	for _, auditor := range result.Auditors {
		lines = fmt.Appendf(lines, "%s %s\n", auditor.Name, auditor.Share)
	}
	return []model.File{{Path: "shares.txt", Data: lines}}, nil
}

func twoCampaigns(t *testing.T) string {
	dir := campaigntest.Dir(t)
	campaigntest.Campaign(
		t,
		filepath.Join(dir, "audit_review", "a"),
		"Anyone can drain the vault",
		"Oracle price is stale",
		"Fee rounds to zero",
	)
	campaigntest.Campaign(t, filepath.Join(dir, "audit_review", "b"), "Signature can be replayed")
	return dir
}

func newRun(dir string, mode session.Mode) *pipeline.Run {
	return pipeline.New(pipeline.Options{Dir: dir, Config: configs.Default(), Mode: mode, Render: shares})
}

func wantShares(t *testing.T, dir, want string) {
	t.Helper()
	got, err := os.ReadFile(filepath.Join(dir, "audit_review", "cross-audit", "shares.txt"))
	if string(got) != want {
		t.Errorf("the shares are %q (%v), want %q", got, err, want)
	}
}

func TestARunFromCampaignsToShares(t *testing.T) {
	dir := twoCampaigns(t)
	run := sessiontest.Start(t, newRun(dir, session.Mode{}), session.Mode{})
	run.WalkThrough()
	if open := run.Blocking(); len(open) != 1 || open[0].Kind != "campaigns" {
		t.Fatalf("only the list should wait for an answer: %+v", open)
	}
	run.AnswerNext(pipeline.StepList, pipeline.Complete)
	run.Write()
	// Three solo findings against one, all High.
	wantShares(t, dir, "a $75,000.00\nb $25,000.00\n")
}

func TestAMergeMovesThePotAsForetold(t *testing.T) {
	dir := twoCampaigns(t)
	mode := session.Mode{Yes: true}
	workflow := newRun(dir, mode)
	run := sessiontest.Start(t, workflow, mode)
	run.WalkThrough()
	findings := workflow.Duplicates.Findings()
	a, b := findings[0], findings[3]
	// A shared High earns each finder 0.45 of a solo one: a has 2.45 of 2.9.
	q := workflow.Duplicates.Question(a, b)
	effect, _ := workflow.Duplicates.EffectOf(q, campaigns.Merge)
	if moves := effect.Moves; len(moves) != 2 || moves[0].Change() != 9_482_76 || moves[1].Change() != -9_482_76 {
		t.Errorf("the moves are %+v", moves)
	}
	if err := run.Answer(t.Context(), run.Steps[1], q, session.Reply{Answer: campaigns.Merge}); err != nil {
		t.Fatal(err)
	}
	run.Write()
	wantShares(t, dir, "a $84,482.76\nb $15,517.24\n")
}

func TestAFaultStopsAScriptAndWarnsAPerson(t *testing.T) {
	dir := twoCampaigns(t)
	campaigntest.Write(t, dir, map[string]string{"audit_review/b/findings/H-01/RESULT": "H-01|Confirmed|Huge|Huge|5|High|High|Replay\n"})
	run, err := sessiontest.TryStart(t, newRun(dir, session.Mode{}), session.Mode{})
	if err == nil || !strings.Contains(err.Error(), "Huge") {
		t.Errorf("without a person: %v", err)
	}
	run.Close()
	mode := session.Mode{Interactive: true, AllowOpen: true}
	run = sessiontest.Start(t, newRun(dir, mode), mode)
	if _, err := run.Save(t.Context()); err == nil {
		t.Error("reports were written over a fault")
	}
}
