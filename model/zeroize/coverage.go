package zeroize

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"auditdesk/model/wording"
)

// Gap is code that was not analysed, so that no finding there does not mean no fault.
type Gap struct {
	// Path is empty for a gap that lies in no one file.
	Path   string `json:"file,omitempty"`
	Reason string `json:"reason"`
}

func (g Gap) String() string { return strings.TrimPrefix(g.Path+": "+g.Reason, ": ") }

// Globs name paths in the repository, as a .gitignore does.
type Globs []string

// Match reports whether a pattern matches a file or a folder above it. One without a slash matches at any depth.
func (g Globs) Match(file string) bool {
	return file != "" && slices.ContainsFunc(g, func(pattern string) bool {
		pattern = strings.TrimSuffix(pattern, "/")
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		pattern, name := strings.TrimPrefix(path.Clean(pattern), "/"), strings.TrimPrefix(file, "/")
		return doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
	})
}

// Malformed lists the patterns that are none.
func (g Globs) Malformed() []string {
	return slices.DeleteFunc(slices.Clone(g), func(pattern string) bool {
		return strings.Trim(pattern, "./ ") != "" && doublestar.ValidatePattern(pattern)
	})
}

// Gaps lists what keeps the analysis from being complete: units that failed or were left out, failed analysers,
// and patterns that were not analysed. A path that the user has excluded is no gap.
func (c *Collection) Gaps() []string {
	gaps := slices.Clone(c.Outdated)
	for _, unit := range c.Units {
		if unit.Gap != "" {
			gaps = append(gaps, Gap{Path: unit.File, Reason: unit.Gap})
		}
	}
	for _, build := range c.Builds {
		gaps = append(gaps, build.Gaps()...)
	}
	gaps = slices.DeleteFunc(append(gaps, c.leftOut()...), func(gap Gap) bool { return c.Exclude.Match(gap.Path) })
	for _, file := range c.Files {
		if file.Failure != "" && !file.OfListedUnit {
			gaps = append(gaps, Gap{Path: file.Path, Reason: file.Failure})
		}
	}
	return append(wording.Each(gaps, Gap.String), c.Unaudited...)
}

// leftOut lists the entries of the compile database that the preflight did not choose.
func (c *Collection) leftOut() []Gap {
	p := c.Preflight
	if p == nil {
		return nil
	}
	gaps := slices.Clone(p.LeftOut)
	// Not every producer names them.
	unnamed := max(p.TUTotal, p.TUCount) - len(p.TUList) - len(p.TUExcluded) - len(p.LeftOut)
	if unnamed > 0 && len(p.TUList) > 0 {
		entries := wording.Count(unnamed, "entry", "entries")
		gaps = append(gaps, Gap{Reason: "the preflight left out " + entries + " of the compile database"})
	}
	return gaps
}

// Blind reports whether the analysis has seen nothing of the code, so that its lack of findings means nothing.
func (c *Collection) Blind() bool {
	if len(c.Units) > 0 {
		return len(c.Findings) == 0 && !slices.ContainsFunc(c.Units, func(u UnitCoverage) bool { return u.Gap == "" })
	}
	return len(c.Findings) == 0 && !slices.ContainsFunc(c.Files, func(f FindingsSource) bool { return f.Failure == "" })
}
