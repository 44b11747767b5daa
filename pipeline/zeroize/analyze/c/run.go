// Package c finds secrets that C and C++ code leaves in memory, by reading what clang makes of it.
//
// It passes over the units twice. The first pass compiles each at O0 and keeps only a summary of what its
// functions do to their arguments. The second judges each unit, knowing all the summaries.
package c

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"auditdesk/model"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/parallel"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/zeroize/analyze"
	"auditdesk/pipeline/zeroize/analyze/c/rules"
	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/toolchain/clang"
)

// Result counts what a run did.
type Result struct {
	// Analysed counts the units that went through; Resumed those of them that an earlier run had begun.
	Analysed, Resumed int
	// Failed has a line for each other unit.
	Failed   []string
	Findings int
}

// defaultWiper is what fixes call in a project that has no wiping function of its own.
const defaultWiper = "explicit_bzero"

type run struct {
	analyze.Request
	compiler *clang.Compiler
	rules    *rules.Rules
	work     *os.Root
	tree     *tree
	units    []*unit

	mutex    sync.Mutex
	done     int
	progress func(model.Progress)
}

// Run writes source-analysis/ and compiler-analysis/<tu_hash>/ in the work directory. A unit that fails gets a
// zeroize.Failure as its ir-findings.json, and the rest go on. source-findings.json is written last, so a run that
// was cancelled has none; the next Run takes up the units that are left.
func Run(ctx context.Context, request analyze.Request, progress func(model.Progress)) (Result, error) {
	compiler, err := clang.Find(ctx, request.Config.Analysis.Clang, request.Repo, request.Workdir)
	if err != nil {
		return Result{}, cmp.Or(ctx.Err(), err)
	}
	r := &run{Request: request, compiler: compiler, rules: rules.New(request.Config), progress: progress}
	if r.tree, err = openTree(request.Repo); err != nil {
		return Result{}, err
	}
	defer r.tree.root.Close()
	if err = os.MkdirAll(request.Workdir, 0o700); err == nil {
		r.work, err = os.OpenRoot(request.Workdir)
	}
	if err != nil {
		return Result{}, input.Explain(request.Workdir, err)
	}
	defer r.work.Close()
	for i, u := range request.Units {
		r.units = append(r.units, &unit{Unit: u, number: i, name: paths.Short(request.Repo, u.File)})
	}
	if err := r.each(ctx, "Compiling", r.summarise); err != nil {
		return Result{}, err
	}
	project, key := r.project()
	err = r.each(ctx, "Analysing", func(ctx context.Context, u *unit) error { return r.check(ctx, u, project, key) })
	if err != nil {
		return Result{}, err
	}
	return r.write()
}

// each takes the units that have not failed through one pass. Only trouble with the work directory stops it.
func (r *run) each(ctx context.Context, verb string, pass func(context.Context, *unit) error) error {
	return parallel.TryJobs(ctx, r.Config.Analysis.Jobs, len(r.units), func(ctx context.Context, i int) error {
		u := r.units[i]
		if u.failure != "" {
			r.report(1, model.Progress{Label: verb})
			return nil
		}
		step := model.Progress{Label: verb + " " + u.name}
		r.report(0, step)
		err := r.guarded(ctx, u, pass)
		if _, fatal := errors.AsType[*workdirError](err); fatal || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), err)
		}
		if err != nil {
			u.failure = r.tree.shorten(err.Error())
			step.Log = u.name + " was not analysed: " + u.failure
		}
		r.report(1, step)
		return nil
	})
}

// guarded bounds a pass in time, and keeps IR that trips the analyser from ending the whole run.
func (r *run) guarded(ctx context.Context, u *unit, pass func(context.Context, *unit) error) (err error) {
	limit := time.Duration(r.Config.Analysis.UnitTimeout) * time.Second
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the analyser has a fault that this unit brings out: %v", cause)
		}
	}()
	if err = pass(ctx, u); errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("it took more than %s; raise unit_timeout_seconds", limit)
	}
	return err
}

func (r *run) report(finished int, step model.Progress) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.done += finished
	if step.Done, step.Total = r.done, 2*len(r.units); r.progress != nil {
		r.progress(step)
	}
}

// project joins the summaries. The key changes with anything that can change a unit's report.
func (r *run) project() (project rules.Project, key string) {
	summaries := make([]memory.Summaries, len(r.units))
	settings, _ := r.Config.YAML() // Settings that were read from YAML can be written as YAML.
	keys := []string{string(settings)}
	for i, u := range r.units {
		summaries[i], u.first.Summaries = u.first.Summaries, memory.Summaries{}
		keys = append(keys, u.first.Key, u.first.IRHash)
	}
	project.Index = memory.NewIndex(r.rules.Library, summaries)
	project.Wiper = cmp.Or(project.Index.Wiper(), defaultWiper)
	project.LocksAll = slices.ContainsFunc(r.units, func(u *unit) bool { return u.first.LocksAll })
	return project, model.Hash(keys...)
}
