package workdir

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"auditdesk/model/zeroize"
)

// looseFinding has every spelling that producers use.
type looseFinding struct {
	ID          prose              `json:"id"`
	Language    zeroize.Language   `json:"language"`
	Category    string             `json:"category"`
	Severity    zeroize.Severity   `json:"severity"`
	Confidence  zeroize.Confidence `json:"confidence"`
	NeedsReview bool               `json:"needs_review"`
	place
	Location place    `json:"location"`
	Symbol   string   `json:"symbol"`
	Object   variable `json:"object"`

	Detail           prose                `json:"detail"`
	Evidence         many[evidence]       `json:"evidence"`
	EvidenceSource   many[zeroize.Source] `json:"evidence_source"`
	CompilerEvidence compilerEvidence     `json:"compiler_evidence"`
	OptLevels        many[string]         `json:"opt_levels"`
	OptLevelsAlso    many[string]         `json:"opt_levels_analyzed"`
	RelatedObjects   many[string]         `json:"related_objects"`
	RelatedFindings  many[string]         `json:"related_findings"`
	EvidenceFiles    many[string]         `json:"evidence_files"`
	Fix              prose                `json:"fix"`
	SuggestedFix     prose                `json:"suggested_fix"`
	OverrideAttempt  prose                `json:"override_attempt"`
}

type place struct {
	File string `json:"file"`
	Line prose  `json:"line"`
}

// whole is 0, with a note, for a line or size that is no number: that is no reason to lose a finding.
func whole(what string, given prose) (n int, notes []string) {
	var value number
	if err := value.UnmarshalJSON([]byte(given)); err != nil {
		return 0, []string{fmt.Sprintf("has the %s %.40q, which is no number and is left out", what, given)}
	}
	return max(0, int(value)), nil
}

type variable struct {
	Name string `json:"name"`
	Type string `json:"type"`
	Size prose  `json:"size_bytes"`
}

// evidence is a string or {source, detail}.
type evidence zeroize.Evidence

func (e *evidence) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, &e.Detail)
	}
	var tagged struct {
		Source zeroize.Source
		Detail prose
	}
	if err := json.Unmarshal(data, &tagged); err != nil {
		return err
	}
	if tagged.Detail == "" {
		// The observation is under keys of the producer's own.
		if err := tagged.Detail.UnmarshalJSON(data); err != nil {
			return err
		}
	}
	*e = evidence{Source: tagged.Source, Detail: string(tagged.Detail)}
	return nil
}

// compilerEvidence is an object whose keys differ by producer, or one sentence.
type compilerEvidence zeroize.CompilerEvidence

func (c *compilerEvidence) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, (*prose)(&c.DiffSummary))
	}
	var lists struct {
		Levels many[string] `json:"opt_levels"`
		Also   many[string] `json:"opt_levels_analyzed"`
	}
	var fields map[string]prose
	if err := errors.Join(json.Unmarshal(data, &lists), json.Unmarshal(data, &fields)); err != nil {
		return errors.New("has a compiler_evidence whose levels are not words")
	}
	c.OptLevels = levels(lists.Levels, lists.Also)
	c.Compiler = string(fields["compiler"])
	c.GoneAt, c.DiffSummary = string(fields["gone_at"]), string(cmp.Or(fields["diff_summary"], fields["summary"]))
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		name, what, _ := strings.Cut(key, "_")
		state := (*zeroize.CompilerEvidence)(c).State(zeroize.Level(name))
		if state == nil || fields[key] == "" {
			continue
		}
		// A key such as o0_volatile_stores is one fact about a level.
		fact := strings.TrimPrefix(strings.ReplaceAll(what, "_", " ")+": "+string(fields[key]), ": ")
		*state = strings.TrimPrefix(*state+"; "+fact, "; ")
	}
	return nil
}

func levels(lists ...many[string]) []string {
	all := []string{}
	for _, s := range slices.Concat(lists...) {
		s = zeroize.Level(s)
		if !slices.Contains(all, s) {
			all = append(all, s)
		}
	}
	return all
}

var sourceWords = map[zeroize.Source]zeroize.Source{
	"source": zeroize.FromSource, "rustdoc_json": zeroize.FromSource, "source_grep": zeroize.FromSource,
	"ir": zeroize.FromIR, "llvm_ir": zeroize.FromIR, "mir": zeroize.FromIR, "mir_text": zeroize.FromIR, "semantic_ir": zeroize.FromIR,
	"asm": zeroize.FromASM, "assembly": zeroize.FromASM, "cfg": zeroize.FromCFG, "mcp": zeroize.FromMCP,
	"assembler": zeroize.FromAssembler, "poc": zeroize.FromPoC,
}

