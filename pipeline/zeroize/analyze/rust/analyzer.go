// Package rust checks that a crate can be audited. Its findings come from the zeroize-audit plugin.
package rust

import (
	"os"
	"path/filepath"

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
	Check: check,
	Plugin: analyze.PluginTools{
		Required:  []string{"emit_rust_mir.sh", "emit_rust_ir.sh"},
		Assembler: "emit_rust_asm.sh",
		Scripts: []string{
			"semantic_audit.py", "find_dangerous_apis.py", "check_mir_patterns.py", "check_llvm_patterns.py", "check_rust_asm.py",
		},
	},
}

func findManifest(repo string) string {
	manifest := filepath.Join(repo, cargo.ManifestName)
	if _, err := os.Stat(manifest); err != nil {
		return ""
	}
	return manifest
}
