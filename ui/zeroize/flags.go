package zeroize

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"auditdesk/configs"
	"auditdesk/model/zeroize"
	"auditdesk/ui/app/flow"
)

type settings = configs.Zeroize

// settingFlags adds a flag for each option. The function that it returns lays those that were given over the settings.
func settingFlags(flags *pflag.FlagSet) func(*settings) {
	defaults := configs.Default().Zeroize
	changes := map[string]func(*settings){}
	word := func(name, help string, field func(*settings) *string) {
		value := flags.String(name, *field(&defaults), help)
		changes[name] = func(z *settings) { *field(z) = *value }
	}
	number := func(name, help string, field func(*settings) *int) {
		value := flow.Whole(*field(&defaults))
		flags.Var(&value, name, help)
		changes[name] = func(z *settings) { *field(z) = int(value) }
	}
	toggle := func(name, help string, field func(*settings) *bool) {
		value := flags.Bool(name, *field(&defaults), help)
		changes[name] = func(z *settings) { *field(z) = *value }
	}
	list := func(name, help string, set func(*settings, []string)) {
		value := flags.StringSlice(name, nil, help)
		changes[name] = func(z *settings) { set(z, strings.Fields(strings.Join(*value, " "))) }
	}

	word("compile-db", "the compile database `FILE` (default: looked for in REPO and its build folders)",
		func(z *settings) *string { return &z.CompileDB })
	word("cargo-manifest", "the crate's Cargo.toml `FILE` (default: looked for in REPO)",
		func(z *settings) *string { return &z.CargoManifest })
	word("plugin-dir", "check the tools of the zeroize-audit plugin in `DIR`", func(z *settings) *string { return &z.PluginDir })
	word("mcp-mode", "`MODE` without an MCP server: off does not try, prefer goes on, require stops",
		func(z *settings) *string { return &z.MCPMode })
	word("mcp-command", "the `COMMAND` that starts the MCP server", func(z *settings) *string { return &z.MCPCommand })
	number("mcp-timeout-ms", "give the MCP handshake `N` milliseconds", func(z *settings) *int { return &z.MCPTimeoutMS })
	number("max-tus", "analyse at most `N` translation units (default: all)", func(z *settings) *int { return &z.MaxTUs })
	toggle("mcp-required-for-advanced", "without MCP, hold copy and path findings that have one signal at needs_review",
		func(z *settings) *bool { return &z.MCPRequiredForAdvanced })
	toggle("enable-asm", "look at the assembly", func(z *settings) *bool { return &z.EnableASM })
	toggle("enable-semantic-ir", "look at the stores left in optimised IR", func(z *settings) *bool { return &z.EnableSemanticIR })
	toggle("enable-cfg", "follow paths through each function", func(z *settings) *bool { return &z.EnableCFG })
	toggle("enable-runtime-tests", "write each verified PoC to tests/ as a regression test",
		func(z *settings) *bool { return &z.EnableRuntimeTests })
	toggle("unconfined-build", "let cargo run the crate's build scripts and macros with all your rights",
		func(z *settings) *bool { return &z.UnconfinedBuild })
	list("features", "turn on this `LIST` of the crate's features", func(z *settings, words []string) { z.CargoFeatures = words })
	toggle("all-features", "turn on all features of the crate", func(z *settings) *bool { return &z.AllFeatures })
	toggle("no-default-features", "leave the crate's default features off", func(z *settings) *bool { return &z.NoDefaultFeatures })
	list("languages", "audit this `LIST` of c, cpp and rust (default: all)", func(z *settings, words []string) {
		z.Languages = nil
		for _, w := range words {
			z.Languages = append(z.Languages, zeroize.Language(strings.Replace(lower(w), "c++", "cpp", 1)))
		}
	})
	list("opt-levels", "compare this `LIST` of O0, O1, O2, O3, Os and Oz (default: O0,O1,O2)", func(z *settings, words []string) {
		z.OptLevels = nil
		for _, w := range words {
			z.OptLevels = append(z.OptLevels, zeroize.Level(w))
		}
	})
	list("poc-categories", "make PoCs for this `LIST` of categories (default: all)", func(z *settings, words []string) {
		z.PoCCategories = configs.Categories(words...)
	})
	exclude := flags.StringArray("exclude", nil, "leave out the paths in REPO that match `GLOB`, such as vendor; may be repeated")
	changes["exclude"] = func(z *settings) { z.Exclude = slices.Clone(*exclude) }
	output := flags.String("poc-output-dir", "", "put PoC sources in `DIR` (default: poc in the work directory)")
	changes["poc-output-dir"] = func(z *settings) {
		// A path on the command line starts from the current folder, and one in the settings from the work directory.
		z.PoCOutputDir = *output
		if *output != "" {
			z.PoCOutputDir, _ = filepath.Abs(*output)
		}
	}

	return func(z *settings) {
		for name, change := range changes {
			if flags.Changed(name) {
				change(z)
			}
		}
	}
}
