package rules

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"auditdesk/configs"
	"auditdesk/pipeline/shared/parallel"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/zeroize/analyze/flow"
	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/toolchain/clang"
	"auditdesk/pipeline/zeroize/toolchain/clang/clangtest"
	"auditdesk/pipeline/zeroize/toolchain/compiledb"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

var (
	project  = flag.String("project", "", "the repository, with a compile database, that the benchmark measures")
	settings = flag.String("settings", "", "settings in YAML, such as 'wide_search: true'")
	sample   = flag.Int("sample", 20, "how many of the findings to print, drawn at random")
)

// BenchmarkLeaveTheWipeOut takes each local that a project's maintainers wipe, and asks whether it would be judged secret
// without that wipe. It prints those that would not, and a random sample of the findings for someone to read.
func BenchmarkLeaveTheWipeOut(b *testing.B) {
	repo, err := filepath.Abs(cmp.Or(*project, "../../../../../testdata/demo/zeroize/project"))
	if err != nil {
		b.Fatal(err)
	}
	config := configs.Default()
	if _, err := config.Merge("-settings", *settings); err != nil {
		b.Fatal(err)
	}
	// The optimised builds have no say in what is secret.
	config.Zeroize.OptLevels = []string{"O0"}
	for b.Loop() {
		measure(b, newStudy(New(config), repo, compileAll(b, repo)))
	}
}

// compileAll returns the unoptimised IR of each unit that compiles.
func compileAll(b *testing.B, repo string) []string {
	db, err := compiledb.Load(compiledb.Find(repo), repo)
	if err != nil {
		b.Fatal(err)
	}
	compiler, texts := clangtest.Find(b), make([]string, len(db.Units))
	_ = parallel.Try(b.Context(), len(db.Units), func(ctx context.Context, i int) error {
		u := db.Units[i]
		flags, err := clang.Clean(u.Directory, u.File, u.Arguments)
		if err == nil {
			texts[i], err = compiler.IR(ctx, flags, "O0")
		}
		if err != nil {
			fmt.Printf("left out: %s: %v\n", paths.Short(repo, u.File), err)
		}
		return nil
	})
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// study is a project with all its units in memory.
type study struct {
	repo     string
	checkers []*checker
	program  *flow.Program
	options  flow.Options
}

func newStudy(r *Rules, repo string, texts []string) *study {
	s := &study{repo: repo, options: flow.Options{Wide: r.config.Analysis.WideSearch}}
	var summaries []memory.Summaries
	var flows []flow.Unit
	files := map[string][]string{}
	text := func(file string, line int) string {
		if files[file] == nil {
			data, _ := os.ReadFile(file) // A file that is gone has no markers.
			files[file] = strings.Split(string(data), "\n")
		}
		return files[file][min(max(line, 1), len(files[file]))-1]
	}
	for _, ir := range texts {
		m, err := llvm.Parse(ir)
		if err != nil {
			panic(err)
		}
		unit := Unit{Number: len(flows), Module: m, Text: text, Audited: func(file string) bool { return strings.HasPrefix(file, repo) }}
		summaries, flows = append(summaries, memory.Summarise(m, r.Library)), append(flows, r.Flow(unit))
		s.checkers = append(s.checkers, &checker{Rules: r, Unit: unit})
	}
	index := memory.NewIndex(r.Library, summaries)
	s.program = flow.Link(flows, index)
	for i, secrets := range s.program.Secrets(s.options) {
		s.checkers[i].Project, s.checkers[i].Secrets = Project{Index: index, Wiper: "explicit_bzero"}, secrets
	}
	return s
}

func measure(b *testing.B, s *study) {
	wiped, found := 0, 0
	// A function in a header is met in several units.
	seen := map[string]bool{}
	for _, c := range s.checkers {
		for _, o := range c.wipedLocals() {
			place := fmt.Sprintf("%s:%d %s in %s", paths.Short(s.repo, o.file), o.line, o.name, o.in.source.Name)
			if seen[place] {
				continue
			}
			seen[place] = true
			wiped++
			if s.isSecretWithoutItsWipe(*c, o) {
				found++
			} else {
				fmt.Println("missed:", place)
			}
		}
	}
	findings := s.findings(b)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(findings), func(i, j int) { findings[i], findings[j] = findings[j], findings[i] })
	for _, finding := range findings[:min(*sample, len(findings))] {
		fmt.Print(finding)
	}
	b.ReportMetric(float64(wiped), "wiped")
	b.ReportMetric(float64(found), "judged-secret")
	b.ReportMetric(float64(len(findings)), "findings")
}

// wipedLocals lists the locals with room for a secret that are wiped on purpose, and not by a callee in passing. Tests are left out.
func (c *checker) wipedLocals() (locals []*object) {
	for _, f := range c.Module.Functions {
		if !c.isAudited(f) {
			continue
		}
		function := c.scan(f)
		for _, region := range function.Regions {
			for _, o := range c.candidates(function, region) {
				c.findWipes(o)
				isCandidate := o.life == onStack && !o.isRegister() && c.payload(o.typ) != nil
				if isCandidate && !c.Names.IsTest(function.source.Name) && c.byWipe(o) && o.basis == wiped {
					locals = append(locals, o)
				}
			}
		}
	}
	return locals
}

func (s *study) isSecretWithoutItsWipe(c checker, local *object) bool {
	key := flow.ObjectKey{Function: local.in.Function.Name, ID: local.Address}
	if secret, ok := c.Secrets[key]; ok && secret.Tier >= flow.Wiped {
		options := s.options
		options.Unit, options.Unwiped = c.Number, key
		c.Secrets = s.program.Secrets(options)[c.Number]
	}
	f := c.scan(local.in.Function)
	region := f.Resolve(llvm.Value{Text: local.Address}).Region
	region.Accesses = slices.DeleteFunc(region.Accesses, func(a *memory.Access) bool { return a.Kind == memory.Zero })
	return slices.ContainsFunc(c.sensitive(f), func(o *object) bool { return o.Region == region })
}

// findings describes one finding for each object that has any.
func (s *study) findings(b *testing.B) (list []string) {
	seen := map[string]bool{}
	for _, c := range s.checkers {
		report, err := c.Check(b.Context(), c.Project, c.Unit)
		if err != nil {
			b.Fatal(err)
		}
		for _, f := range report.Findings {
			o := report.Objects[f.Subject]
			place := fmt.Sprintf("%s:%d %s in %s", paths.Short(s.repo, o.File), o.Line, o.Name, o.Function)
			if seen[place] {
				continue
			}
			seen[place] = true
			text := fmt.Sprintln("finding:", place, f.Category, f.Confidence, f.Severity)
			for _, step := range f.FullChain(c.Secrets) {
				text += fmt.Sprintf("    %s:%d %s: %s\n", filepath.Base(step.File), step.Line, step.Place, step.Why())
			}
			list = append(list, text)
		}
	}
	return list
}
