// Package campaigns is the workflow that turns audit campaigns into unique issues and a scorecard.
package campaigns

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"auditdesk/model/campaigns"
	"auditdesk/model/wording"
	pipeline "auditdesk/pipeline/campaigns"
	"auditdesk/ui/app/flow"
)

// Entry is the workflow's command, its row on the home screen and its demo.
func Entry() flow.Entry {
	return flow.Entry{Name: "campaigns", Command: command, Offer: offer, Demo: demo}
}

func command(env *flow.Env) *cobra.Command {
	var out, pot string
	var mergeSimilar, pinIDs bool
	cmd := &cobra.Command{
		Use:   "campaigns [PATH...]",
		Short: "Merge audit campaigns into unique issues, and score the auditors",
		Long: "Finds audit_review/NAME/STATE.md under each PATH, or under the current folder. A PATH may also be one campaign,\n" +
			"or a report in any format that `import` reads, which is imported first.\n" +
			"You confirm the list, judge the possible duplicates and rule on the issues, then preview and write the reports.",
		Example: "  auditdesk campaigns\n" +
			"  auditdesk campaigns test/audit_review --pot 250,000\n" +
			"  auditdesk campaigns contest --merge-similar --out reports --batch --yes",
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
		RunE: func(cmd *cobra.Command, paths []string) error {
			options := pipeline.Options{Paths: paths, Out: out, Config: env.Config, PinIDs: pinIDs}
			if cmd.Flags().Changed("pot") {
				if _, err := campaigns.ParseCents(pot); err != nil {
					return &flow.Exit{Status: flow.StatusUsage, Message: "--pot: " + err.Error()}
				}
				options.Pot = pot
			}
			if cmd.Flags().Changed("merge-similar") {
				options.MergeSimilar = &mergeSimilar
			}
			imports, err := pipeline.PlanImports(cmd.Context(), options)
			if err != nil {
				return err
			}
			return env.Run(cmd.Context(), after(env, imports))
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "write the reports and decisions to `DIR` (default: cross-audit inside audit_review)")
	cmd.Flags().StringVar(&pot, "pot", "", "share this `AMOUNT` of dollars among the auditors (default: as last written, or 100,000)")
	cmd.Flags().BoolVar(&mergeSimilar, "merge-similar", false, "also merge findings whose text is alike; meant for contests")
	cmd.Flags().BoolVar(&pinIDs, "pin-ids", false, "fix the UIDs for good: later issues take new numbers, and none is reused")
	_ = cmd.MarkFlagDirname("out") // It fails only for a flag that does not exist.
	return cmd
}

func demo(_ context.Context, env *flow.Env, dir string) *flow.Workflow {
	run := pipeline.New(options(env, pipeline.Options{Dir: dir, Config: env.Config}))
	return (&workflow{Run: run, env: env, demo: true}).flow()
}

// offerTime bounds the search, so that the home screen opens at once in a large folder.
const offerTime = time.Second

func offer(env *flow.Env, dir string) flow.Offer {
	o := flow.Offer{Title: "Merge audit campaigns and score the auditors"}
	ctx, cancel := context.WithTimeout(context.Background(), offerTime)
	defer cancel()
	nearby, err := pipeline.Look(ctx, dir)
	if nearby.Campaigns == 0 {
		o.Status = "No audit_review folder here. Make campaigns with: auditdesk import REPORT..."
		if errors.Is(err, context.DeadlineExceeded) {
			o.Status = "This folder is too large to search at once. Run: auditdesk campaigns PATH"
		}
		return o
	}
	options := pipeline.Options{Dir: dir, Config: env.Config}
	o.Status = wording.Count(nearby.Campaigns, "campaign")
	if place := nearby.Place(dir); place != "." {
		o.Status += " in " + place
	}
	switch {
	case nearby.Written != nil:
		o.Status += "; reopens the written reports, with their settings"
	case nearby.Answered:
		o.Status += "; resumes where you stopped"
	case nearby.Campaigns == 1:
		o.Status += "; it takes two, from another branch or with: auditdesk import REPORT..."
	}
	o.Start = func() *flow.Workflow { return New(env, options) }
	return o
}
