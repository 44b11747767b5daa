package workdir

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/pipeline/shared/paths"
)

// A work directory can come from anyone, also as part of a checkout. So a setting in it that names a program, or a folder
// elsewhere, counts only if this user gave it. The proof is an empty file in the user's state folder, named by a hash of
// the directory's path and the setting.

// guardedSetting is such a setting.
type guardedSetting struct {
	key   string
	value *string
	// harmless is set for a value that anyone may choose.
	harmless bool
}

// installedClang matches clang and clang-19, which only pick among the compilers on PATH.
var installedClang = regexp.MustCompile(`^clang(-\d+)?$`)

func (d Dir) guarded(config *configs.Config) []guardedSetting {
	z := &config.Zeroize
	all := []guardedSetting{
		{"clang", &config.Analysis.Clang, installedClang.MatchString(config.Analysis.Clang)},
		{"mcp_command", &z.MCPCommand, false},
		{"plugin_dir", &z.PluginDir, false},
		{"poc_output_dir", &z.PoCOutputDir, paths.Inside(string(d), d.Resolve(z.PoCOutputDir)) || holdsPoCs(d.Resolve(z.PoCOutputDir))},
	}
	return slices.DeleteFunc(all, func(s guardedSetting) bool { return *s.value == "" || s.harmless })
}

func holdsPoCs(folder string) bool {
	entries, _ := os.ReadDir(folder) // A folder that cannot be listed holds none.
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return strings.HasPrefix(entry.Name(), "poc_") })
}

// proof returns the path of the file that vouches for a setting.
func (d Dir) proof(s guardedSetting) (string, error) {
	state, err := paths.State()
	parts := []string{paths.Real(string(d)), s.key, *s.value}
	for word := range strings.FieldsSeq(*s.value) {
		// From another current folder, a relative path names another program.
		if _, err := os.Stat(word); err == nil {
			parts = append(parts, paths.Real(word))
		}
	}
	return filepath.Join(state, "trusted", model.Hash(parts...)), err
}

// trust records that the user has given these settings. Where it cannot, a later run says that it ignores them.
func (d Dir) trust(config configs.Config) {
	for _, setting := range d.guarded(&config) {
		if proof, err := d.proof(setting); err == nil && os.MkdirAll(filepath.Dir(proof), 0o700) == nil {
			_ = os.WriteFile(proof, nil, 0o600)
		}
	}
}

// untrusted returns the guarded settings that the user has not given.
func (d Dir) untrusted(config *configs.Config) []guardedSetting {
	return slices.DeleteFunc(d.guarded(config), func(s guardedSetting) bool {
		proof, err := d.proof(s)
		if err == nil {
			_, err = os.Stat(proof)
		}
		return err == nil
	})
}

// Settings returns the defaults with merged-config.yaml, if there is one, laid over them.
// It leaves out the programs and folders that someone else has put there.
func (d Dir) Settings() (config configs.Config, warnings []string, err error) {
	config, warnings, err = d.storedSettings()
	for _, setting := range d.untrusted(&config) {
		*setting.value = ""
	}
	return config, warnings, err
}

// Ignored names the keys that Settings has left out, and that the settings in use do not give either.
func (d Dir) Ignored(inUse configs.Config) (keys []string) {
	stored, _, _ := d.storedSettings() // Settings has reported what is wrong with the file.
	given := d.guarded(&inUse)
	for _, setting := range d.untrusted(&stored) {
		if !slices.ContainsFunc(given, func(s guardedSetting) bool { return s.key == setting.key }) {
			keys = append(keys, setting.key)
		}
	}
	return keys
}
