package workdir

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/zeroize"
)

// units works out which units were analysed.
func (c *collector) units() {
	list, plain := c.listUnits()
	byFolder := map[string][]*zeroize.FindingsSource{}
	for i, file := range c.Files {
		byFolder[path.Dir(file.Path)] = append(byFolder[path.Dir(file.Path)], &c.Files[i])
	}
	var crates []zeroize.CrateCoverage
	if _, err := readJSON(c.dir, zeroize.CratesFile, &crates); err != nil {
		c.Skipped = append(c.Skipped, zeroize.CratesFile+": "+model.Cause(err))
	}
	// The plugin has one unit for a whole workspace, and we have one for each package.
	if crates != nil {
		list = slices.DeleteFunc(list, isCrate)
	}
	for _, ref := range list {
		folder := path.Join(zeroize.CompilerDir, ref.Hash)
		if isCrate(ref) {
			folder = zeroize.RustCompilerDir
		}
		ref.File = c.inRepo(ref.File)
		unit := zeroize.UnitCoverage{UnitRef: ref}
		switch {
		case len(byFolder[folder]) > 0:
			unit.Gap = failures(byFolder[folder])
		case plain(ref):
			unit.SourceOnly = true
		default:
			unit.Gap = "its compiler analysis is missing"
		}
		c.Units = append(c.Units, unit)
	}
	for _, crate := range crates {
		c.Units = append(c.Units, zeroize.UnitCoverage{UnitRef: crate.UnitRef, Gap: crate.Gap})
	}
}

// listUnits joins the units of preflight.json and tu-map.json. The plugin leaves a unit without a sensitive object
// out of the map and gives it no folder; plain says whether the source analysis bears that out.
func (c *collector) listUnits() (list []zeroize.UnitRef, plain func(zeroize.UnitRef) bool) {
	var tuMap map[string]string
	mapped, err := readJSON(c.dir, zeroize.TUMapFile, &tuMap)
	if err != nil {
		c.Skipped = append(c.Skipped, zeroize.TUMapFile+": "+model.Cause(err))
		mapped = false
	}
	if c.Preflight != nil {
		list = slices.Clone(c.Preflight.TUList)
	}
	listed, expected := map[string]bool{}, map[string]bool{}
	for _, unit := range list {
		listed[unit.Hash] = true
	}
	for _, file := range slices.Sorted(maps.Keys(tuMap)) {
		hash := strings.TrimPrefix(tuMap[file], "TU-")
		expected[hash] = true
		if !listed[hash] {
			list = append(list, zeroize.UnitRef{File: file, Hash: hash})
		}
	}
	if c.Preflight != nil && c.Preflight.CargoManifest != "" && !slices.ContainsFunc(list, isCrate) {
		list = append(list, zeroize.UnitRef{File: c.Preflight.CargoManifest})
	}
	sensitive := map[string]bool{}
	for _, object := range c.Objects {
		sensitive[object.File] = true
	}
	for _, f := range c.Findings {
		sensitive[f.File] = true
	}
	// The first file is the source analysis.
	trusted := mapped && c.Files[0].Failure == ""
	return list, func(unit zeroize.UnitRef) bool {
		return trusted && unit.Hash != "" && !expected[unit.Hash] && !sensitive[unit.File]
	}
}

func (c *collector) builds() {
	if _, err := readJSON(c.dir, zeroize.BuildsFile, &c.Builds); err != nil {
		c.Skipped = append(c.Skipped, zeroize.BuildsFile+": "+model.Cause(err))
	}
}

// unaudited reads the patterns that a crate uses and none of the plugin's scripts looks at.
func (c *collector) unaudited() {
	c.each(zeroize.RustGapsFile, []string{"gaps", "coverage_gaps"}, func(entry json.RawMessage) error {
		var gap struct{ Pattern, Where, Why prose }
		if err := decode(entry, &gap); err != nil {
			return err
		}
		parts := []string{string(gap.Where), string(cmp.Or(gap.Pattern, "a pattern")) + " was not audited", string(gap.Why)}
		c.Unaudited = append(c.Unaudited, c.local(strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), ": ")))
		return nil
	})
}

func isCrate(unit zeroize.UnitRef) bool { return path.Base(unit.File) == "Cargo.toml" }

// failures joins the failures among a unit's files, and marks them as told.
func failures(files []*zeroize.FindingsSource) string {
	var all []string
	for _, file := range files {
		if file.Failure != "" {
			file.OfListedUnit = true
			all = append(all, path.Base(file.Path)+": "+file.Failure)
		}
	}
	return strings.Join(all, "; ")
}
