package zeroize

import (
	"bytes"
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/wording"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/zeroize/preflight"
)

// settle works out the repository and the settings: the defaults, then the directory's, then --config, then the flags.
// It reports whether they differ from those that the directory's preflight was made with.
func (r *Run) settle(report func(model.Check)) (changed bool, err error) {
	r.root = r.named
	// A preflight on a named repository mends a broken preflight.json or merged-config.yaml.
	anew := r.Task == PreflightStage && r.named != ""
	if err := r.recall(report); err != nil && !anew {
		return false, err
	}
	stored := r.config
	before, err := stored.YAML()
	if err != nil {
		return false, err
	}
	r.fromDefaults = anew || r.preflight == nil && !r.Dir.Has(zeroize.ConfigFile) || r.repeatsCommand()
	if r.fromDefaults {
		r.config = configs.Default()
	} else if r.preflight != nil && r.named != "" {
		preflight.Relocate(analyzers, &r.config.Zeroize, r.recordedRepo(), r.named)
	}
	if err := r.configure(); err != nil {
		return false, err
	}
	if !r.fromDefaults {
		r.warnOfIgnored(report)
	}
	r.findProjects(stored.Zeroize)
	after, err := r.config.YAML()
	return !bytes.Equal(before, after) || r.root != r.recordedRepo(), err
}

// recall reads what the directory was started with.
func (r *Run) recall(report func(model.Check)) (err error) {
	r.config = configs.Default()
	if r.preflight, err = r.Dir.Preflight(); err != nil {
		return err
	}
	r.root = cmp.Or(r.named, r.recordedRepo())
	var unknown []string
	if r.config, unknown, err = r.Dir.Settings(); err != nil {
		return err
	}
	if len(unknown) > 0 {
		report(model.Passed("Settings", zeroize.ConfigFile+" has "+wording.Count(len(unknown), "key")+" that auditdesk does not use"))
	}
	if r.preflight == nil {
		return nil
	}
	r.runID = cmp.Or(r.preflight.RunID, r.runID)
	// The plugin names its build files in preflight.json only.
	z := &r.config.Zeroize
	z.CompileDB = cmp.Or(z.CompileDB, r.Dir.Resolve(r.preflight.CompileDB))
	z.CargoManifest = cmp.Or(z.CargoManifest, r.Dir.Resolve(r.preflight.CargoManifest))
	return nil
}

func (r *Run) recordedRepo() string {
	if r.preflight == nil {
		return ""
	}
	return r.Dir.Resolve(r.preflight.Repo)
}

// repeatsCommand reports whether the directory's settings are only those of an earlier use of this command.
// They must not outlive it: a flag that is taken off a command line has to stop counting.
func (r *Run) repeatsCommand() bool {
	if r.named == "" || r.Task == PoCsStage || r.Task == AssembleStage {
		return false
	}
	if r.Workdir == "" {
		return true
	}
	stored, err := input.ReadIn(string(r.Dir), zeroize.ConfigFile)
	return err == nil && r.preflight != nil && r.preflight.CommandSettings == r.settingsMark(stored)
}

// settingsMark ties the text of merged-config.yaml to the command that wrote it.
func (r *Run) settingsMark(text []byte) string {
	return model.Hash(strconv.Itoa(int(r.Task)), string(text))
}

// warnOfIgnored names the programs and folders in the directory's settings that this user did not choose.
func (r *Run) warnOfIgnored(report func(model.Check)) {
	if keys := r.Dir.Ignored(r.config); len(keys) > 0 {
		detail := zeroize.ConfigFile + " may be someone else's, so this is ignored in it: " + strings.Join(keys, ", ")
		report(model.Warned("Stored settings", detail, "If you want it, give it again with --config or its flag"))
	}
}

// configure lays --config and the flags over the settings.
func (r *Run) configure() (err error) {
	if r.ConfigPath != "" {
		if r.configText, err = input.Read(r.ConfigPath); err != nil {
			return err
		}
		// Its warnings have been shown already.
		if _, err := r.config.Merge(r.ConfigPath, input.Text(r.configText)); err != nil {
			return err
		}
	}
	if r.Flags != nil {
		r.Flags(&r.config.Zeroize)
	}
	for i, pattern := range r.config.Zeroize.Exclude {
		if filepath.IsAbs(pattern) && paths.Inside(r.root, pattern) {
			r.config.Zeroize.Exclude[i] = "/" + paths.Relative(r.root, pattern)
		}
	}
	return r.config.Validate()
}

// findProjects makes the build files' paths absolute. Where a repository has none in the usual places,
// those that an earlier run was given for it serve.
func (r *Run) findProjects(stored configs.Zeroize) {
	z := &r.config.Zeroize
	if r.root == "" || preflight.FindProjects(analyzers, r.root, z) != nil || r.root != r.recordedRepo() {
		return
	}
	for _, a := range analyzers {
		*a.Build.Setting(z) = *a.Build.Setting(&stored)
	}
	preflight.FindProjects(analyzers, r.root, z)
}
