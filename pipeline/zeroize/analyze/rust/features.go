package rust

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"auditdesk/model/wording"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze/rust/rules"
	"auditdesk/pipeline/zeroize/analyze/rust/secrets"
	"auditdesk/pipeline/zeroize/toolchain/cargo"
)

// comparison is the analysis of a build that also has the features which turn wiping on.
type comparison struct {
	features map[*cargo.Package][]string
	reports  map[*cargo.Package]rules.Report
}

// withWipingFeatures builds nothing where no such feature is off. If the build fails, the findings stay plain missing wipes.
func (r *run) withWipingFeatures(ctx context.Context) (comparison, error) {
	c := comparison{features: map[*cargo.Package][]string{}, reports: map[*cargo.Package]rules.Report{}}
	p := r.project
	enabled, more := p.Workspace.Enable(p.Packages, p.Features), p.Features
	var added []string
	for _, member := range p.Packages {
		if off := enabled.Off(member, p.Words.IsWipe); len(off) > 0 {
			c.features[member], added = off, append(added, off...)
		}
	}
	if len(added) == 0 {
		return c, nil
	}
	r.total += 1 + len(c.features)
	more.Names = slices.Concat(more.Names, added)
	build, err := r.build(ctx, more, "Building with "+wording.Some(added, 3))
	if err != nil {
		return c, err
	}
	for _, member := range p.Packages {
		if c.features[member] == nil {
			continue
		}
		report := r.checkPackage(ctx, member, nil, false)
		if failure := whyNotBuilt(build, member, p.Records(member)); failure != "" {
			report.Gaps, r.Retry = []string{failure}, true
		}
		c.reports[member] = report
	}
	return c, nil
}

// wiped names what the other build wipes, which is a secret in this one too.
func (c comparison) wiped(member *cargo.Package) map[string]bool {
	wiped := map[string]bool{}
	for _, o := range c.reports[member].Objects {
		wiped[secrets.Object(o.Function, o.Name)] = o.HasWipe
	}
	return wiped
}

var missingWipes = []zeroize.Category{
	zeroize.MissingSourceZeroize, zeroize.PartialWipe, zeroize.NotOnAllPaths, zeroize.MissingOnErrorPath, zeroize.NotDominatingExits,
}

// explain turns each missing wipe that the other build makes into a finding about its feature.
func (c comparison) explain(member *cargo.Package, report *rules.Report) {
	other, wiped := c.reports[member], c.wiped(member)
	names := wording.Each(c.features[member], func(name string) string { return strings.TrimPrefix(name, member.Name+"/") })
	features := wording.Agree(len(names), "the feature ", "the features ") + wording.Codes(names, len(names))
	for _, f := range report.Findings {
		isFaultyToo := func(theirs *rules.Finding) bool {
			return theirs.Function == f.Function && theirs.Symbol == f.Symbol && slices.Contains(missingWipes, theirs.Category)
		}
		note := func(format string, args ...any) {
			f.Evidence = append(f.Evidence, zeroize.Evidence{Source: zeroize.FromSource, Detail: fmt.Sprintf(format, args...)})
		}
		switch {
		case !slices.Contains(missingWipes, f.Category):
		case len(other.Gaps) > 0:
			note("Whether it is wiped with %s is not known, since with that %s.", features, other.Gaps[0])
		case wiped[secrets.Object(f.Function, f.Symbol)] && !slices.ContainsFunc(other.Findings, isFaultyToo):
			f.Category, f.Severity = zeroize.NotOnAllPaths, zeroize.Medium
			f.Detail = fmt.Sprintf("`%s` is wiped only with %s, which this build lacks.", f.Symbol, features)
			note("A second build, with %s, wipes it.", features)
			f.Fix = "Turn on " + features + " by default, or see that everything which uses the crate does."
			defaults := slices.Concat(member.Features["default"], names)
			f.FixCode = fmt.Sprintf("[features]\ndefault = [\"%s\"]", strings.Join(defaults, `", "`))
		}
	}
}
