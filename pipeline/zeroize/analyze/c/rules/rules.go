// Package rules decides which objects of a unit hold secrets, and which of the eleven faults each has.
//
// For each function, objects.go lists what dies there, and sensitive.go, usage.go and reached.go pick what is secret.
// wipes.go and copies.go then judge the unoptimised IR. Last, optimised.go and assembly.go look for each wipe in the
// optimised code, and shipped.go in the machine code where the project builds with gcc or link-time optimisation.
package rules

import (
	"cmp"
	"context"
	"slices"

	"auditdesk/configs"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze/flow"
	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/analyze/names"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// Rules holds the settings in the form that the checks use. It is safe for concurrent use.
type Rules struct {
	Library *memory.Library
	Names   *names.Judge

	config configs.Config
}

// New prepares validated settings.
func New(config configs.Config) *Rules {
	a := config.Analysis
	return &Rules{config: config, Names: names.New(config), Library: &memory.Library{
		Wipers: config.Zeroize.ApprovedWipeFuncs, Frees: a.FreeFuncs, Locks: a.LockFuncs,
		SoundsLikeWipe: func(name string) bool { return names.Has(name, a.WipeWords) },
	}}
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
	// Secrets are those of its objects that the flow through the whole project reaches.
	Secrets flow.Secrets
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
	// Reached names the object among the unit's Secrets. The chain is added from there, so that a stored report has no
	// lines of other units in it.
	Reached flow.ObjectKey `json:",omitzero"`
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

// Flow reads what the search for secrets needs of a unit.
func (r *Rules) Flow(unit Unit) flow.Unit {
	c := &checker{Rules: r, Unit: unit}
	extractor := flow.Extractor{Config: r.config.Analysis, Names: r.Names, Library: r.Library, Audited: unit.Audited, Marked: c.marked}
	return extractor.Extract(unit.Module)
}

// Check examines a unit. It builds optimised code only if the unit has a sensitive object.
// A failure of those builds is part of the report; the error is the context's.
func (r *Rules) Check(ctx context.Context, project Project, unit Unit) (Report, error) {
	c := &checker{Rules: r, Project: project, Unit: unit, failures: map[Stage]string{}}
	c.Wiper = cmp.Or(c.wipingMacro(), project.Wiper)
	for _, f := range unit.Module.Functions {
		if c.isAudited(f) && ctx.Err() == nil {
			c.checkFunction(c.scan(f))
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

func (c *checker) isAudited(f *llvm.Function) bool {
	source, ok := f.Subprogram()
	return ok && f.Defined() && c.Audited(source.File) && !c.Names.IsSelfTest(source.Name)
}

func (c *checker) scan(f *llvm.Function) *function {
	source, _ := f.Subprogram()
	body := memory.Scan(c.Module, f, c.Library)
	c.Index.Apply(c.Number, body)
	return &function{Body: body, source: source}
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
