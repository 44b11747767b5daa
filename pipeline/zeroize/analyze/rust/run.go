package rust

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"auditdesk/model"
	"auditdesk/model/wording"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/zeroize/analyze"
	"auditdesk/pipeline/zeroize/analyze/rust/program"
	"auditdesk/pipeline/zeroize/analyze/rust/project"
	"auditdesk/pipeline/zeroize/analyze/rust/rules"
	"auditdesk/pipeline/zeroize/toolchain/cargo"
	"auditdesk/pipeline/zeroize/toolchain/installed"
)

// result is what was found in a workspace.
type result struct {
	Packages []zeroize.CrateCoverage
	Objects  []zeroize.Object
	Findings []*rules.Finding
}

type run struct {
	analyze.Request
	cache
	project *project.Project
	report  func(model.Progress)
	// done and total count the steps: each build, and each package in it.
	done, total int
}

// Run adds the findings to those that the analysis of C has just left in the work directory. A package that does not
// build, or whose MIR cannot be read, becomes a gap. Nothing is built while the last analysis still holds.
func Run(ctx context.Context, request analyze.Request, progress func(model.Progress)) error {
	basis, err := Survey(ctx, request)
	if err != nil {
		return err
	}
	if last := analyze.Recall[cache](request.Workdir, cacheFile); last.Digests == basis.Digests && !last.Retry {
		return write(request, last)
	}
	r, began := &run{Request: request, report: progress}, time.Now()
	if err := r.analyse(ctx); err != nil || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), err)
	}
	inputs := inputsOf(request, r.cache)
	r.Digests = zeroize.Digests{Code: inputs.Digest, Rules: basis.Rules, Compiler: basis.Compiler}
	if inputs.WrittenSince(began) {
		r.Code = ""
	} else if r.project != nil && len(r.project.Packages) > 0 {
		err = r.project.Keep(r.Code)
	}
	return errors.Join(err, write(request, r.cache))
}

func (r *run) analyse(ctx context.Context) error {
	toolchain, err := cargo.FindToolchain(ctx, installed.Outside{r.Repo, r.Workdir})
	if err == nil {
		r.project, err = project.Open(ctx, toolchain, r.Repo, r.Workdir, r.Config)
	}
	if err != nil {
		r.Retry = true
		r.addGap(r.Config.Zeroize.CargoManifest, "", "cargo cannot read it: "+err.Error())
		return ctx.Err()
	}
	defer r.project.Close()
	defer r.addUnaudited()
	r.Workspace, r.total = paths.Short(r.Repo, r.project.Workspace.Root), 1+len(r.project.Packages)
	if len(r.project.Packages) == 0 {
		return nil
	}
	other, err := r.withWipingFeatures(ctx)
	if err != nil {
		return err
	}
	build, err := r.build(ctx, r.project.Features, "Building with cargo")
	if err != nil {
		return err
	}
	for _, member := range r.project.Packages {
		report := r.checkPackage(ctx, member, other.wiped(member), true)
		other.explain(member, &report)
		if failure := whyNotBuilt(build, member, r.project.Records(member)); failure != "" {
			report.Gaps, r.Retry = slices.Insert(report.Gaps, 0, failure), true
		}
		r.add(member, report)
	}
	return nil
}

func (r *run) step(label string) {
	r.report(model.Progress{Label: label, Done: r.done, Total: r.total})
	r.done++
}

func (r *run) build(ctx context.Context, features cargo.Features, label string) (*cargo.Build, error) {
	r.step(label)
	build, err := r.project.BuildWith(ctx, features)
	if err != nil {
		return nil, err
	}
	r.project.Use(build)
	read := slices.Clone(build.Local)
	for _, member := range r.project.Workspace.Members {
		// Cargo too takes a build script to read all of its package.
		if member.Has("custom-build") {
			read = append(read, member.Dir())
		}
	}
	for _, record := range build.Records {
		for _, file := range record.Sources {
			if file = r.project.Original(record, file); paths.Inside(r.project.Top, file) && !paths.Inside(r.Workdir, file) {
				read = append(read, file)
			}
		}
	}
	for _, file := range read {
		r.Read = append(r.Read, paths.Short(r.Repo, file))
	}
	r.Read = slices.Compact(slices.Sorted(slices.Values(r.Read)))
	return build, nil
}

// whyNotBuilt returns "" for a package all of whose crates have been built.
func whyNotBuilt(build *cargo.Build, member *cargo.Package, records []*cargo.Record) string {
	if own := build.Errors[member.Manifest]; own != "" {
		return "it does not build: " + own
	}
	programs := len(slices.DeleteFunc(slices.Clone(records), func(r *cargo.Record) bool { return !r.Program }))
	switch {
	case build.Failure == nil && len(records) == 0:
		return "cargo builds no library or program of it with these features"
	case build.Failure == nil, len(records) > 0 && programs == member.Count("bin"):
		return ""
	}
	if _, missing := errors.AsType[cargo.MissingError](build.Failure); missing {
		return "it " + cannotFetch + build.Failure.Error() + ". " + ifMissing
	}
	if _, refused := errors.AsType[cargo.RefusedError](build.Failure); refused {
		return "it does not build confined: " + build.Failure.Error() + ". " + ifTrusted
	}
	return "it does not build: " + build.Failure.Error()
}

