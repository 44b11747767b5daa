// Package assess is the workflow that turns a repository's measurements into a readiness report.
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
	var scorecard, scope string
	cmd := &cobra.Command{
		Use:   "assess [REPO]",
		Short: "Score how safely a repository can be changed, and name the next three steps",
		Long: "Reads the measurements in REPO/.assess/run-context.json, which the collector in bjcoombs/ai-native-toolkit writes.\n" +
			"You confirm nine layers of safeguards and edit the Top 3 actions, then preview and write the report.",
		Example: "  auditdesk assess\n" +
			"  auditdesk assess ../service --batch --yes\n" +
			"  auditdesk assess --batch --scorecard layers.yaml",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			return env.Run(cmd.Context(), newWorkflow(env, pipeline.Options{Repo: append(args, ".")[0], Scope: scope, Scorecard: scorecard}))
		},
	}
	cmd.Flags().StringVar(&scorecard, "scorecard", "", "take the layers' statuses from `FILE` (JSON or YAML) and do not ask for them")
	cmd.Flags().StringVar(&scope, "scope", "", "use the measurements of a subtree, in .assess/`SLUG`")
	return cmd
}

func offer(env *flow.Env, dir string) flow.Offer {
	o := flow.Offer{Title: "Rate how safely this repository can be changed"}
	nearby := pipeline.Look(dir)
	if nearby.Measurements == "" {
		o.Status = "No .assess/run-context.json here. The /assess command of bjcoombs/ai-native-toolkit writes it."
		if nearby.HasFolder {
			o.Status = "No single run was found in .assess. Run auditdesk assess to see why."
		}
		return o
	}
	o.Status = "Measurements found in " + nearby.Measurements + "."
	if nearby.Answered {
		o.Status += " Resumes from your answers."
	}
	o.Start = func() *flow.Workflow { return newWorkflow(env, pipeline.Options{Repo: dir}) }
	return o
}

func demo(_ context.Context, env *flow.Env, dir string) *flow.Workflow {
	return newWorkflow(env, pipeline.Options{Repo: filepath.Join(dir, "payouts"), Exported: true})
}
