// Package poc makes, runs and verifies the programs that look for a secret in their own memory after a call.
package poc

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/wording"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/zeroize/analyze"
	"auditdesk/pipeline/zeroize/poc/harness"
	"auditdesk/pipeline/zeroize/toolchain/clang"
	"auditdesk/pipeline/zeroize/workdir"
)

const generator = zeroize.Generator

// Request says what to prove. Repo and Workdir are absolute.
type Request struct {
	Repo, Workdir string
	// Units are all those of the compile database: a PoC may have to link with units that were not analysed.
	Units []zeroize.Unit
	// Findings are the interim ones, and nil before the analysis has run.
	Findings []zeroize.Finding
	// Basis is the code as it is now. Without one, results are taken as they are.
	Basis  *analyze.Basis
	Config configs.Config
	Now    func() time.Time
}

func (r Request) dir() workdir.Dir { return workdir.Dir(r.Workdir) }

// Folder is where the PoCs' sources are.
func (r Request) Folder() string { return r.dir().PoCFolder(r.Config.Zeroize.PoCOutputDir) }

// Job is one PoC to build and run.
type Job struct {
	Finding zeroize.Finding
	// Plugin is the entry of a manifest that the plugin wrote, and Source its text. It is nil for a PoC of ours.
	Plugin *zeroize.PoC
	Source string
	// Target lacks its Build, whose compiler is looked for when the job runs.
	Target harness.Target
	unit   zeroize.Unit
	// ships is set where the Target's level is the database's own.
	ships bool
	// Obstacle says why no PoC can be made, where that is known without running anything.
	Obstacle string
}

// Plan is the PoC stage as the work directory and the user's setups leave it.
type Plan struct {
	Request
	// Jobs are those left to do.
	Jobs []Job
	// Makefile is the plugin's, where its PoCs are to run.
	Makefile string
	// foreign is set where another tool has been through this stage.
	foreign bool
	set     zeroize.PoCSet
	// These go by the finding's number. Every finding has a job, done or not.
	jobs      map[string]Job
	stored    map[string]validation
	standings map[string]standing
}

// NewPlan works out what is left to do. It writes nothing.
func NewPlan(r Request, answers model.Answers) (p *Plan, err error) {
	p = &Plan{Request: r, jobs: map[string]Job{}, stored: map[string]validation{}, standings: map[string]standing{}}
	if r.Findings == nil {
		return p, nil
	}
	if p.set, err = r.dir().PoCs(r.Folder(), ""); err != nil {
		return nil, err
	}
	for _, f := range r.Findings {
		p.jobs[f.ID] = p.generated(f, answers)
	}
	if err := p.weighAll(); err != nil {
		return nil, err
	}
	// Another tool's stage is finished, and not done again.
	p.foreign = slices.ContainsFunc(p.set.Entries, func(e zeroize.PoCEntry) bool { return e.Manifest.Generator != generator })
	if p.foreign {
		p.planPlugin(p.set.Entries)
		return p, nil
	}
	for _, f := range r.Findings {
		if r.Config.Zeroize.WantsPoC(f.Category) && p.standings[f.ID] != current {
			p.Jobs = append(p.Jobs, p.jobs[f.ID])
		}
	}
	return p, nil
}

// Runnable returns the jobs that would run code.
func (p *Plan) Runnable() []Job {
	return slices.DeleteFunc(slices.Clone(p.Jobs), func(j Job) bool { return j.Obstacle != "" })
}

// Hash changes with what would run.
func (p *Plan) Hash() string {
	parts := []string{p.Makefile, p.Folder(), p.Config.Analysis.Clang}
	for _, job := range p.Runnable() {
		parts = append(parts, job.fingerprint())
	}
	return model.Hash(parts...)
}

func (j Job) fingerprint() string {
	if j.Plugin != nil {
		return model.Hash(append(j.Commands(), j.Finding.ID, j.Source)...)
	}
	t := j.Target
	return model.Hash(t.Name, t.Function, t.Variable, t.Level, j.unit.Hash, j.Obstacle, t.Setup.Statements, t.Setup.Definitions)
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// pocName is a PoC's make target, and its files' names without their endings.
func pocName(findingID string, category zeroize.Category) string {
	return notInName.ReplaceAllString(strings.ToLower("poc_"+findingID+"_"+string(category)), "_")
}

// call matches the wipe( of: wipe(key, sizeof key);
var call = regexp.MustCompile(`(\w+)\(`)

func (p *Plan) generated(f zeroize.Finding, answers model.Answers) Job {
	file := paths.Absolute(p.Repo, f.Location.File)
	level, _ := level(f)
	job := Job{Finding: f, Target: harness.Target{
		Name:     pocName(f.ID, f.Category),
		Title:    fmt.Sprintf("%s: %s at %s:%d", f.ID, f.Category, f.Location.File, f.Location.Line),
		Function: cmp.Or(f.LinkageName, f.Function), File: file, Line: cmp.Or(f.DeclLine, f.Location.Line),
		Variable: variable(f), Size: f.Object.SizeBytes, Category: f.Category, Level: level, Setup: setup(f, answers),
		FixCalls: wording.Each(call.FindAllStringSubmatch(f.FixCode, -1), func(m []string) string { return m[1] }),
	}}
	unit := slices.IndexFunc(p.Units, func(u zeroize.Unit) bool { return u.Hash == f.TUHash })
	if unit < 0 {
		unit = slices.IndexFunc(p.Units, func(u zeroize.Unit) bool { return u.File == file })
	}
	switch {
	case job.IsRust():
		return p.rustJob(job)
	case unit < 0:
		job.Obstacle = "the compile database has no unit for the finding's file"
	case job.Target.Variable == "":
		job.Obstacle = "the finding names no variable"
	default:
		job.unit = p.Units[unit]
		// A unit whose flags cannot be read fails when the job runs.
		if own, err := clang.Clean(job.unit.Directory, job.unit.File, job.unit.Arguments); err == nil && own.Level != "O0" {
			job.Target.Level, job.ships = own.Level, true
		}
	}
	return job
}

// variable is the way to the object from a local of the function.
func variable(f zeroize.Finding) string {
	name := f.Object.Name
	rest, member := strings.CutPrefix(name, f.Local)
	switch {
	case f.Local == "", member && (strings.HasPrefix(rest, ".") || strings.HasPrefix(rest, "->")):
		return name
	case f.Local == "this" && name != "this" && name != "*this":
		return "this->" + name[strings.LastIndex(name, ":")+1:]
	}
	return f.Local
}

var levelWord = regexp.MustCompile(`\bO[123sz]\b`)

// level returns the optimisation level at which a finding's fault shows, and whether that is known or a guess.
// It is for a unit that the database does not optimise.
func level(f zeroize.Finding) (level string, known bool) {
	if !harness.FromOptimiser(f.Category) {
		return "O0", true
	}
	var said []string
	if e := f.CompilerEvidence; e != nil && f.Category == zeroize.OptimizedAwayZeroize {
		said = append(said, e.GoneAt, e.DiffSummary)
	}
	for _, excerpt := range []*zeroize.Excerpt{f.Assembly, f.IRAfter} {
		if excerpt != nil {
			said = append(said, excerpt.Level)
		}
	}
	level = levelWord.FindString(strings.Join(said, " "))
	if level != "" {
		return level, true
	}
	return "O2", f.Category != zeroize.OptimizedAwayZeroize
}
