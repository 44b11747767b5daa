// Package importer is the workflow that turns an audit report into a campaign.
package importer

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	pipeline "auditdesk/pipeline/importer"
	"auditdesk/render/escape"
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
		Short: "Turn audit reports in markdown, SARIF or CSV into campaigns",
		Long: "Writes each REPORT as a campaign, with the auditor's text unchanged. You see the counts beside those that\n" +
			"the report states, and can correct a severity or leave a finding out. Importing it again keeps those decisions.",
		Example: "  auditdesk import firm-a.md contest.md slither.sarif\n" +
			"  auditdesk import findings.csv --name internal --commit 1a2b3c4 --into test/audit_review --batch",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(pipeline.Extensions(), cobra.ShellCompDirectiveFilterFileExt),
		RunE: func(cmd *cobra.Command, paths []string) error {
			jobs, err := pipeline.Plan(paths, into, names, commit)
			if err != nil {
				return &flow.Exit{Status: flow.StatusUsage, Message: err.Error()}
			}
			return env.Run(cmd.Context(), Chain(env, jobs, Next{merge: merge}))
		},
	}
	cmd.Flags().StringVar(&into, "into", pipeline.DefaultFolder, "write each campaign's folder inside `AUDIT_REVIEW_DIR`")
	cmd.Flags().StringArrayVar(&names, "name", nil, "call the campaign `NAME`; repeat it for several reports (default: the file's name)")
	cmd.Flags().StringVar(&commit, "commit", "", "record this `COMMIT` as the audited one (default: the one that the report names)")
	_ = cmd.MarkFlagDirname("into") // It fails only for a flag that does not exist.
	return cmd
}

func offer(env *flow.Env, dir string, merge Merge) flow.Offer {
	o := flow.Offer{Title: "Import audit reports as campaigns"}
	paths := pipeline.Nearby(dir)
	jobs, err := pipeline.Plan(paths, filepath.Join(dir, pipeline.DefaultFolder), nil, "")
	if len(paths) == 0 || err != nil {
		o.Status = "No markdown, SARIF or CSV report here. Run: auditdesk import REPORT..."
		return o
	}
	fresh := slices.DeleteFunc(slices.Clone(jobs), pipeline.Job.Written)
	if len(fresh) == 0 {
		o.Status = escape.Count(len(jobs), "report") + " imported already; opens again for changes"
	} else {
		jobs = fresh
		const named = 3
		var files []string
		for _, job := range jobs[:min(named, len(jobs))] {
			files = append(files, filepath.Base(job.Report))
		}
		if o.Status = escape.Count(len(jobs), "new report") + ": " + strings.Join(files, ", "); len(jobs) > named {
			o.Status += fmt.Sprintf(" and %d more", len(jobs)-named)
		}
	}
	o.Start = func() *flow.Workflow { return Chain(env, jobs, Next{merge: merge}) }
	return o
}
