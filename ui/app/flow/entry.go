package flow

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"auditdesk/configs"
	"auditdesk/pipeline/shared/session"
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
	Demo func(ctx context.Context, env *Env, dir string) *Workflow
}

// Offer is a row of the home screen.
type Offer struct {
	Title string
	// Status says what was found and whether a run would resume, or else what is missing and how to get it.
	Status string
	// Start is nil where there is nothing to work on.
	Start func() *Workflow
}

// Env is what a command gets from main.
type Env struct {
	session.Mode
	// Batch and JSONL choose the line-based front end. Without a terminal it is chosen anyway.
	Batch, JSONL bool
	// Config is the defaults with the file ConfigPath, if any, merged over them.
	Config     configs.Config
	ConfigPath string
	// ConfigText is that file's content, for a workflow that lays it over stored settings.
	ConfigText string
	// Warnings are about that file; the preflight shows them.
	Warnings       []string
	Version        string
	Stdout, Stderr io.Writer
	// Run takes a workflow through the front end that the mode calls for.
	Run func(context.Context, *Workflow) error
}
