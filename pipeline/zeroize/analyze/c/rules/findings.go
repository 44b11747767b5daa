package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model/wording"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/toolchain/cxx"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// rate gives a finding's severity and confidence, or leaves either to its category and its evidence.
// Adding a correct wipe must never make a report worse, so whatever only a correct wipe brings to light is of low severity.
func (c *checker) rate(o *object, category zeroize.Category) (zeroize.Severity, zeroize.Confidence) {
	switch {
	case o.basis == besideWiped, o.basis == wiped && c.Names.Of(o.name).NoSecret():
		return zeroize.Low, zeroize.NeedsReview
	case category == zeroize.StackRetention || category == zeroize.RegisterSpill:
		// These are looked for only once the object itself is wiped.
		return zeroize.Low, ""
	case category == zeroize.InsecureHeapAlloc && len(o.final) > 0:
		// A block that is wiped can reach swap only while it is in use.
		return zeroize.Low, ""
	case o.basis == wiped && category == zeroize.SecretCopy:
		return zeroize.Low, ""
	case o.merelyWiped():
		// It may be mere tidiness, as where a signature is wiped.
		return zeroize.Medium, ""
	case o.basis == derived:
		return "", zeroize.Likely
	case o.basis == guessed:
		return "", zeroize.NeedsReview
	}
	return "", ""
}

// finding starts a finding at the object's declaration, with the reason why the object is sensitive.
func (c *checker) finding(o *object, stage Stage, category zeroize.Category, format string, args ...any) *Finding {
	f := &Finding{Stage: stage, Subject: o.number, Raw: zeroize.Raw{
		Category: category, File: o.file, Line: o.line, Symbol: o.name, Detail: fmt.Sprintf(format, args...),
		Object: &zeroize.Variable{Name: o.name, Type: o.typeName(), SizeBytes: o.bytes()},
	}}
	f.Function = o.in.source.Name
	f.Heap = o.life == freed || o.life == outlives || isContainer(o.typ)
	if o.in.Function.Name != f.Function {
		f.LinkageName = o.in.Function.Name
	}
	if o.Local != nil {
		f.Local, f.DeclLine = o.Local.Name, o.Local.SourceLine
	}
	f.Severity, f.Confidence = c.rate(o, category)
	if o.inferred() || o.copy != nil || o.basis == wiped && !o.merelyWiped() {
		f.Reached = o.reached
	}
	reason := strings.ReplaceAll(o.reason, "`", "")
	f.Chain = []zeroize.ChainStep{{File: o.file, Line: o.line, Place: o.name, Function: f.Function, Reason: reason}}
	f.note(zeroize.FromSource, "`%s` (`%s`) is taken for a secret because %s.", o.name, o.typeName(), o.reason)
	return f
}

// report is finding, and adds the result to the unit's.
func (c *checker) report(o *object, stage Stage, category zeroize.Category, format string, args ...any) *Finding {
	f := c.finding(o, stage, category, format, args...)
	c.findings = append(c.findings, f)
	return f
}

func (f *Finding) note(source zeroize.Source, format string, args ...any) {
	f.Evidence = append(f.Evidence, zeroize.Evidence{Source: source, Detail: fmt.Sprintf(format, args...)})
}

func (c *checker) locate(f *Finding, in *llvm.Instr) {
	if at := c.Module.Location(in); at.Line > 0 {
		f.File, f.Line = at.File, at.Line
	}
}

// locateWipe points at the wipe. A destructor is called from a closing brace, so there it points inside it.
func (c *checker) locateWipe(f *Finding, z *memory.Access) {
	c.locate(f, z.Instr)
	if cxx.EndsObject(z.Callee) && z.Site.Line > 0 && c.Audited(z.Site.File) {
		f.File, f.Line = z.Site.File, z.Site.Line
		f.InDestructor = true
	}
}

func (c *checker) hasLine(in *llvm.Instr) bool { return c.Module.Location(in).Line > 0 }

// line returns an instruction's source line or, for one that the compiler made up, that of the nearest before it.
func (c *checker) line(in *llvm.Instr) int {
	for _, earlier := range slices.Backward(in.Block.Instrs[:in.Index+1]) {
		if line := c.Module.Location(earlier).Line; line > 0 {
			return line
		}
	}
	return 0
}

// actor names what makes an access, for use in a sentence.
func (c *checker) actor(a *memory.Access) string {
	switch {
	case a.Instr.Op == "store" && a.Loop:
		return "a loop"
	case a.Instr.Op == "store":
		return "a store"
	case a.Callee == "":
		return "a call through a pointer"
	}
	return "`" + memory.SourceName(c.Module, a.Callee) + "`"
}

func capital(phrase string) string { return strings.ToUpper(phrase[:1]) + phrase[1:] }

// lines gives "line 3" or "lines 3, 5 and 8".
func lines(numbers []int) string {
	var words []string
	for _, n := range slices.Compact(slices.Sorted(slices.Values(numbers))) {
		words = append(words, strconv.Itoa(n))
	}
	if len(words) == 1 {
		return "line " + words[0]
	}
	return "lines " + wording.Join(words)
}

// describe gives "bytes 0–7 and 16–31".
func describe(spans []memory.Span) string {
	const most = 4
	var words []string
	// The complement of the complement has the same bytes, sorted and joined.
	everything := []memory.Span{memory.Whole}
	for _, s := range memory.Subtract(everything, memory.Subtract(everything, spans)) {
		switch {
		case s.End >= memory.Far/2:
			words = append(words, fmt.Sprintf("from %d on", s.Start))
		case s.Len() == 1:
			words = append(words, strconv.FormatInt(s.Start, 10))
		default:
			words = append(words, fmt.Sprintf("%d–%d", s.Start, s.End-1))
		}
	}
	if len(words) > most {
		words = append(words[:most], "more")
	}
	return "bytes " + wording.Join(words)
}

// attachments matches what only clutters an excerpt, such as noundef, #3 and !dbg in:
//
//	call void @use(ptr noundef %key) #3, !dbg !21
var attachments = regexp.MustCompile(`(?:, ![\w.]+ !\d+| #\d+)+$| noundef| nonnull| dereferenceable\(\d+\)`)

// excerpt quotes the IR around an instruction, with source lines in place of metadata.
func (c *checker) excerpt(m *llvm.Module, level string, marked *llvm.Instr) *zeroize.Excerpt {
	const before, after = 7, 4
	var near []*llvm.Instr
	position := 0
	for in := range marked.Block.Function.Instrs() {
		if in == marked {
			position = len(near)
		}
		near = append(near, in)
	}
	excerpt := &zeroize.Excerpt{Level: level}
	var text []string
	for _, in := range near[max(position-before, 0):min(position+after+1, len(near))] {
		if in.Index == 0 {
			text = append(text, in.Block.Name[1:]+":")
		}
		line := "  " + attachments.ReplaceAllString(wording.OneLine(strings.Join(m.Lines[in.Line:in.End+1], " ")), "")
		if at := m.Locations(in); len(at) > 0 && at[len(at)-1].Line > 0 {
			shown := max(slices.IndexFunc(at, func(l llvm.Location) bool { return c.Audited(l.File) }), 0)
			line += "  ; line " + strconv.Itoa(at[shown].Line)
		}
		text = append(text, line)
		if in == marked {
			excerpt.Mark = len(text)
		}
	}
	excerpt.Text = strings.Join(text, "\n")
	return excerpt
}
