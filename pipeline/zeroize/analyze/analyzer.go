// Package analyze is the contract for the analysis of one family of languages. Each has a package below this one.
package analyze

import (
	"context"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/zeroize"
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
	// Run writes the raw findings to the work directory. It is nil where they come from the plugin.
	Run func(context.Context, Request, func(model.Progress)) error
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
	Units         []zeroize.Unit
	Config        configs.Config
}
