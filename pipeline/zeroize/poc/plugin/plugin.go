// Package plugin builds, runs and verifies the PoCs that the zeroize-audit plugin has written.
// Their manifest names the commands, so all of it runs confined, in a copy of their folder.
package plugin

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"auditdesk/model/zeroize"
)

// PoC is an entry of the plugin's manifest, with the text of its file.
type PoC struct {
	zeroize.PoC
	Source string
}

var plainTarget = regexp.MustCompile(`^\w[\w.-]*$`)

// IsPlainTarget reports whether a name can stand in a Makefile or a command as it is.
func IsPlainTarget(name string) bool { return plainTarget.MatchString(name) }

// IsRust reports whether cargo builds the PoC. The others are built by make.
func (p PoC) IsRust() bool {
	return strings.EqualFold(string(p.Language), string(zeroize.Rust)) || filepath.Ext(p.File) == ".rs"
}

// Obstacle says why the PoC cannot run, or is empty.
func (p PoC) Obstacle() string {
	switch {
	case p.Supported != nil && !*p.Supported, p.File == "":
		return cmp.Or(p.Reason, "the manifest gives none")
	case p.IsRust() && p.RunCmd == "":
		return "the manifest gives no run_cmd"
	case !p.IsRust() && !IsPlainTarget(p.MakefileTarget):
		return fmt.Sprintf("the makefile_target %q is not a plain name", p.MakefileTarget)
	}
	return ""
}

// manifestFlag matches the flag and its value in:
//
//	cargo test --manifest-path "/tmp/audit/poc/Cargo.toml" --test drop
var manifestFlag = regexp.MustCompile(`(--manifest-path[ =]+)(?:"[^"]*"|'[^']*'|\S+)`)

// Commands returns the shell commands that build and run the PoC, in a copy of its folder.
func (p PoC) Commands() (build, run string) {
	if !p.IsRust() {
		return "make -B " + p.MakefileTarget, "./" + p.MakefileTarget
	}
	// The path is where the folder was when the plugin wrote it.
	inCopy := func(command string) string { return manifestFlag.ReplaceAllString(command, "${1}Cargo.toml") }
	return inCopy(cmp.Or(p.CompileCmd, "cargo test --no-run")), inCopy(p.RunCmd)
}
