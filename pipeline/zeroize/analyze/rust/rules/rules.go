// Package rules finds the faults of a crate: in its types (types.go), along the paths of its functions (locals.go), at
// single calls (calls.go) and, last, in what the optimiser makes of it (optimised.go, slots.go).
package rules

import (
	"context"
	"path/filepath"
	"slices"

	"auditdesk/configs"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze/rust/program"
	"auditdesk/pipeline/zeroize/analyze/rust/secrets"
	"auditdesk/pipeline/zeroize/toolchain/rustsrc"
)

// Unit is one crate, and the ways to get at what else is known of it.
type Unit struct {
	Crate *program.Crate
	// Manifest is its package's, and Path names a file of a span. Both are as findings have them.
	Manifest string
	Path     func(file string) string
	// Wiped names what a build with further features wipes.
	Wiped map[string]bool
	// Optimise compiles the crate with some insertions. Where it is nil, the findings rest on MIR alone.
	Optimise func(ctx context.Context, level string, edits rustsrc.Edits) (Optimised, error)
}

// Optimised is what rustc gives for the functions that the edits have exported.
type Optimised struct {
	IR, Remarks string
	// Assembly is empty on a processor whose code we do not read.
	Assembly string
}

// Stage says which file a finding belongs in.
type Stage string

// The stages, as finding ids spell them.
const (
	Source   Stage = "SRC"
	MIR      Stage = "MIR"
	IR       Stage = "IR"
	Assembly Stage = "ASM"
)

// Finding is a fault without its id.
type Finding struct {
	zeroize.Raw
	Stage   Stage
	Subject zeroize.Object
}

// Report is what was found in a crate.
type Report struct {
	Objects  []zeroize.Object
	Findings []*Finding
	// Gaps say what could not be looked at.
	Gaps []string
	// Unread are the crate's files with code that was passed over for want of their source, as spans name them.
	Unread []string
}

type checker struct {
	Unit
	Report
	config    configs.Config
	functions []*program.Func
	secrets   *secrets.Finder
	// plain and slots wait for the optimised code.
	plain []plainWipe
	slots []slot
	// movedTypes has the finding about the moves of each type.
	movedTypes map[*program.Def]*Finding
}

// Check examines a crate. The error is the context's.
func Check(ctx context.Context, config configs.Config, words *secrets.Words, unit Unit) (Report, error) {
	c := &checker{Unit: unit, config: config, functions: unit.Crate.ReadAll(), movedTypes: map[*program.Def]*Finding{}}
	c.secrets = secrets.Find(unit.Crate, c.functions, words, unit.Wiped)
	for _, d := range unit.Crate.Defs() {
		if d.Declaration() != nil {
			c.checkType(d)
		}
	}
	for _, f := range c.functions {
		if ctx.Err() != nil {
			return Report{}, ctx.Err()
		}
		if unit.Crate.Source(f.Locals[0].Span.File) != nil {
			c.checkLocals(f)
			c.checkCalls(f)
		}
	}
	c.Unread = c.unreadFiles()
	c.checkCrate()
	c.checkOptimised(ctx)
	for _, f := range c.Findings {
		for _, e := range f.Evidence {
			if !slices.Contains(f.EvidenceSource, e.Source) {
				f.EvidenceSource = append(f.EvidenceSource, e.Source)
			}
		}
	}
	return c.Report, ctx.Err()
}

// unreadFiles leaves out those that the crate includes only as data.
func (c *checker) unreadFiles() (files []string) {
	hasFunction := map[string]bool{}
	for _, f := range c.functions {
		hasFunction[f.Locals[0].Span.File] = true
	}
	for _, file := range c.Crate.Files {
		isCode := hasFunction[file] || filepath.Ext(file) == ".rs"
		if isCode && c.Crate.Source(file) == nil {
			files = append(files, file)
		}
	}
	return files
}

func (c *checker) wide() bool { return c.config.Analysis.WideSearch }

// checkCrate reports a crate that has secrets and wipes nothing at all.
func (c *checker) checkCrate() {
	if !c.wide() || len(c.Findings) == 0 || slices.ContainsFunc(c.Objects, func(o zeroize.Object) bool { return o.HasWipe }) {
		return
	}
	first := c.Findings[0]
	f := &Finding{Stage: Source, Subject: first.Subject, Raw: zeroize.Raw{
		Category: zeroize.MissingSourceZeroize, Severity: zeroize.Low, Confidence: zeroize.NeedsReview,
		File: c.Manifest, Line: 1, Symbol: c.Crate.Name, Object: &zeroize.Variable{Name: c.Crate.Name, Type: "crate"},
		Detail: "The crate `" + c.Crate.Name + "` holds secrets and wipes none of them.",
		Fix:    "Add the `zeroize` crate, and wipe the secrets that the other findings name.",
	}}
	f.FixCode, f.MIR = "[dependencies]\nzeroize = \"1\"", first.MIR
	f.note(zeroize.FromSource, "No secret in it has a wipe; the first is `%s` in %s.", first.Symbol, first.File)
	c.Findings = append(c.Findings, f)
}