// readFinding reads one entry of a file whose own kind of evidence is kind. The notes say what it could not take as written.
func readFinding(entry json.RawMessage, kind zeroize.Source) (f zeroize.Raw, notes []string, err error) {
	var l looseFinding
	if err := decode(entry, &l); err != nil {
		return f, nil, err
	}
	f = zeroize.Raw{
		ID: strings.TrimSpace(string(l.ID)), Language: word(l.Language), Category: zeroize.Category(strings.ToUpper(word(l.Category))),
		File:   cmp.Or(l.Location.File, l.File),
		Symbol: cmp.Or(l.Symbol, l.Object.Name), Detail: string(l.Detail), Fix: string(cmp.Or(l.Fix, l.SuggestedFix)),
		RelatedObjects: l.RelatedObjects, RelatedFindings: l.RelatedFindings, EvidenceFiles: l.EvidenceFiles,
	}
	if l.Category == "" {
		return f, nil, errors.New("has no category")
	}
	if !slices.Contains(zeroize.Categories(), f.Category) {
		return f, nil, fmt.Errorf("has the unknown category %q", l.Category)
	}
	size, sizeNotes := whole("size", l.Object.Size)
	if l.Object != (variable{}) {
		f.Object = &zeroize.Variable{Name: cmp.Or(l.Object.Name, l.Symbol), Type: l.Object.Type, SizeBytes: int64(size)}
	}
	if l.OverrideAttempt != "false" {
		f.OverrideAttempt = string(l.OverrideAttempt)
	}
	compiler := zeroize.CompilerEvidence(l.CompilerEvidence)
	compiler.OptLevels = levels(compiler.OptLevels, l.OptLevels, l.OptLevelsAlso)
	if len(compiler.OptLevels) > 0 || len(compiler.Described()) > 0 || compiler.DiffSummary != "" {
		f.CompilerEvidence = &compiler
	}
	f.Line, notes = whole("line", cmp.Or(l.Location.Line, l.Line))
	// Another producer may use the names of our analyser's own fields for other things.
	if err := decode(entry, &f.Trace); err != nil {
		f.Trace, notes = zeroize.Trace{}, append(notes, err.Error()+", so its function, path and excerpts are left out")
	}
	return f, slices.Concat(notes, sizeNotes, l.ratings(&f), l.evidence(&f, kind)), nil
}

func (l *looseFinding) ratings(f *zeroize.Raw) (notes []string) {
	f.Severity = word(l.Severity)
	switch {
	case f.Severity == "info" || f.Severity == "informational":
		f.Severity = zeroize.Low
	case f.Severity != "" && f.Severity.Rank() < 0:
		f.Severity = ""
		notes = append(notes, fmt.Sprintf("has the unknown severity %q, so it takes that of its category", l.Severity))
	}
	f.Confidence = word(l.Confidence)
	if f.Confidence != "" && f.Confidence.Rank() < 0 {
		f.Confidence = ""
		notes = append(notes, fmt.Sprintf("has the unknown confidence %q, so its signals decide", l.Confidence))
	}
	if l.NeedsReview {
		f.Confidence = zeroize.NeedsReview
	}
	return notes
}

// evidence tags every observation, and lists the distinct sources.
func (l *looseFinding) evidence(f *zeroize.Raw, kind zeroize.Source) (notes []string) {
	tag := func(s zeroize.Source) zeroize.Source {
		known, ok := sourceWords[word(s)]
		if !ok {
			notes = append(notes, fmt.Sprintf("has the unknown evidence source %q, which is read as %s", s, kind))
			return kind
		}
		return known
	}
	var sources []zeroize.Source
	for _, s := range l.EvidenceSource {
		sources = append(sources, tag(s))
	}
	// Where the producer lists its sources, its untagged evidence adds none to them.
	untagged := kind
	if len(sources) > 0 && !slices.Contains(sources, kind) {
		untagged = sources[0]
	}
	observed := slices.DeleteFunc(l.Evidence, func(e evidence) bool { return strings.TrimSpace(e.Detail) == "" })
	if len(observed) == 0 && f.Detail != "" {
		observed = many[evidence]{{Detail: f.Detail}}
	}
	f.Evidence = []zeroize.Evidence{}
	for _, e := range observed {
		source := tag(cmp.Or(e.Source, untagged))
		f.Evidence = append(f.Evidence, zeroize.Evidence{Source: source, Detail: e.Detail})
		sources = append(sources, source)
	}
	f.EvidenceSource = slices.DeleteFunc(zeroize.Signals(), func(s zeroize.Source) bool { return !slices.Contains(sources, s) })
	return slices.Compact(notes)
}
