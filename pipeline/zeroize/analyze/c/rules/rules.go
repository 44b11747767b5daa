// Package rules decides which objects of a unit hold secrets, and which of the eleven faults each has.
//
// For each function, objects.go lists what dies there, and sensitive.go and usage.go pick what is secret. wipes.go and
// copies.go then judge the unoptimised IR. Last, optimised.go and assembly.go look for each wipe in the optimised code,
// and shipped.go in the machine code where the project builds with gcc or link-time optimisation.
package rules

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"auditdesk/configs"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// Rules holds the settings in the form that the checks use. It is safe for concurrent use.
type Rules struct {
	Library *memory.Library

	config   configs.Config
	patterns []*regexp.Regexp
	markers  []*regexp.Regexp
}

// New prepares validated settings.
func New(config configs.Config) *Rules {
	a := config.Analysis
	r := &Rules{config: config, Library: &memory.Library{
		Wipers: config.Zeroize.ApprovedWipeFuncs, Frees: a.FreeFuncs, Locks: a.LockFuncs,
		SoundsLikeWipe: func(name string) bool { return match(words(name), a.WipeWords) != "" },
	}}
	for _, pattern := range config.Zeroize.SensitiveNameRegex {
		if re, err := regexp.Compile(pattern); err == nil {
			r.patterns = append(r.patterns, re)
		}
	}
	for _, marker := range config.Zeroize.ExplicitSensitiveMarkers {
		r.markers = append(r.markers, regexp.MustCompile(regexp.QuoteMeta(strings.ToValidUTF8(marker, ""))))
		if re, err := regexp.Compile(marker); err == nil {
			r.markers = append(r.markers, re)
		}
	}
	return r
}

// Project is what the checks need to know beyond one unit.
type Project struct {
	Index *memory.Index
	// Wiper is the function that fixes call.
	Wiper string
	// LocksAll is set if the program locks all its memory.
	LocksAll bool
}

// Unit is one translation unit, and the ways to get at what else is known of it.
type Unit struct {
	// Number is its position in the Index.
	Number int
	// Module is the IR at O0.
	Module *llvm.Module
	// Audited reports whether a file is the project's own.
	Audited func(file string) bool
	// Text returns a line of a source file, or "".
	Text func(file string, line int) string
	// Optimise returns the IR at a level, with line tables and value names.
	Optimise func(ctx context.Context, level string) (*llvm.Module, error)
	// Assemble turns optimised IR into assembly.
	Assemble func(ctx context.Context, level, ir string) (string, error)
	Shipped  Shipped
}

// Stage says which analyser's file a finding belongs in.
type Stage string

// The stages, as finding ids spell them.
const (
	Source   Stage = "SRC"
	IR       Stage = "IR"
	Assembly Stage = "ASM"
	CFG      Stage = "CFG"
	Semantic Stage = "SIR"
)

// Finding is a fault without its id. Its file names are absolute.
type Finding struct {
	zeroize.Raw
	Stage Stage
	// Subject is the position of its object among the Report's.
	Subject int
	// InDestructor is set where its place is a destructor, which many objects may share.
	InDestructor bool `json:",omitempty"`
	// Replaces is the plainer finding that this one supersedes.
	Replaces *Finding `json:",omitempty"`
}

// Report is what was found in a unit.
type Report struct {
	Objects  []zeroize.Object
	Findings []*Finding
	// Failures says, for a stage that could not run, why.
	Failures map[Stage]string
	// Questioned is set where a compiler may remove one of the wipes. Unbuilt says why the shipped build could not be asked.
	Questioned bool   `json:",omitempty"`
	Unbuilt    string `json:",omitempty"`
}

type checker struct {
	*Rules
	Project
	Unit
	objects  []*object
	findings []*Finding
	failures map[Stage]string
	globals  globals
	// questioned and unbuilt become those of the Report.
	questioned bool
	unbuilt    string
}

// Check examines a unit. It builds optimised code only if the unit has a sensitive object.
// A failure of those builds is part of the report; the error is the context's.
func (r *Rules) Check(ctx context.Context, project Project, unit Unit) (Report, error) {
	c := &checker{Rules: r, Project: project, Unit: unit, failures: map[Stage]string{}}
	c.Wiper = cmp.Or(c.wipingMacro(), project.Wiper)
	for _, f := range unit.Module.Functions {
		if source, ok := f.Subprogram(); ok && f.Defined() && unit.Audited(source.File) && ctx.Err() == nil {
			body := memory.Scan(unit.Module, f, r.Library)
			project.Index.Apply(unit.Number, body)
			c.checkFunction(&function{Body: body, source: source})
		}
	}
	c.copiesInGlobals()
	if err := c.checkOptimised(ctx); err != nil {
		c.failures[IR] = err.Error()
	}
	report := Report{Failures: c.failures, Findings: c.findings, Questioned: c.questioned, Unbuilt: c.unbuilt}
	for _, o := range c.objects {
		report.Objects = append(report.Objects, c.inventory(o))
	}
	for _, f := range c.findings {
		conclude(f)
	}
	return report, ctx.Err()
}

type function struct {
	*memory.Body
	source llvm.Subprogram
}

func (c *checker) checkFunction(f *function) {
	objects := c.sensitive(f)
	for _, o := range objects {
		c.add(o)
		c.checkWipes(o)
		c.allocation(o)
		c.passedByValue(o)
	}
	for _, region := range f.Regions {
		if !slices.ContainsFunc(objects, func(o *object) bool { return o.Region == region }) {
			c.outliving(f, region)
			c.global(f, region, objects)
		}
	}
}

// add puts an object in the unit's inventory.
func (c *checker) add(o *object) {
	o.number = len(c.objects)
	c.objects = append(c.objects, o)
}

// conclude lists a finding's signals, and claims the confidence that they support.
func conclude(f *Finding) {
	for _, e := range f.Evidence {
		if !slices.Contains(f.EvidenceSource, e.Source) {
			f.EvidenceSource = append(f.EvidenceSource, e.Source)
		}
	}
	if f.Confidence == "" {
		f.Confidence = zeroize.Likely
		if len(f.EvidenceSource) > 1 {
			f.Confidence = zeroize.Confirmed
		}
	}
	if f.Replaces != nil {
		conclude(f.Replaces)
	}
}
