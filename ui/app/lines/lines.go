// Package lines is the front end without a screen: --batch, and --jsonl for other programs.
package lines

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"sync"
	"time"

	"auditdesk/model"
	"auditdesk/model/wording"
	"auditdesk/pipeline/shared/session"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

type frontEnd struct {
	env *flow.Env
	// results is standard output, unless that is kept for JSON.
	results io.Writer
	// peer is nil under --batch.
	peer *peer
	done doneLine

	mu           sync.Mutex
	lastProgress time.Time
}

// Run takes a workflow, and those that follow it, from preflight to written files.
func Run(ctx context.Context, env *flow.Env, stdin io.Reader, workflow *flow.Workflow) error {
	f := &frontEnd{env: env, results: env.Stdout, done: doneLine{Kind: "done", Files: []string{}}, lastProgress: time.Now()}
	if env.JSONL {
		f.results, f.peer = env.Stderr, newPeer(stdin, env.Stdout)
	}
	var verdict error
	for workflow != nil {
		var err error
		if verdict, err = f.run(ctx, flow.NewRun(env, workflow)); err != nil {
			return err
		}
		if verdict != nil || workflow.Then == nil {
			break
		}
		workflow = workflow.Then()
	}
	if f.peer != nil {
		if err := f.peer.print(f.done); err != nil {
			return err
		}
	}
	return verdict
}

// run returns a verdict where the run came to an orderly end that is not a success.
func (f *frontEnd) run(ctx context.Context, run *flow.Run) (verdict, err error) {
	defer run.Close()
	if err := run.Start(ctx, f.check); err != nil {
		return nil, err
	}
	if err := f.steps(ctx, run); err != nil {
		return nil, err
	}
	if open := run.Blocking(); len(open) > 0 {
		if run.Unwritten != nil {
			for _, line := range run.Unwritten() {
				fmt.Fprintln(f.results, escape.Hanging(line))
			}
		}
		return f.listOpen(open), nil
	}
	changes, err := f.write(ctx, run)
	if raised, ok := errors.AsType[*session.OpenError](err); ok {
		return f.listOpen(raised.Questions), nil
	}
	if err != nil {
		return nil, err
	}
	f.listFiles(run, changes)
	done, err := run.Finish(changes)
	for _, line := range done.Lines {
		fmt.Fprintln(f.results, escape.Hanging(line))
	}
	return done.Err, err
}

func (f *frontEnd) steps(ctx context.Context, run *flow.Run) error {
	if f.peer == nil {
		return run.Walk(ctx, f.progress, nil)
	}
	passed := map[string]bool{}
	return run.Walk(ctx, f.progress, func(step int) (int, error) { return f.peer.interview(ctx, run, step, passed) })
}

func (f *frontEnd) write(ctx context.Context, run *flow.Run) ([]model.Change, error) {
	if run.Send == nil && f.peer == nil {
		return run.Save(ctx)
	}
	if run.Send == nil {
		// The other program may have taken its time.
		changes, err := run.Replan(ctx)
		if err != nil {
			return nil, err
		}
		return changes, run.Session.Write(changes, f.env.Overwrite)
	}
	for _, line := range run.Send.Plan() {
		fmt.Fprintln(f.results, escape.Hanging(line))
	}
	if f.env.DryRun {
		return nil, nil
	}
	return run.Deliver(ctx, f.progress)
}

func (f *frontEnd) listOpen(open []model.Question) error {
	for _, q := range open {
		line := q.Kind + ": " + q.Title
		if q.Reason != "" {
			line += " (asked again: " + q.Reason + ")"
		}
		fmt.Fprintln(f.results, "open  "+escape.Line(line))
		f.done.Open = append(f.done.Open, line)
	}
	return &flow.Exit{
		Status: flow.StatusAnswersNeeded,
		Message: wording.Count(len(open), "required question is", "required questions are") +
			" open, so no report was written. Answer on a terminal or with --jsonl, or pass --allow-open" + yesHint(open),
	}
}

func yesHint(open []model.Question) string {
	for _, q := range open {
		if q.Default != "" {
			return fmt.Sprintf("; --yes answers those of kind %q", q.Kind)
		}
	}
	return ""
}

// listFiles names every file on a dry run. Otherwise it names only those that are left behind.
func (f *frontEnd) listFiles(run *flow.Run, changes []model.Change) {
	for _, change := range changes {
		path := flow.Shown(filepath.Join(run.Session.Dir, change.Path))
		stale, differs := change.State == model.FileStale, change.State != model.FileUnchanged
		if f.env.DryRun && differs || stale && change.Edited {
			fmt.Fprintf(f.results, "%-8s %s\n", change.Label(), escape.Line(path))
		}
		if f.env.DryRun && differs || !f.env.DryRun && !stale {
			f.done.Files = append(f.done.Files, path)
		}
	}
}

// marks has no word for a check that is running, which is not printed.
var marks = map[model.CheckState]string{model.CheckPassed: "ok", model.CheckWarned: "warning", model.CheckFailed: "FAILED"}

func (f *frontEnd) check(check model.Check) {
	mark := marks[check.State]
	if mark == "" {
		return
	}
	line := fmt.Sprintf("%-8s %s", mark, check.Name)
	// The cause and remedy of a failure follow as the error.
	if check.State != model.CheckFailed {
		if check.Detail != "" {
			line += ": " + check.Detail
		}
		if check.Remedy != "" {
			line += ". " + check.Remedy
		}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	fmt.Fprintln(f.env.Stderr, escape.Hanging(line))
}

// progress prints at most a line a second, so that a CI log stays short.
func (f *frontEnd) progress(p model.Progress) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if p.Log != "" {
		fmt.Fprintln(f.env.Stderr, escape.Hanging(p.Log))
	}
	if p.Label == "" || time.Since(f.lastProgress) < time.Second {
		return
	}
	f.lastProgress = time.Now()
	line := escape.Line(p.Label)
	if p.Total > 0 {
		line = fmt.Sprintf("[%d/%d] %s", p.Done, p.Total, line)
	}
	if p.Left >= time.Second {
		line += fmt.Sprintf(" (about %s left)", p.Left.Round(time.Second))
	}
	fmt.Fprintln(f.env.Stderr, line)
}
