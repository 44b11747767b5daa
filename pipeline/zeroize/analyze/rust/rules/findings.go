package rules

import (
	"fmt"
	"slices"
	"strings"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze/rust/program"
	"auditdesk/pipeline/zeroize/analyze/rust/secrets"
	"auditdesk/pipeline/zeroize/toolchain/mir"
)

// object is a field or a variable that holds a secret.
type object struct {
	name    string
	typ     *mir.Type
	storage program.Storage
	secret  *secrets.Secret
	// file is as a span names it.
	file string
	line int
	// A field has no function.
	field    *program.Field
	function *program.Func
	// variable is set where the object is a whole one.
	variable *mir.Variable
	// wipe names the function that wipes it somewhere, if any does.
	wipe string
}

// fault is a row of the table of rules.
type fault struct {
	stage    Stage
	category zeroize.Category
	severity zeroize.Severity
}

func (o *object) bytes() int64 {
	if o.storage.Guessed || o.storage.Heap {
		return 0
	}
	return o.storage.Inline
}

func (c *checker) entry(o *object) zeroize.Object {
	entry := zeroize.Object{
		Name: o.name, Type: mir.Short(o.typ.Text), SizeBytes: o.bytes(), File: c.Path(o.file), Line: o.line,
		Confidence: zeroize.ByType, Heuristic: o.secret.Reason, HasWipe: o.wipe != "", WipeAPI: o.wipe,
	}
	if o.secret.Marked {
		entry.Confidence = zeroize.ByAnnotation
	}
	if o.function != nil {
		entry.Function = o.function.Title()
	}
	return entry
}

// report starts a finding at the object's declaration, with the reason why the object is sensitive.
func (c *checker) report(o *object, kind fault, format string, args ...any) *Finding {
	subject := c.entry(o)
	f := &Finding{Stage: kind.stage, Subject: subject, Raw: zeroize.Raw{
		Category: kind.category, Severity: kind.severity, Confidence: zeroize.Likely, File: subject.File, Line: o.line, Symbol: o.name,
		Object: &zeroize.Variable{Name: o.name, Type: subject.Type, SizeBytes: subject.SizeBytes}, Detail: fmt.Sprintf(format, args...),
	}}
	if !o.secret.Sure || o.function != nil && c.secrets.IsTest(o.function.Name) {
		f.Confidence = zeroize.NeedsReview
	}
	f.Function = subject.Function
	f.DeclLine = o.line
	f.Heap = o.storage.Heap
	if o.function != nil {
		f.LinkageName = o.function.Name
	}
	if o.variable != nil {
		f.Local = o.variable.Name
	}
	f.Chain = c.chain(o)
	f.note(zeroize.FromSource, "`%s` (`%s`) is taken for a secret because %s.", o.name, subject.Type, o.secret.Reason)
	c.Findings = append(c.Findings, f)
	return f
}

func (f *Finding) note(source zeroize.Source, format string, args ...any) {
	f.Evidence = append(f.Evidence, zeroize.Evidence{Source: source, Detail: fmt.Sprintf(format, args...)})
}

func (f *Finding) doubt() { f.Confidence = zeroize.NeedsReview }

func (f *Finding) fix(advice, code string) { f.Fix, f.FixCode = advice, code }

// chain lists the named places through which the secret has come, if it is no source itself.
func (c *checker) chain(o *object) []zeroize.ChainStep {
	var steps []zeroize.ChainStep
	at := mir.Span{File: o.file, Line: o.line}
	for s := o.secret; s != nil; s = s.From {
		// A field that is a source stands where it is read.
		if s.Span.Line > 0 && c.Crate.Source(s.Span.File) != nil {
			at = s.Span
		}
		if s.Place == "" || len(steps) > 0 && steps[len(steps)-1].Place == s.Place {
			continue
		}
		step := zeroize.ChainStep{File: c.Path(at.File), Line: at.Line, Place: s.Place, Reason: s.Reason, Assumed: s.Assumed}
		if s.Function != nil {
			step.Function = s.Function.Title()
		}
		steps = append(steps, step)
	}
	if len(steps) < 2 {
		return nil
	}
	slices.Reverse(steps)
	return steps
}

// locate points the finding at a statement, and quotes the MIR around it.
func (c *checker) locate(f *Finding, in *program.Func, s *mir.Statement) {
	span := in.Span(s)
	f.File, f.Line = c.Path(span.File), span.Line
	f.MIR = excerpt(in, s, nil)
}

// excerpt quotes the statements that lead to one along some blocks, or else along the text, with their source lines.
func excerpt(in *program.Func, marked *mir.Statement, blocks []int) *zeroize.Excerpt {
	const before, after = 9, 2
	if blocks == nil {
		for block := max(marked.Block-before, 0); block <= min(marked.Block+1, len(in.Blocks)-1); block++ {
			if block == marked.Block || !in.Blocks[block].Cleanup {
				blocks = append(blocks, block)
			}
		}
	}
	var near []*mir.Statement
	for _, block := range blocks {
		near = append(near, in.Blocks[block].Statements...)
	}
	near = slices.DeleteFunc(near, func(s *mir.Statement) bool { return s != marked && (s.Kind == mir.StorageDead || s.Kind == mir.Other) })
	position := max(slices.Index(near, marked), 0)
	lines := []string{"fn " + in.Title()}
	e, block := &zeroize.Excerpt{}, -1
	for _, s := range near[max(position-before, 0):min(position+after+1, len(near))] {
		if s.Block != block {
			lines, block = append(lines, fmt.Sprintf("bb%d:", s.Block)), s.Block
		}
		lines = append(lines, fmt.Sprintf("  %s;  // line %d", quote(s), in.Span(s).Line))
		if s == marked {
			e.Mark = len(lines)
		}
	}
	e.Text = strings.Join(lines, "\n")
	return e
}

// quote shortens a statement's paths, and leaves out where a call goes on.
func quote(s *mir.Statement) string {
	const longest = 200
	text := s.Text
	if s.Kind == mir.Call || s.Kind == mir.Drop {
		text = text[:max(strings.LastIndex(text, " -> "), 0)]
	}
	text = mir.Short(text)
	if len(text) > longest {
		return strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return text
}

// wiper names a wipe, for use in a sentence.
func wiper(how program.How) string {
	if how.Name == "" {
		return "an assignment"
	}
	if strings.Contains(how.Name, " ") {
		return how.Name
	}
	return "`" + how.Name + "`"
}

// covered gives "elements 0 to 15 of 32".
func covered(part program.Part, length int64) string {
	text := fmt.Sprintf("elements %d to %d", part.From, part.To-1)
	if part.To == 0 {
		text = fmt.Sprintf("the elements from %d on", part.From)
	}
	if length >= 0 {
		text += fmt.Sprintf(" of %d", length)
	}
	return text
}
