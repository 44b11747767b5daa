package rustpoc

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model/wording"
	"auditdesk/pipeline/zeroize/analyze/rust/program"
	"auditdesk/pipeline/zeroize/analyze/rust/secrets"
	"auditdesk/pipeline/zeroize/toolchain/mir"
)

// site is code that has to stand in a certain module, for the private items there.
type site struct {
	name string
	// file is as a span names it, and module is the inline one in it, or "".
	file, module string
	offset       int
	code         []string
}

func behind(d *program.Def, name string, code []string) site {
	s := site{name: name, code: code}
	s.file, s.offset = d.Behind()
	if declared := d.Declaration(); declared.Type != nil && !declared.InMacro {
		s.module = innermost(declared.Modules)
	}
	return s
}

func innermost(modules []string) string {
	if len(modules) == 0 {
		return ""
	}
	return modules[len(modules)-1]
}

func block(head string, lines ...string) []string {
	code := []string{head + " {"}
	for _, line := range lines {
		code = append(code, "    "+line)
	}
	return append(code, "}")
}

// writer writes the source of one PoC.
type writer struct {
	*subject
	target Target
	words  *secrets.Words
	types  []*program.Def
	// sites has that of the PoC itself first.
	sites []site
	// needsSetup says what only the user can make, if there is no setup yet.
	needsSetup string
}

func newWriter(s *subject, target Target, words *secrets.Words) *writer {
	w := &writer{subject: s, target: target, words: words}
	if s.field != nil {
		w.sites = []site{behind(s.field.Def, "poc", w.entry(w.dropValue()))}
	} else {
		d := s.declaration
		own := site{name: "poc", file: s.function.Locals[0].Span.File, module: innermost(d.Modules), offset: d.End}
		if d.Impl != nil {
			own.offset = d.Impl.End
		}
		own.code = w.entry(w.callFunction())
		w.sites = []site{own}
	}
	w.addMakers()
	return w
}

// simplify leaves out the code that makes the crate's other types, and reports whether there was any.
func (w *writer) simplify() bool {
	needed := 1
	if len(w.types) > 0 && w.field != nil && w.types[0] == w.field.Def {
		needed++
	}
	had := len(w.sites)
	w.sites = w.sites[:min(had, needed)]
	return had > needed
}

// planMark stands for the plan, which is known only once the secret has been recorded.
const planMark = "@PLAN@"

func (w *writer) entry(body []string) []string {
	search := "Dead"
	if w.field != nil || IsLeak(w.target.Finding) {
		search = "All"
	} else if w.storage.Heap && w.storage.Inline == 0 {
		search = "Freed"
	}
	// The names are such that they hide none of the crate's.
	return slices.Concat(
		lines(w.target.Setup.Definitions),
		block("fn auditdesk_run()", body...),
		[]string{`#[unsafe(export_name = "main")]`},
		block(`extern "C" fn auditdesk_main() -> i32`, `poc::main("`+planMark+`", poc::Search::`+search+", auditdesk_run)"))
}

func lines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(text, "\n")
}

// withSetup puts the user's statements between the making of the inputs and their use. Where only the user can make one
// and has not yet, the PoC just says what the setup has to declare.
func (w *writer) withSetup(making, missing, use []string) []string {
	if len(missing) > 0 && w.target.Setup.Statements == "" {
		w.types, w.needsSetup = nil, "it is generic, so a setup has to declare "+strings.Join(missing, " and ")
		return []string{"// " + w.needsSetup}
	}
	return slices.Concat(making, lines(w.target.Setup.Statements), use)
}

// declare is the form that Inputs reads.
func declare(name, value, typ string) string {
	return fmt.Sprintf("let mut %s = %s; // input: %s", name, value, mir.Short(typ))
}

var (
	declared  = regexp.MustCompile(`(?m)^ *let mut (\w+) = .*; // input: (.+)$`)
	toDeclare = regexp.MustCompile("(?m)^ *// it is generic, so a setup has to declare (.+)$")
)

// Inputs returns the variables in a PoC's source that a setup can change or has to declare, each with its type.
func Inputs(source string) (inputs []string) {
	for _, m := range declared.FindAllStringSubmatch(source, -1) {
		inputs = append(inputs, m[1]+": "+m[2])
	}
	if m := toDeclare.FindStringSubmatch(source); m != nil {
		inputs = append(inputs, strings.Split(m[1], " and ")...)
	}
	return inputs
}

func (w *writer) dropValue() []string {
	d := w.field.Def
	var making, missing []string
	if typ, _ := d.Instance(); canMake(d) {
		w.types = []*program.Def{d}
		making = []string{declare("value", "<"+typ+" as poc::Make>::make()", typ)}
	} else {
		missing = []string{"value: " + d.Name()}
	}
	heap := strconv.FormatBool(w.field.Storage().Heap)
	record := "poc::holds(unsafe { &raw const value." + w.field.Name + " }, " + heap + ");"
	if variant := w.field.Variant; variant != "" {
		record = fmt.Sprintf("if let %s::%s { %s: ref field, .. } = *value { poc::holds(field, %s); }",
			d.Name(), variant, w.field.Name, heap)
	}
	return w.withSetup(making, missing, []string{
		"let value = poc::black_box(poc::Box::new(value));", record,
		"poc::observe(move || poc::discard(value));", "poc::conclude(false)",
	})
}

// source is the PoC's file, a module of the crate. It has only a macro, which each site expands where it has to stand.
func (w *writer) source(plan string) string {
	var arms []string
	for _, s := range w.sites {
		arms = append(arms, "// Expanded in "+strconv.Quote(s.file)+".")
		item := block("const _: () =", append([]string{"extern crate auditdesk_poc as poc;"}, s.code...)...)
		item[len(item)-1] += ";"
		arm := block("("+s.name+") =>", item...)
		arm[len(arm)-1] += ";"
		arms = append(arms, arm...)
	}
	head := []string{
		"// " + wording.OneLine(w.target.Title),
		"// Written by auditdesk. It exits with 0 if the secret is left in memory, 1 if it is gone, and 2 if the run proves nothing.",
		"", "#[macro_export]",
	}
	text := strings.Join(append(head, block("macro_rules! auditdesk_site", arms...)...), "\n") + "\n"
	return strings.Replace(text, planMark, plan, 1)
}
