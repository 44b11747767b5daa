// Package rust finds secrets that Rust code leaves in memory, by reading the MIR that the user's stable rustc makes of it.
//
// A run builds the workspace once, confined (project). For each of its crates it works out what the types own and what
// the functions wipe (program), decides what is secret (secrets), and applies the rules (rules).
package rust

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"auditdesk/configs"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze"
	"auditdesk/pipeline/zeroize/toolchain/cargo"
)

// Analyzer audits the projects that have a Cargo manifest.
var Analyzer = analyze.Analyzer{
	Name:      "Rust",
	Languages: []zeroize.Language{zeroize.Rust},
	Build: analyze.BuildFile{
		Name:    cargo.ManifestName,
		Setting: func(z *configs.Zeroize) *string { return &z.CargoManifest },
		Find:    findManifest,
		Flag:    "--cargo-manifest",
	},
	Check:  check,
	Run:    Run,
	Survey: Survey,
	Plugin: analyze.PluginTools{
		Required:  []string{"emit_rust_mir.sh", "emit_rust_ir.sh"},
		Assembler: "emit_rust_asm.sh",
		Scripts: []string{
			"semantic_audit.py", "find_dangerous_apis.py", "check_mir_patterns.py", "check_llvm_patterns.py", "check_rust_asm.py",
		},
	},
}

// notTheProduct are folders whose crates are someone else's, or are not shipped.
var notTheProduct = []string{
	"vendor", "third_party", "third-party", "external", "node_modules", "target", "build", "fuzz", "test", "tests", "testdata", "examples",
}

// manifests returns those that lie nearest to the top of a repository, down to two folders below it.
func manifests(repo string) []string {
	for _, folders := range []string{"", "*/", "*/*/"} {
		found, _ := fs.Glob(os.DirFS(repo), folders+cargo.ManifestName) // The patterns are well formed.
		found = slices.DeleteFunc(found, func(name string) bool {
			return slices.ContainsFunc(strings.Split(name, "/"), func(folder string) bool {
				return folder[0] == '.' || slices.Contains(notTheProduct, folder)
			})
		})
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// findManifest takes the first if there are several. The others become gaps.
func findManifest(repo string) string {
	found := manifests(repo)
	if len(found) == 0 || !hasTop(repo) && !isRepository(repo) {
		return ""
	}
	return filepath.Join(repo, filepath.FromSlash(found[0]))
}

func hasTop(repo string) bool { return exists(filepath.Join(repo, cargo.ManifestName)) }

// isRepository keeps a folder of several projects, such as a home, from being taken for its first crate.
func isRepository(repo string) bool {
	marks := []string{".git", "compile_commands.json", "CMakeLists.txt", "Makefile", "meson.build"}
	return slices.ContainsFunc(marks, func(name string) bool {
		return exists(filepath.Join(repo, name))
	})
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
