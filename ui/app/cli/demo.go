package cli

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"auditdesk/pipeline/shared/session"
	"auditdesk/ui/app/flow"
	"auditdesk/ui/app/screens"
)

// demo runs the real workflows on copies of the samples. The copies are kept, with the reports.
type demo struct {
	app *App
	// dir is made when the first demo starts.
	dir string
}

func (d *demo) entries() []flow.Entry {
	return slices.DeleteFunc(slices.Clone(d.app.Entries), func(entry flow.Entry) bool { return entry.Demo == nil })
}

func (a *App) demoCommand() *cobra.Command {
	d := &demo{app: a}
	var names []string
	for _, entry := range d.entries() {
		names = append(names, entry.Name)
	}
	return &cobra.Command{
		Use:   "demo [WORKFLOW]",
		Short: "Try the workflows on built-in samples, in a temporary folder",
		Long: "Try the workflows on built-in samples, in a temporary folder that is kept.\n" +
			"In batch mode nobody can answer, so the demo implies --yes and --allow-open.",
		Example:   "  auditdesk demo\n  auditdesk demo campaigns",
		ValidArgs: names,
		Args:      cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		RunE:      func(command *cobra.Command, args []string) error { return d.run(command.Context(), args) },
	}
}

func (d *demo) run(ctx context.Context, names []string) error {
	env := &d.app.env
	defer func() {
		if d.dir != "" {
			fmt.Fprintf(env.Stderr, "The samples and their reports are in %s\n", d.dir)
		}
	}()
	if env.Interactive && len(names) == 0 {
		return d.app.show(ctx, screens.Start{Home: func() screens.Home {
			return screens.Home{Title: "Demo", Offers: d.offers(ctx)}
		}})
	}
	if !env.Interactive && !env.JSONL {
		env.Yes, env.AllowOpen = true, true
	}
	entries := slices.DeleteFunc(d.entries(), func(entry flow.Entry) bool { return len(names) > 0 && entry.Name != names[0] })
	return env.Run(ctx, d.chain(ctx, entries))
}

// chain returns the entries' demos, one after the other.
func (d *demo) chain(ctx context.Context, entries []flow.Entry) *flow.Workflow {
	workflow := d.start(ctx, entries[0])
	if len(entries) > 1 {
		workflow.Then = func() *flow.Workflow { return d.chain(ctx, entries[1:]) }
	}
	return workflow
}

func (d *demo) offers(ctx context.Context) []flow.Offer {
	var offers []flow.Offer
	for _, entry := range d.entries() {
		offers = append(offers, flow.Offer{
			Title:  "Demo: " + entry.Name,
			Status: entry.Command(&flow.Env{}).Short + ", on built-in samples.",
			Start:  func() *flow.Workflow { return d.start(ctx, entry) },
		})
	}
	return offers
}

func (d *demo) start(ctx context.Context, entry flow.Entry) *flow.Workflow {
	dir, err := d.unpack(entry.Name)
	if err != nil {
		return &flow.Workflow{Pipeline: session.Failed(fmt.Errorf("the samples could not be copied: %w", err))}
	}
	workflow := entry.Demo(ctx, &d.app.env, dir)
	if workflow.Resume == nil {
		workflow.Resume = func() string { return "" } // Each demo starts on a new copy.
	}
	return workflow
}

// unpack copies an entry's samples, once, so that starting its demo again resumes it.
func (d *demo) unpack(name string) (dir string, err error) {
	if d.dir == "" {
		if d.dir, err = os.MkdirTemp("", "auditdesk-demo-"); err != nil {
			return "", err
		}
	}
	dir = filepath.Join(d.dir, name)
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	samples, err := fs.Sub(d.app.Samples, name)
	if err != nil {
		return "", err
	}
	return dir, os.CopyFS(dir, samples)
}
