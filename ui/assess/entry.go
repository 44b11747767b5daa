// Package assess is the workflow that measures a repository and makes a readiness report of it.
package assess

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	pipeline "auditdesk/pipeline/assess"
	"auditdesk/ui/app/flow"
)

// Entry is the workflow's command, its row on the home screen and its demo.
func Entry() flow.Entry {
	return flow.Entry{Name: "assess", Command: command, Offer: offer, Demo: demo}
}

func command(env *flow.Env) *cobra.Command {
	var options pipeline.Options
	cmd := &cobra.Command{
		Use:   "assess [REPO]",
		Short: "Score how safely a repository can be changed, and name the next three steps",
		Long: "Measures the complexity, history and docs of REPO, and runs none of its code. You confirm nine layers of\n" +
			"safeguards and edit the Top 3 actions, then preview the report and write it to REPO/.assess.\n" +
			"Another collector's measurements in that folder are used as they are, unless you pass --measure.",
		Example: "  auditdesk assess\n" +
			"  auditdesk assess ../service --batch --yes\n" +
			"  auditdesk assess --scope services/billing --coverage cover.out\n" +
			"  auditdesk assess --batch --scorecard layers.yaml",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			options.Repo = "."
			if len(args) > 0 {
				options.Repo = args[0]
			}
			return env.Run(cmd.Context(), newWorkflow(env, options))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Scorecard, "scorecard", "", "take the layers' statuses from `FILE` (JSON or YAML) and do not ask for them")
	flags.StringVar(&options.Scope, "scope", "", "assess only the folder `DIR`, and write to a folder of that name in .assess")
	flags.StringVar(&options.Coverage, "coverage", "", "read line coverage from `FILE` (Cobertura, lcov, JaCoCo or a Go profile)")
	flags.StringVar(&options.Mutation, "mutation", "", "read mutation results from `FILE` (Stryker, PIT, cargo-mutants or Gremlins)")
	flags.BoolVar(&options.Measure, "measure", false, "replace another collector's measurements")
	flags.BoolVar(&options.MeasureOnly, "measure-only", false, "write the measurements and pictures, and no report")
	return cmd
}

func offer(env *flow.Env, dir string) flow.Offer {
	o := flow.Offer{Title: "Rate how safely this repository can be changed"}
	nearby := pipeline.Look(dir)
	switch {
	case nearby.Imported:
		o.Status = "Another collector's measurements are in .assess."
	case nearby.Checkout || nearby.Measured:
		o.Status = "Measures its code, history and docs."
	default:
		o.Status = "This is not the top of a git checkout. Run auditdesk assess to measure the folder all the same."
		return o
	}
	if nearby.Answered {
		o.Status += " Resumes from your answers."
	}
	o.Start = func() *flow.Workflow { return newWorkflow(env, pipeline.Options{Repo: dir}) }
	return o
}

func demo(_ context.Context, env *flow.Env, dir string) *flow.Workflow {
	return newWorkflow(env, pipeline.Options{Repo: filepath.Join(dir, "payouts"), NoGit: true})
}