// checkPackage joins the reports on a package's library and programs. With evidence set, it also has them optimised.
func (r *run) checkPackage(ctx context.Context, member *cargo.Package, wiped map[string]bool, evidence bool) (all rules.Report) {
	r.step("Analysing " + member.Name)
	for _, record := range r.project.Records(member) {
		unit := rules.Unit{
			Crate: r.project.Crate(record), Manifest: paths.Short(r.Repo, member.Manifest), Wiped: wiped,
			Path: func(file string) string { return r.project.Shown(record, file) },
		}
		if evidence {
			unit.Optimise = optimiser{r, record}.optimise
		}
		report := r.checkCrate(ctx, unit)
		all.Objects = append(all.Objects, report.Objects...)
		all.Findings = append(all.Findings, report.Findings...)
		all.Gaps = slices.Concat(all.Gaps, report.Gaps, unreadGaps(r.project.Unread()), r.sourceGaps(record, report.Unread))
		r.project.Close()
	}
	return all
}

// checkCrate bounds the work in time, and keeps MIR that trips the analyser from ending the whole run.
func (r *run) checkCrate(ctx context.Context, unit rules.Unit) (report rules.Report) {
	limit := time.Duration(r.Config.Analysis.UnitTimeout) * time.Second
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	defer func() {
		if cause := recover(); cause != nil {
			report = rules.Report{Gaps: []string{fmt.Sprintf("the analyser has a fault that %s brings out: %v", unit.Crate.Name, cause)}}
		}
	}()
	report, err := rules.Check(ctx, r.Config, r.project.Words, unit)
	if err != nil {
		r.Retry = true
		report.Gaps = []string{fmt.Sprintf("%s took more than %s; raise unit_timeout_seconds", unit.Crate.Name, limit)}
	}
	return report
}

// sourceGaps names the unread files of a crate, but for generated and excluded ones.
func (r *run) sourceGaps(record *cargo.Record, unread []string) []string {
	var names []string
	for _, file := range unread {
		name := r.project.Shown(record, file)
		isGenerated := paths.Inside(r.project.Dir, r.project.Original(record, file))
		if !isGenerated && !r.Config.Zeroize.Exclude.Match(name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	slices.Sort(names)
	return []string{"the code in " + wording.Some(names, 3) + " was passed over, since only .rs files in the audited tree are read, " +
		"and none behind an absolute link"}
}

func unreadGaps(unread map[string][]program.Unread) (gaps []string) {
	for _, crate := range slices.Sorted(maps.Keys(unread)) {
		first := unread[crate][0]
		gaps = append(gaps, fmt.Sprintf("the MIR of %s cannot be read in %s, such as %.120q%s", crate,
			wording.Count(len(unread[crate]), "place"), first.Text, strings.TrimSuffix(" in "+first.Item, " in ")))
	}
	return gaps
}

func (r *run) add(member *cargo.Package, report rules.Report) {
	hash := r.project.Hash(member)
	for _, f := range report.Findings {
		f.Language, f.TUHash = zeroize.Rust, hash
	}
	r.Result.Objects, r.Result.Findings = append(r.Result.Objects, report.Objects...), append(r.Result.Findings, report.Findings...)
	r.addGap(member.Manifest, hash, strings.Join(report.Gaps, "; "))
}

// addGap lists a package, whose gap may be empty.
func (r *run) addGap(manifest, hash, gap string) {
	name := paths.Short(r.Repo, manifest)
	r.Result.Packages = append(r.Result.Packages, zeroize.CrateCoverage{UnitRef: zeroize.UnitRef{File: name, Hash: hash}, Gap: gap})
	if gap != "" {
		r.report(model.Progress{Label: "Analysing", Done: r.done, Total: r.total, Log: name + " was not analysed in full: " + gap})
	}
}

// addUnaudited lists the other manifests of a repository whose first we have picked ourselves.
func (r *run) addUnaudited() {
	if r.Config.Zeroize.CargoManifest != findManifest(r.Repo) {
		return
	}
	for _, name := range manifests(r.Repo)[1:] {
		manifest := filepath.Join(r.Repo, name)
		if !slices.ContainsFunc(r.project.Packages, func(p *cargo.Package) bool { return p.Manifest == manifest }) {
			r.addGap(manifest, "", "a run audits one workspace; name this one with --cargo-manifest, in another work directory")
		}
	}
}
