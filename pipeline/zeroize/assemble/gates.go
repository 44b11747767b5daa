package assemble

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"auditdesk/configs"
	"auditdesk/model/wording"
	"auditdesk/model/zeroize"
)

type gates struct {
	audit   *zeroize.Audit
	config  configs.Zeroize
	objects map[string]zeroize.Object
	excuses []*regexp.Regexp
}

func newGates(a *zeroize.Audit, config configs.Zeroize) gates {
	g := gates{audit: a, config: config, objects: map[string]zeroize.Object{}}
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
func (g gates) apply(f *zeroize.Finding, raw zeroize.Collected) {
	related := g.related(f)
	signals, nameOnly := signalsOf(raw.Raw, related)
	f.EvidenceSource = signals

	allowed, need := g.allowed(len(signals)), g.config.SignalsLikely
	f.Confidence = cmp.Or(raw.Confidence, allowed)
	if f.Confidence == zeroize.Confirmed {
		need = g.config.SignalsConfirmed
	}
	reason := fmt.Sprintf("%s needs %s, and it has %s", f.Confidence, wording.Count(need, "signal"), describe(signals))
	if nameOnly {
		reason += "; source evidence does not count, because its objects are sensitive by name alone"
	}
	g.lower(f, zeroize.Downgrade{To: allowed, Reason: reason})

	if lacks := g.lacking(f, signals); lacks != "" {
		f.Unproven = true
		reason := fmt.Sprintf("unproven: %s needs %s, and there is none", f.Category, lacks)
		if !g.lower(f, zeroize.Downgrade{To: zeroize.NeedsReview, Reason: reason}) {
			note(f, zeroize.FromAssembler, "Held at needs_review, "+reason+".")
		}
	}

	others := slices.DeleteFunc(slices.Clone(signals), func(s zeroize.Source) bool { return s == zeroize.FromMCP })
	lacksMCP := !g.audit.MCPUsed && g.audit.MCPRequired && slices.Contains(g.config.NeedMCP, f.Category)
	if lacksMCP && len(others) < g.config.SignalsWithoutMCP {
		reason := fmt.Sprintf("without MCP, %s needs %s from elsewhere, and it has %s", f.Category,
			wording.Count(g.config.SignalsWithoutMCP, "signal"), describe(others))
		g.lower(f, zeroize.Downgrade{To: zeroize.NeedsReview, Reason: reason, ForMCP: true})
	}
	g.overrides(f, raw)
}

// completeObject fills in from the inventory what a finding leaves out of its object.
func (g gates) completeObject(f *zeroize.Finding) {
	for _, id := range f.RelatedObjects {
		object, listed := g.objects[id]
		same := f.Object.Name == object.Name || f.Object.Name == "" && len(f.RelatedObjects) == 1
		if listed && same {
			f.Object.Name = object.Name
			f.Object.Type = cmp.Or(f.Object.Type, object.Type)
			f.Object.SizeBytes = cmp.Or(f.Object.SizeBytes, object.SizeBytes)
		}
	}
}

// related returns the finding's objects that are in the inventory.
func (g gates) related(f *zeroize.Finding) []zeroize.Object {
	var related []zeroize.Object
	for _, id := range f.RelatedObjects {
		object, ok := g.objects[id]
		if !ok {
			warn(g.audit, "%s names the related object %s, which is not in %s", f.ID, id, zeroize.ObjectsFile)
			note(f, zeroize.FromAssembler, fmt.Sprintf("The related object %s is not in the inventory.", id))
			continue
		}
		related = append(related, object)
	}
	return related
}

// signalsOf lists a finding's distinct signals; nameOnly says that its source evidence was not counted.
func signalsOf(raw zeroize.Raw, related []zeroize.Object) (signals []zeroize.Source, nameOnly bool) {
	has := map[zeroize.Source]bool{}
	for _, source := range raw.EvidenceSource {
		has[source] = true
	}
	switch {
	case slices.ContainsFunc(related, func(o zeroize.Object) bool {
		return o.Confidence == zeroize.ByType || o.Confidence == zeroize.ByAnnotation
	}):
		has[zeroize.FromSource] = true
	case len(related) > 0 && !slices.ContainsFunc(related, func(o zeroize.Object) bool { return o.Confidence != zeroize.ByName }):
		nameOnly, has[zeroize.FromSource] = has[zeroize.FromSource], false
	}
	return slices.DeleteFunc(zeroize.Signals(), func(s zeroize.Source) bool { return !has[s] }), nameOnly
}

func (g gates) allowed(signals int) zeroize.Confidence {
	switch {
	case signals >= g.config.SignalsConfirmed:
		return zeroize.Confirmed
	case signals >= g.config.SignalsLikely:
		return zeroize.Likely
	}
	return zeroize.NeedsReview
}

// lacking names the hard evidence that a finding's category needs and it does not have.
func (g gates) lacking(f *zeroize.Finding, signals []zeroize.Source) string {
	if slices.Contains(g.config.NeedIR, f.Category) && !slices.Contains(signals, zeroize.FromIR) && !comparesLevels(f.CompilerEvidence) {
		return "an IR diff"
	}
	if slices.Contains(g.config.NeedASM, f.Category) && !slices.Contains(signals, zeroize.FromASM) {
		return "assembly evidence"
	}
	return ""
}

// comparesLevels is false for a bare list of levels, which says what was built and not what was seen.
func comparesLevels(c *zeroize.CompilerEvidence) bool {
	return c != nil && (len(c.Described()) >= 2 || len(c.OptLevels) >= 2 && c.DiffSummary != "")
}

func (g gates) lower(f *zeroize.Finding, d zeroize.Downgrade) (lowered bool) {
	if d.To.Rank() <= f.Confidence.Rank() {
		return false
	}
	d.ID, d.From = f.ID, f.Confidence
	f.Confidence = d.To
	g.audit.Downgrades = append(g.audit.Downgrades, d)
	note(f, zeroize.FromAssembler, fmt.Sprintf("Lowered from %s to %s: %s.", d.From, d.To, d.Reason))
	return true
}

func (g gates) overrides(f *zeroize.Finding, raw zeroize.Collected) {
	var attempts []string
	if raw.OverrideAttempt != "" {
		attempts = append(attempts, raw.OverrideAttempt)
	}
	// A phrase may run over the end of a line.
	beside := wording.OneLine(strings.Join(raw.Comments, " "))
	if slices.ContainsFunc(g.excuses, func(excuse *regexp.Regexp) bool { return excuse.MatchString(beside) }) {
		attempts = append(attempts, beside)
	}
	for _, text := range slices.Compact(attempts) {
		g.audit.Overrides = append(g.audit.Overrides, zeroize.Override{ID: f.ID, Text: text})
		note(f, zeroize.FromAssembler, "The finding stands against this attempt to override it: “"+text+"”")
	}
}

func note(f *zeroize.Finding, source zeroize.Source, detail string) {
	f.Evidence = append(f.Evidence, zeroize.Evidence{Source: source, Detail: detail})
}

func describe(signals []zeroize.Source) string {
	if len(signals) == 0 {
		return "none"
	}
	names := wording.Each(signals, func(s zeroize.Source) string { return string(s) })
	return fmt.Sprintf("%d (%s)", len(signals), strings.Join(names, ", "))
}
