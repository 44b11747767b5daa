// Package campaigns is the workflow that turns audit campaigns into unique issues and a scorecard.
package campaigns

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"auditdesk/configs"
	"auditdesk/model/campaigns"
	pipeline "auditdesk/pipeline/campaigns"
	"auditdesk/pipeline/campaigns/discovery"
	"auditdesk/pipeline/campaigns/roster"
	"auditdesk/pipeline/shared/store"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

// Entry is the workflow's command, its row on the home screen and its demo.
func Entry() flow.Entry {
	return flow.Entry{Name: "campaigns", Command: command, Offer: offer, Demo: inFolder}
}

// Options are the inputs of one run.
type Options struct {
	Paths []string
	// Out is empty for the default.
	Out string
	// Dir is the folder that relative paths start from, as typed and as shown. Empty is the current one.
	Dir    string
	Config configs.Config
	// Demo keeps the run from publishing.
	Demo bool
}

func command(env *flow.Env) *cobra.Command {
	var out, pot string
	var mergeSimilar bool
	cmd := &cobra.Command{
		Use:   "campaigns [PATH...]",
		Short: "Merge audit campaigns into unique issues, and score the auditors",
		Long: "Finds audit_review/NAME/STATE.md under each PATH, or under the current folder. A PATH may also be one campaign,\n" +
			"or a report in markdown, SARIF or CSV, which is imported first.\n" +
			"You confirm the list and judge the possible duplicates, then preview and write the reports.",
		Example: "  auditdesk campaigns\n" +
			"  auditdesk campaigns test/audit_review --pot 250,000\n" +
			"  auditdesk campaigns contest --merge-similar --out reports --batch --yes",
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
		RunE: func(cmd *cobra.Command, paths []string) error {
			options := Options{Paths: paths, Out: out, Config: env.Config}
			if cmd.Flags().Changed("pot") {
				if _, err := campaigns.ParseCents(pot); err != nil {
					return &flow.Exit{Status: flow.StatusUsage, Message: "--pot: " + err.Error()}
				}
				options.Config.Campaigns.Pot = pot
			}
			if cmd.Flags().Changed("merge-similar") {
				options.Config.Dedup.MergeSimilar = mergeSimilar
			}
			workflow, err := withReports(env, options)
			if err != nil {
				return err
			}
			return env.Run(cmd.Context(), workflow)
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "write the reports and decisions to `DIR` (default: cross-audit inside audit_review)")
	cmd.Flags().StringVar(&pot, "pot", "", "share this `AMOUNT` of dollars among the auditors (default: 100,000)")
	cmd.Flags().BoolVar(&mergeSimilar, "merge-similar", false, "also merge findings whose text is alike; meant for contests")
	_ = cmd.MarkFlagDirname("out") // It fails only for a flag that does not exist.
	return cmd
}

func inFolder(env *flow.Env, dir string) *flow.Workflow {
	return New(env, Options{Dir: dir, Config: env.Config, Demo: true})
}

// offerTime bounds the search, so that the home screen opens at once in a large folder.
const offerTime = time.Second

func offer(env *flow.Env, dir string) flow.Offer {
	o := flow.Offer{Title: "Merge audit campaigns and score the auditors"}
	ctx, cancel := context.WithTimeout(context.Background(), offerTime)
	defer cancel()
	found, err := roster.Find(ctx, []string{dir})
	if len(found.Dirs) == 0 {
		o.Status = "No audit_review folder here. Make campaigns with: auditdesk import REPORT..."
		if errors.Is(err, context.DeadlineExceeded) {
			o.Status = "This folder is too large to search at once. Run: auditdesk campaigns PATH"
		}
		return o
	}
	options := Options{Dir: dir, Config: env.Config}
	out := roster.DefaultOutput(found.Dirs)
	o.Status = escape.Count(len(found.Dirs), "campaign")
	if review, err := filepath.Rel(discovery.Real(dir), filepath.Dir(out)); err == nil && review != "." {
		o.Status += " in " + review
	}
	last, err := pipeline.Read(out)
	_, noLog := os.Stat(filepath.Join(out, store.LogName))
	switch {
	case err == nil:
		o.Status += "; reopens the written reports, with their settings"
		options.Paths, options.Out = append([]string{dir}, last.Paths...), out
		if env.ConfigPath == "" {
			options.Config.Campaigns, options.Config.Dedup = last.Campaigns, last.Dedup
		}
	case noLog == nil:
		o.Status += "; resumes where you stopped"
	case len(found.Dirs) == 1:
		o.Status += "; it takes two, from another branch or with: auditdesk import REPORT..."
	}
	o.Start = func() *flow.Workflow { return New(env, options) }
	return o
}
