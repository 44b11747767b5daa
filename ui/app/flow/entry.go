package flow

import (
	"context"
	"io"
	"time"

	"github.com/spf13/cobra"

	"auditdesk/configs"
)

// Entry is all that main needs to know of a workflow.
type Entry struct {
	// Name is the word after "auditdesk demo", and the folder of its samples in testdata/demo.
	Name string
	// Command builds the command line. The Env is filled in before the command runs.
	Command func(*Env) *cobra.Command
	// Offer says, quickly and without writing, what the workflow can do in a folder. It may be nil.
	Offer func(env *Env, dir string) Offer
	// Demo returns a run on the samples, which have been copied to dir. It may be nil.
	Demo func(env *Env, dir string) *Workflow
}

// Offer is a row of the home screen.
type Offer struct {
	Title string
	// Status says what was found and whether a run would resume, or else what is missing and how to get it.
	Status string
	// Start is nil where there is nothing to work on.
	Start func() *Workflow
}

// Mode holds the flags that every workflow takes.
type Mode struct {
	Batch, JSONL, Yes, AllowOpen, DryRun, Overwrite bool
}

// Env is what a command gets from main.
type Env struct {
	Mode
	// Interactive is set when Run will show the full-screen app.
	Interactive bool
	// Config is the defaults with the file ConfigPath, if any, merged over them.
	Config     configs.Config
	ConfigPath string
	// Warnings are about that file; the preflight shows them.
	Warnings []string
	Version  string
	// Now honours SOURCE_DATE_EPOCH.
	Now            func() time.Time
	Stdout, Stderr io.Writer
	// Run takes a workflow through the front end that the mode calls for.
	Run func(context.Context, *Workflow) error
}
