// Package cargotest gives tests a real cargo, and the zeroize crate without a network.
package cargotest

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"auditdesk/pipeline/zeroize/sandbox/sandboxtest"
	"auditdesk/pipeline/zeroize/toolchain/cargo"
)

// registry is where Debian's librust-*-dev packages put their crates.
const registry = "/usr/share/cargo/registry"

// settings is a config.toml that takes crates from there in place of crates.io.
const settings = "[source.crates-io]\nreplace-with = \"debian\"\n[source.debian]\ndirectory = \"" + registry + "\"\n"

// Main runs the tests with a cargo home of their own, which has those settings.
func Main(m *testing.M) {
	home, err := os.MkdirTemp("", "cargo-home-")
	if err == nil {
		defer os.RemoveAll(home)
		err = errors.Join(os.WriteFile(filepath.Join(home, "config.toml"), []byte(settings), 0o600), os.Setenv("CARGO_HOME", home))
	}
	if err != nil {
		panic(err)
	}
	m.Run()
}

// Need skips the test without cargo, the sandbox or librust-zeroize-dev, or fails it where CI is set.
func Need(t testing.TB) *cargo.Toolchain {
	t.Helper()
	sandboxtest.Need(t)
	toolchain, err := cargo.FindToolchain(t.Context(), nil)
	if crates, _ := filepath.Glob(registry + "/zeroize-1*"); err == nil && len(crates) == 0 {
		_, err = os.Stat(registry + "/zeroize-1")
	}
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	}
	if err != nil {
		t.Skip(err)
	}
	return toolchain
}

// Manifest is that of a package, with further lines.
func Manifest(name, rest string) string {
	return "[package]\nname = \"" + name + "\"\nversion = \"0.1.0\"\nedition = \"2021\"\n" + rest
}

// Write puts files under a folder, in place of any that are there.
func Write(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	all := fstest.MapFS{}
	for name, text := range files {
		all[name] = &fstest.MapFile{Data: []byte(text), Mode: 0o755}
		_ = os.Remove(filepath.Join(dir, name)) // Copying reports one that stays.
	}
	if err := os.CopyFS(dir, all); err != nil {
		t.Fatal(err)
	}
}
