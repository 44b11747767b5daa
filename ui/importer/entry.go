// Package importer is the workflow that turns an audit report into a campaign.
package importer

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"auditdesk/model/wording"
	pipeline "auditdesk/pipeline/importer"
	"auditdesk/ui/app/flow"
)

// Merge starts the workflow that merges the campaigns in a folder. It is passed in because that workflow imports reports too.
type Merge func(env *flow.Env, reviewDir string) *flow.Workflow

// Entry is the workflow's command and its row on the home screen.
func Entry(merge Merge) flow.Entry {
	return flow.Entry{
		Name:    "import",
		Command: func(env *flow.Env) *cobra.Command { return command(env, merge) },
		Offer:   func(env *flow.Env, dir string) flow.Offer { return offer(env, dir, merge) },
	}
}

func command(env *flow.Env, merge Merge) *cobra.Command {
	var into, commit string
	var names []string
	cmd := &cobra.Command{
		Use:   "import REPORT...",
		Short: "Turn audit reports, contest submissions and exports into campaigns",
		Long: "Writes each REPORT as a campaign: a PDF, markdown, a sheet (CSV, xlsx), a tracker's export, GitHub issues,\n" +
			"SARIF, Slither's output or a weAudit file. The findings are checked against the report's own totals, and you\n" +
			"can correct a severity or leave a finding out. Importing it again keeps those decisions.\n" +
			"A REPORT may be a folder of reports, or of a contest's submissions, which makes a campaign for each auditor.",
		Example: "  auditdesk import firm-a.pdf firm-b.md tracker.xlsx slither.sarif\n" +
			"  auditdesk import 2024-06-pool-judging\n" +
			"  auditdesk import findings.csv --name internal --commit 1a2b3c4 --into test/audit_review --batch",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(pipeline.Extensions(), cobra.ShellCompDirectiveFilterFileExt),
		RunE: func(cmd *cobra.Command, paths []string) error {
			jobs, err := pipeline.Plan(paths, into, names, commit)
			if err != nil {
				return &flow.Exit{Status: flow.StatusUsage, Message: err.Error()}
			}
			return env.Run(cmd.Context(), New(env, jobs, Next{merge: merge}))
		},
	}
	cmd.Flags().StringVar(&into, "into", pipeline.DefaultFolder, "write each campaign's folder inside `AUDIT_REVIEW_DIR`")
	cmd.Flags().StringArrayVar(&names, "name", nil,
		"call the campaign `NAME`; repeat it for several reports (default: the firm's name, else the file's)")
	cmd.Flags().StringVar(&commit, "commit", "", "record this `COMMIT` as the audited one (default: the one that the report names)")
	_ = cmd.MarkFlagDirname("into") // It fails only for a flag that does not exist.
	return cmd
}

func offer(env *flow.Env, dir string, merge Merge) flow.Offer {
	o := flow.Offer{Title: "Import audit reports as campaigns"}
	jobs, fresh := pipeline.Nearby(context.Background(), dir)
	switch {
	case len(jobs) == 0:
		o.Status = "No report here. Run: auditdesk import REPORT..."
		return o
	case len(fresh) == 0:
		o.Status = wording.Count(len(jobs), "report") + " imported already; opens again for changes"
	default:
		jobs = fresh
		files := wording.Each(jobs, func(job pipeline.Job) string { return filepath.Base(job.Path) })
		o.Status = wording.Count(len(jobs), "new report") + ": " + wording.Some(files, 3)
	}
	o.Start = func() *flow.Workflow { return New(env, jobs, Next{merge: merge}) }
	return o
}
