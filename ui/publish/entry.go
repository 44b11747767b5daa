// Package publish is the workflow that sends written campaign reports to GitHub as issues.
package publish

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	pipeline "auditdesk/pipeline/publish"
	"auditdesk/ui/app/flow"
)

// Entry is the workflow's command and its row on the home screen. It has no demo, which could only pretend.
func Entry() flow.Entry { return entry(nil) }

func entry(clock pipeline.Clock) flow.Entry {
	base := pipeline.Options{Clock: clock}
	return flow.Entry{
		Name:    "publish",
		Command: func(env *flow.Env) *cobra.Command { return command(env, base) },
		Offer:   func(env *flow.Env, dir string) flow.Offer { return offer(env, dir, base) },
	}
}

// Published tells the campaigns' reports what has become of their issues.
var Published = pipeline.Published

func command(env *flow.Env, o pipeline.Options) *cobra.Command {
	var choices choiceFlags
	var bodies bool
	cmd := &cobra.Command{
		Use:   "publish [CROSS_AUDIT]",
		Short: "Publish written campaign reports as GitHub issues",
		Long: "Sends the unique issues in a cross-audit folder to GitHub, under a parent issue. You see every issue first.\n" +
			"Running it again resumes or updates, and creates nothing twice. The token is gh's, or GH_TOKEN.",
		Example: "  auditdesk publish\n" +
			"  auditdesk publish audit_review/cross-audit --repo acme/vault --dry-run\n" +
			"  auditdesk publish --repo acme/vault --severity critical,high --batch --confirm",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			o.Path = "."
			if len(args) > 0 {
				o.Path = args[0]
			}
			if o.Given, err = choices.decisions(cmd.Flags().Changed, o.UIDs); err != nil {
				return &flow.Exit{Status: flow.StatusUsage, Message: err.Error()}
			}
			return env.Run(cmd.Context(), newWorkflow(env, o, bodies))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&choices.repo, "repo", "", "publish to `[HOST/]OWNER/NAME` (default: where this folder last went)")
	flags.Var((*flow.Whole)(&choices.parent), "parent", "use the existing issue `NUMBER` as the parent; the overview goes in a comment")
	flags.BoolVar(&choices.parentOnly, "parent-only", false, "publish the overview and no sub-issue")
	flags.StringSliceVar(&choices.severities, "severity", nil, "publish only issues of these `LEVELS`, such as critical,high")
	flags.StringSliceVar(&o.UIDs, "issues", nil, "publish only these `UIDS`, such as U01,U04")
	flags.BoolVar(&choices.all, "all", false, "publish every issue, whatever subset was chosen on screen")
	flags.BoolVar(&o.Unattended.Send, "confirm", false, "without a terminal: really send")
	flags.BoolVar(&o.Unattended.Disclose, "allow-public", false, "without a terminal: send although the repository is public")
	flags.BoolVar(&o.Recreate, "recreate", false, "make again the issues that were deleted on GitHub")
	flags.BoolVar(&bodies, "bodies", false, "without a terminal: print every issue in full with the plan")
	return cmd
}

type choiceFlags struct {
	repo            string
	parent          int
	parentOnly, all bool
	severities      []string
}

func (f choiceFlags) check(changed func(string) bool, uids []string) error {
	// An empty value, as from an unset shell variable, must not widen what is sent or change where.
	switch {
	case changed("repo") && strings.TrimSpace(f.repo) == "":
		return &model.Problem{Cause: "--repo is empty", Remedy: "Pass OWNER/NAME"}
	case changed("severity") && len(f.severities) == 0, changed("issues") && len(uids) == 0:
		return &model.Problem{Cause: "the subset is empty", Remedy: "Name what to publish, or pass --all"}
	case f.all && (f.severities != nil || uids != nil), f.severities != nil && uids != nil:
		return &model.Problem{Cause: "--all, --severity and --issues exclude each other", Remedy: "Pass one of them"}
	case changed("parent") && f.parent < 1:
		return &model.Problem{Cause: "--parent needs the number of an issue"}
	}
	return nil
}

func (f choiceFlags) decisions(changed func(string) bool, uids []string) ([]model.Decision, error) {
	if err := f.check(changed, uids); err != nil {
		return nil, err
	}
	var given []model.Decision
	if f.repo != "" {
		name, err := pipeline.Resolve(f.repo)
		if err != nil {
			return nil, err
		}
		given = append(given, pipeline.ToRepository(name))
	}
	if f.parent > 0 {
		given = append(given, pipeline.UnderParent(f.parent))
	}
	if changed("parent-only") {
		given = append(given, pipeline.WithMode(f.parentOnly))
	}
	if f.all {
		given = append(given, pipeline.Everything())
	}
	if f.severities != nil {
		subset, err := pipeline.ParseSeverities(f.severities)
		return append(given, subset), err
	}
	return given, nil
}

// offerTime bounds the search, so that the home screen opens at once in a large folder.
const offerTime = time.Second / 4

func offer(env *flow.Env, dir string, o pipeline.Options) flow.Offer {
	offer := flow.Offer{
		Title:  "Publish the unique issues to GitHub",
		Status: "Nothing to publish yet. Merge campaigns and write their reports first.",
	}
	ctx, cancel := context.WithTimeout(context.Background(), offerTime)
	defer cancel()
	out, repository, err := pipeline.Look(ctx, dir)
	if err != nil {
		return offer
	}
	offer.Status = "The reports in " + flow.Shown(out) + "; nothing is sent before you confirm"
	if repository != "" {
		offer.Status = "Resumes or updates what went to " + repository
	}
	o.Path = out
	offer.Start = func() *flow.Workflow { return newWorkflow(env, o, false) }
	return offer
}

// SkipKey is the one of the Actions that leads to no request.
const SkipKey = "x"

// Actions are the last step of the campaigns walk-through, once its reports are in out.
func Actions(env *flow.Env, out string, now campaigns.Publication) []flow.Action {
	start := func(parentOnly bool) func() (flow.Outcome, error) {
		o := pipeline.Options{Path: out, Given: []model.Decision{pipeline.WithMode(parentOnly)}}
		return func() (flow.Outcome, error) { return flow.Outcome{Start: newWorkflow(env, o, false)}, nil }
	}
	actions := []flow.Action{
		{Key: "P", Label: "publish", Help: "Publish to GitHub: a parent issue with sub-issues. You see each one first.", Do: start(false)},
		{Key: "O", Label: "parent only", Help: "Publish only the parent issue, with the grid and the leaderboard.", Do: start(true)},
	}
	if now.Sent() || now.Status == campaigns.Skipped {
		return actions
	}
	return append(actions, flow.Action{
		Key: SkipKey, Label: "skip", Help: "Skip publication, and say so in STATE.md.",
		Do: func() (flow.Outcome, error) {
			return flow.Outcome{
				Record:  []model.Decision{pipeline.Skip()},
				Message: "Phase 5 is marked SKIPPED. You can still publish later.",
			}, nil
		},
	})
}
