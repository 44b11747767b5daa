// Package c finds secrets that C and C++ code leaves in memory, by reading what clang makes of it.
//
// It passes over the units twice. The first pass compiles each at O0 and keeps only a summary of what its
// functions do to their arguments, and the flow of data within them. Secrets are then followed through the whole project,
// and the second pass judges each unit. Both passes are cached: the first by the unit's files and flags, the second also
// by the summaries that it used and the secrets that reach it.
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

	"auditdesk/pipeline/zeroize/toolchain/depends"

	"auditdesk/model"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/parallel"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/zeroize/analyze"
	"auditdesk/pipeline/zeroize/analyze/c/rules"
	"auditdesk/pipeline/zeroize/analyze/flow"
	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/toolchain/shipped"
)

// Result counts what a run did.
type Result struct {
	// Analysed counts the units that went through; Cached those of them that needed no work.
	Analysed, Cached int
	// Failed has a line for each other unit.
	Failed   []string
	Findings int
}

// defaultWiper is what fixes call in a project that has no wiping function of its own.
const defaultWiper = "explicit_bzero"

type run struct {
	analyze.Request
	toolchain *shipped.Toolchain
	rules     *rules.Rules
	work      *os.Root
	tree      *tree
	snapshot  *depends.Snapshot
	// tools is a digest of the compilers, this program and its settings.
	tools string
	// units has the excluded ones last.
	units []*unit

	mutex    sync.Mutex
	done     int
	progress func(model.Progress)
}

// Run writes source-analysis/ and compiler-analysis/<tu_hash>/ in the work directory. A unit that fails gets a
// zeroize.Failure as its ir-findings.json, and the rest go on. What a cancelled run has done stays in the cache.
func Run(ctx context.Context, request analyze.Request, progress func(model.Progress)) (Result, error) {
	r := &run{Request: request, rules: rules.New(request.Config), snapshot: depends.Take(request.Repo), progress: progress}
	err := r.findTools(ctx)
	if err != nil {
		return Result{}, cmp.Or(ctx.Err(), err)
	}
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
	for i, u := range slices.Concat(request.Units, request.Excluded) {
		r.units = append(r.units, &unit{Unit: u, number: i, name: paths.Short(request.Repo, u.File), excluded: i >= len(request.Units)})
	}
	if err := r.each(ctx, "Compiling", r.units, r.summarise); err != nil {
		return Result{}, err
	}
	project := r.project()
	err = r.each(ctx, "Analysing", r.audited(), func(ctx context.Context, u *unit) error { return r.check(ctx, u, project) })
	if err != nil {
		return Result{}, err
	}
	return r.write()
}

func (r *run) findTools(ctx context.Context) (err error) {
	if r.toolchain, err = openToolchain(ctx, r.Request); err != nil {
		return err
	}
	compilers, err := r.toolchain.Digest()
	r.tools = model.Hash(compilers, analyze.RulesDigest(r.Config))
	return err
}

// audited returns the units that are not excluded.
func (r *run) audited() []*unit { return r.units[:len(r.Units)] }

// each takes the units that have not failed through one pass. Only trouble with the work directory stops it.
func (r *run) each(ctx context.Context, verb string, units []*unit, pass func(context.Context, *unit) error) error {
	return parallel.TryJobs(ctx, r.Config.Analysis.Jobs, len(units), func(ctx context.Context, i int) error {
		u := units[i]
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
		}
		if err != nil && !u.excluded {
			step.Log = u.name + " was not analysed: " + u.failure
		}
		if err := keepJSON(r, u.cachePath(compiledName), &u.compiled); err != nil {
			return err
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
		u.compiled.Retry = true
		return fmt.Errorf("it took more than %s; raise unit_timeout_seconds", limit)
	}
	return err
}

func (r *run) report(finished int, step model.Progress) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.done += finished
	step.Done, step.Total = r.done, len(r.units)+len(r.Units)
	if r.progress != nil {
		r.progress(step)
	}
}

// project joins the summaries and follows the secrets through them, after which the units need them no longer.
func (r *run) project() rules.Project {
	summaries := make([]memory.Summaries, len(r.units))
	flows := make([]flow.Unit, len(r.units))
	for i, u := range r.units {
		summaries[i], flows[i] = u.first.Summaries, u.first.Flow
		u.first.Summaries, u.first.Flow = memory.Summaries{}, flow.Unit{}
	}
	index := memory.NewIndex(r.rules.Library, summaries)
	for i, secrets := range flow.Link(flows, index).Secrets(flow.Options{Wide: r.Config.Analysis.WideSearch}) {
		r.units[i].secrets = secrets
	}
	return rules.Project{
		Index:    index,
		Wiper:    cmp.Or(index.Wiper(), defaultWiper),
		LocksAll: slices.ContainsFunc(r.units, func(u *unit) bool { return u.first.LocksAll }),
	}
}
