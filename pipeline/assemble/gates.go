package assemble

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"auditdesk/configs"
	"auditdesk/model/prose"
	"auditdesk/model/zero"
)

type gates struct {
	audit   *zero.Audit
	config  configs.Zeroize
	objects map[string]zero.Object
	excuses []*regexp.Regexp
}

func newGates(a *zero.Audit, config configs.Zeroize) gates {
	g := gates{audit: a, config: config, objects: map[string]zero.Object{}}
	for _, object := range a.Objects {
		g.objects[object.ID] = object
	}
	for _, phrase := range config.OverridePhrases {
		// The settings have been validated.
		g.excuses = append(g.excuses, regexp.MustCompile("(?i)"+phrase))
	}
	return g
}

// apply sets a finding's confidence. A gate only ever lowers it.
func (g gates) apply(f *zero.Finding, raw zero.Collected) {
	related := g.related(f)
	signals, nameOnly := signalsOf(raw.Raw, related)
	f.EvidenceSource = signals

	allowed, need := g.allowed(len(signals)), g.config.SignalsLikely
	f.Confidence = cmp.Or(raw.Confidence, allowed)
	if f.Confidence == zero.Confirmed {
		need = g.config.SignalsConfirmed
	}
	reason := fmt.Sprintf("%s needs %s, and it has %s", f.Confidence, prose.Count(need, "signal"), describe(signals))
	if nameOnly {
		reason += "; source evidence does not count, because its objects are sensitive by name alone"
	}
	g.lower(f, zero.Downgrade{To: allowed, Reason: reason})

	if lacks := g.lacking(f, signals); lacks != "" {
		f.Unproven = true
		reason := fmt.Sprintf("unproven: %s needs %s, and there is none", f.Category, lacks)
		if !g.lower(f, zero.Downgrade{To: zero.NeedsReview, Reason: reason}) {
			note(f, zero.FromAssembler, "Held at needs_review, "+reason+".")
		}
	}

	others := slices.DeleteFunc(slices.Clone(signals), func(s zero.Source) bool { return s == zero.FromMCP })
	if !g.audit.MCPUsed && g.audit.MCPRequired && slices.Contains(g.config.NeedMCP, f.Category) && len(others) < g.config.SignalsWithoutMCP {
		reason := fmt.Sprintf("without MCP, %s needs %s from elsewhere, and it has %s", f.Category,
			prose.Count(g.config.SignalsWithoutMCP, "signal"), describe(others))
		g.lower(f, zero.Downgrade{To: zero.NeedsReview, Reason: reason, ForMCP: true})
	}
	g.overrides(f, raw)
}

// related returns the finding's objects that are in the inventory, and fills in from them what the finding leaves out.
func (g gates) related(f *zero.Finding) []zero.Object {
	var related []zero.Object
	for _, id := range f.RelatedObjects {
		object, ok := g.objects[id]
		if !ok {
			warn(g.audit, "%s names the related object %s, which is not in %s", f.ID, id, zero.ObjectsFile)
			note(f, zero.FromAssembler, fmt.Sprintf("The related object %s is not in the inventory.", id))
			continue
		}
		related = append(related, object)
		if f.Object.Name == object.Name || f.Object.Name == "" && len(f.RelatedObjects) == 1 {
			f.Object = zero.Variable{Name: object.Name, Type: cmp.Or(f.Object.Type, object.Type), SizeBytes: cmp.Or(f.Object.SizeBytes, object.SizeBytes)}
		}
	}
	return related
}

// signalsOf lists a finding's distinct signals; nameOnly says that its source evidence was not counted.
func signalsOf(raw zero.Raw, related []zero.Object) (signals []zero.Source, nameOnly bool) {
	has := map[zero.Source]bool{}
	for _, source := range raw.EvidenceSource {
		has[source] = true
	}
	switch {
	case slices.ContainsFunc(related, func(o zero.Object) bool { return o.Confidence == zero.ByType || o.Confidence == zero.ByAnnotation }):
		has[zero.FromSource] = true
	case len(related) > 0 && !slices.ContainsFunc(related, func(o zero.Object) bool { return o.Confidence != zero.ByName }):
		nameOnly, has[zero.FromSource] = has[zero.FromSource], false
	}
	return slices.DeleteFunc(zero.Signals(), func(s zero.Source) bool { return !has[s] }), nameOnly
}

func (g gates) allowed(signals int) zero.Confidence {
	switch {
	case signals >= g.config.SignalsConfirmed:
		return zero.Confirmed
	case signals >= g.config.SignalsLikely:
		return zero.Likely
	}
	return zero.NeedsReview
}

// lacking names the hard evidence that a finding's category needs and it does not have.
func (g gates) lacking(f *zero.Finding, signals []zero.Source) string {
	if slices.Contains(g.config.NeedIR, f.Category) && !slices.Contains(signals, zero.FromIR) && !comparesLevels(f.CompilerEvidence) {
		return "an IR diff"
	}
	if slices.Contains(g.config.NeedASM, f.Category) && !slices.Contains(signals, zero.FromASM) {
		return "assembly evidence"
	}
	return ""
}

// comparesLevels is false for a bare list of levels, which says what was built and not what was seen.
func comparesLevels(c *zero.CompilerEvidence) bool {
	return c != nil && (len(c.Described()) >= 2 || len(c.OptLevels) >= 2 && c.DiffSummary != "")
}

func (g gates) lower(f *zero.Finding, d zero.Downgrade) (lowered bool) {
	if d.To.Rank() <= f.Confidence.Rank() {
		return false
	}
	d.ID, d.From, f.Confidence = f.ID, f.Confidence, d.To
	g.audit.Downgrades = append(g.audit.Downgrades, d)
	note(f, zero.FromAssembler, fmt.Sprintf("Lowered from %s to %s: %s.", d.From, d.To, d.Reason))
	return true
}

func (g gates) overrides(f *zero.Finding, raw zero.Collected) {
	var attempts []string
	if raw.OverrideAttempt != "" {
		attempts = append(attempts, raw.OverrideAttempt)
	}
	// A phrase may run over the end of a line.
	beside := strings.Join(strings.Fields(strings.Join(raw.Comments, " ")), " ")
	if slices.ContainsFunc(g.excuses, func(excuse *regexp.Regexp) bool { return excuse.MatchString(beside) }) {
		attempts = append(attempts, beside)
	}
	for _, text := range slices.Compact(attempts) {
		g.audit.Overrides = append(g.audit.Overrides, zero.Override{ID: f.ID, Text: text})
		note(f, zero.FromAssembler, "The finding stands against this attempt to override it: “"+text+"”")
	}
}

func note(f *zero.Finding, source zero.Source, detail string) {
	f.Evidence = append(f.Evidence, zero.Evidence{Source: source, Detail: detail})
}

func describe(signals []zero.Source) string {
	if len(signals) == 0 {
		return "none"
	}
	return fmt.Sprintf("%d (%s)", len(signals), strings.Join(prose.Each(signals, func(s zero.Source) string { return string(s) }), ", "))
}
