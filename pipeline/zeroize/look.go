package zeroize

import (
	"context"

	"auditdesk/configs"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/zeroize/preflight"
	"auditdesk/pipeline/zeroize/sandbox"
	"auditdesk/pipeline/zeroize/toolchain/buildsystem"
	"auditdesk/pipeline/zeroize/toolchain/cargo"
	"auditdesk/pipeline/zeroize/toolchain/clang"
	"auditdesk/pipeline/zeroize/toolchain/installed"
	"auditdesk/pipeline/zeroize/workdir"
)

// Nearby is what a quick look at a folder finds: a run to go on with, else projects to audit.
type Nearby struct {
	// Workdir is the folder itself, or that of an earlier run on it. Progress says how far that has come.
	Workdir, Progress string
	// Found are the build files, from the folder, and Missing the names that were looked for in vain.
	Found, Missing []string
	// Buildable is set where auditdesk can have the build system make a compile database.
	Buildable bool
	// Remedies say how to make one that is missing.
	Remedies []string
}

// Look writes nothing and runs nothing.
func Look(dir string, settings configs.Zeroize) Nearby {
	if stage := workdir.Dir(dir).Stage(); stage != workdir.Empty {
		return Nearby{Workdir: dir, Progress: stageWords[stage]}
	}
	if last, err := workdir.Default(dir); err == nil && last.Stage() != workdir.Empty {
		return Nearby{Workdir: string(last), Progress: stageWords[last.Stage()]}
	}
	var nearby Nearby
	preflight.FindProjects(analyzers, dir, &settings)
	for _, a := range analyzers {
		if a.Applies(&settings) {
			nearby.Found = append(nearby.Found, paths.Short(dir, *a.Build.Setting(&settings)))
			continue
		}
		nearby.Missing = append(nearby.Missing, a.Build.Name)
		if a.Build.Remedy != "" {
			nearby.Remedies = append(nearby.Remedies, a.Build.Remedy)
		}
	}
	_, nearby.Buildable = buildsystem.Detect(dir, installed.Outside{dir})
	return nearby
}

// Lacking names what this machine lacks to analyse C and Rust and run their PoCs, if anything.
func Lacking(ctx context.Context, config configs.Config) string {
	if _, err := clang.Find(ctx, config.Analysis.Clang); err != nil {
		return "clang"
	}
	if _, err := cargo.FindToolchain(ctx, nil); err != nil {
		return "cargo"
	}
	if sandbox.Available(ctx) != nil {
		return "the sandbox for PoCs"
	}
	return ""
}
