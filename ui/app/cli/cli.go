// Package cli is the command line: the flags that all workflows share, the choice of front end, and the exit status.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/session"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
	"auditdesk/ui/app/lines"
	"auditdesk/ui/app/screens"
)

// App is the program with its surroundings.
type App struct {
	Entries []flow.Entry
	// Samples holds a folder for each entry's demo.
	Samples        fs.FS
	Version        string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Terminal is nil where there is none.
	Terminal *screens.Terminal

	env flow.Env
	// parsed is set once the command line has been accepted.
	parsed bool
}

// Main runs one command line and returns its exit status.
func (a *App) Main(ctx context.Context, args []string) int {
	root := a.Command()
	root.SetArgs(append([]string{}, args...))
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	status, message := 1, err.Error()
	exit, ok := errors.AsType[*flow.Exit](err)
	_, refused := errors.AsType[*session.ConsentError](err)
	switch {
	case ok:
		status = exit.Status
	case refused:
		status = flow.StatusAnswersNeeded
	case !a.parsed:
		status = flow.StatusUsage
	case errors.Is(err, context.Canceled):
		message = "interrupted; answers and finished work are kept"
	}
	fmt.Fprintln(a.Stderr, "auditdesk: "+escape.Hanging(message))
	if status == flow.StatusUsage {
		fmt.Fprintf(a.Stderr, "Run '%s --help' for its usage.\n", command.CommandPath())
	}
	return status
}

// Command builds the tree of commands.
func (a *App) Command() *cobra.Command {
	root := &cobra.Command{
		Use:   "auditdesk",
		Short: "Turn audit findings into reports you can defend",
		Long: "auditdesk computes what can be computed, puts each judgement call to you with the evidence on screen,\n" +
			"previews the reports, then writes them. Alone, it shows what can be done in this folder.\n\n" +
			"Exit status: 0 done, 1 failed, 2 wrong usage, 3 answers needed, 4 findings at or above --fail-on.",
		Example:           "  auditdesk demo\n  auditdesk campaigns audit_review",
		Version:           a.Version,
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error { return a.prepare(command) },
		RunE:              func(command *cobra.Command, _ []string) error { return a.home(command.Context()) },
	}
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	flags := root.PersistentFlags()
	flags.StringVar(&a.env.ConfigPath, "config", "", "merge the YAML `FILE` over the default settings")
	flags.BoolVar(&a.env.Batch, "batch", false, "ask nothing; use recorded answers (the default without a terminal)")
	flags.BoolVar(&a.env.JSONL, "jsonl", false, "ask over standard input and output, one JSON object a line")
	flags.BoolVar(&a.env.Yes, "yes", false, "confirm the campaign list, or accept the suggested scorecard")
	flags.BoolVar(&a.env.AllowOpen, "allow-open", false, "write although questions are open; the reports list them")
	flags.BoolVar(&a.env.DryRun, "dry-run", false, "list the files that would change, and change nothing")
	flags.BoolVar(&a.env.Overwrite, "overwrite", false, "replace reports that someone has edited, without asking")
	for _, entry := range a.Entries {
		root.AddCommand(entry.Command(&a.env))
	}
	root.AddCommand(a.demoCommand(), a.configCommand(), a.manCommand())
	return root
}

// prepare fills in the Env once the flags are known.
func (a *App) prepare(command *cobra.Command) error {
	if err := errors.Join(command.ValidateRequiredFlags(), command.ValidateFlagGroups()); err != nil {
		return err
	}
	a.parsed = true
	env := &a.env
	env.Version = a.Version
	env.Stdout, env.Stderr = a.Stdout, a.Stderr
	env.Config = configs.Default()
	env.Interactive = a.Terminal != nil && !env.Batch && !env.JSONL
	env.Run = func(ctx context.Context, workflow *flow.Workflow) error {
		if env.Interactive {
			return a.show(ctx, screens.Start{Workflow: workflow})
		}
		return lines.Run(ctx, env, a.Stdin, workflow)
	}
	var err error
	if env.Now, err = clock(); err != nil || env.ConfigPath == "" {
		return err
	}
	data, err := input.Read(env.ConfigPath)
	if err != nil {
		return err
	}
	env.ConfigText = input.Text(data)
	env.Warnings, err = env.Config.Merge(env.ConfigPath, env.ConfigText)
	return err
}

func clock() (func() time.Time, error) {
	const name = "SOURCE_DATE_EPOCH"
	epoch := os.Getenv(name)
	if epoch == "" {
		return func() time.Time { return time.Now().UTC() }, nil
	}
	const year10000 = 253402300800
	seconds, err := strconv.ParseInt(epoch, 10, 64)
	if err != nil || seconds < 0 || seconds >= year10000 {
		return nil, &model.Problem{
			Cause:  fmt.Sprintf("%s is %q", name, epoch),
			Remedy: "Set it to a number of seconds since 1970, or unset it",
		}
	}
	return func() time.Time { return time.Unix(seconds, 0).UTC() }, nil
}

func (a *App) show(ctx context.Context, start screens.Start) error {
	farewell, err := screens.Run(ctx, &a.env, *a.Terminal, start)
	for _, line := range farewell {
		fmt.Fprintln(a.Stdout, escape.Hanging(line))
	}
	return err
}

func (a *App) configCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "config",
		Short:   "Print the merged configuration",
		Example: "  auditdesk config > auditdesk.yaml\n  auditdesk config --config auditdesk.yaml",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			for _, warning := range a.env.Warnings {
				fmt.Fprintln(a.Stderr, "warning: "+escape.Hanging(warning))
			}
			data, err := a.env.Config.YAML()
			if err == nil {
				_, err = a.Stdout.Write(data)
			}
			return err
		},
	}
}
