// Package analyze is the contract for the analysis of one family of languages. Each has a package below this one.
package analyze

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/zeroize/toolchain/depends"
)

// Analyzer audits the projects of one kind.
type Analyzer struct {
	// Name is that of the languages, for messages.
	Name      string
	Languages []zeroize.Language
	Build     BuildFile
	// Check makes the checks of the preflight. It stops at the first failure.
	Check func(context.Context, *Preflight) error
	// Hints, if set, adds to a preflight that has passed what other tools may find useful.
	Hints func(context.Context, *Preflight) error
	// Run writes the raw findings to the work directory. The analysers run in the order of their list.
	Run func(context.Context, Request, func(model.Progress)) error
	// Survey says what Run would work from now. It compiles nothing and writes nothing.
	Survey func(context.Context, Request) (Basis, error)
	// Plugin lists what the zeroize-audit plugin needs for these languages.
	Plugin PluginTools
}

// BuildFile is the file that describes a project to an analyser.
type BuildFile struct {
	Name string
	// Setting points at the setting that holds its path, which is empty where the project has none.
	Setting func(*configs.Zeroize) *string
	// Find looks in the usual places of a repository, and returns "" if it is not there.
	Find func(repo string) string
	// Flag names the file on the command line. Remedy, if set, says how to make one.
	Flag, Remedy string
}

// Applies reports whether the settings name a project for the analyser.
func (a Analyzer) Applies(z *configs.Zeroize) bool { return *a.Build.Setting(z) != "" }

// PluginTools are files in the plugin's tools folder.
type PluginTools struct {
	// Required have to be there, and executable. Without the Assembler, assembly is not looked at.
	Required  []string
	Assembler string
	// Scripts each add a step. They run through uv.
	Scripts []string
}

// Request says what to analyse. Repo and Workdir are absolute.
type Request struct {
	Repo, Workdir string
	// Units are to be analysed. Excluded ones are read only to learn what their functions do, and Others not at all.
	Units, Excluded, Others []zeroize.Unit
	Config                  configs.Config
}

// Basis is all that an analysis is made from.
type Basis struct {
	zeroize.Digests
	// Units has every unit of the Request, by its hash.
	Units map[string]UnitBasis
	// Changed lists the units that have not been compiled as they are now.
	Changed []zeroize.Unit
	// Retry is set where a unit failed for a reason that may pass, such as a time-out.
	Retry bool
	// Taken is when the survey began.
	Taken time.Time
}

// WrittenSince reports whether a file of any unit was last written after a time.
func (b *Basis) WrittenSince(then time.Time) bool {
	files := map[string]bool{}
	for _, unit := range b.Units {
		for _, file := range unit.Files {
			files[file] = true
		}
	}
	return depends.Inputs{Files: slices.Collect(maps.Keys(files))}.WrittenSince(then)
}

// UnitBasis is what one unit is made from.
type UnitBasis struct {
	depends.Inputs
	// Symbols is a digest that changes when the unit comes to define other symbols.
	Symbols string
	// Defines are those symbols as they were last seen, which tells a PoC where to look first.
	Defines []string
}

// JSONFile is a file for the work directory.
func JSONFile[T any](name string, value T) model.File {
	data, _ := model.JSON(value) // These are plain structs of strings and numbers.
	return model.File{Path: name, Data: data, Withheld: model.OwnerOnly}
}

// Recall reads a cache file of the work directory. One that is missing or torn gives the zero value.
func Recall[T any](workdir, name string) T {
	var value, none T
	if data, err := input.ReadIn(workdir, name); err != nil || json.Unmarshal(data, &value) != nil {
		return none
	}
	return value
}
