package cargo

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/zeroize/sandbox"
	"auditdesk/pipeline/zeroize/toolchain/installed"
)

// Confine fits a sandbox out for cargo: the toolchain, the linker, and a home and a target folder in the scratch folder.
// The user's own cargo home stays closed, since it holds tokens and other projects' dependencies.
func (c *Cargo) Confine(box *sandbox.Command) {
	box.Readable = slices.Concat(box.Readable, installed.Files(c.Path), []string{rustupHome()})
	if linker, err := c.outside.Find("cc"); err == nil {
		box.Readable = append(box.Readable, installed.Files(linker)...)
	}
	target := filepath.Join(box.Dir, targetName)
	box.Env = slices.Concat(box.Env, quietEnv, c.outside.Variables("PATH", "RUSTUP_TOOLCHAIN"), []string{
		"RUSTUP_HOME=" + rustupHome(), "CARGO_HOME=" + home(box.Dir), "CARGO_NET_OFFLINE=true",
		"CARGO_TARGET_DIR=" + target, "CARGO_BUILD_BUILD_DIR=" + target,
		// These outrank the crate's settings.
		"RUSTC=rustc", "RUSTC_WRAPPER=", "RUSTC_WORKSPACE_WRAPPER=",
		// Each further arena would count against the limit on address space.
		"MALLOC_ARENA_MAX=2",
	})
}

// home is the confined cargo's, in its scratch folder.
func home(scratch string) string { return filepath.Join(scratch, ".cargo-home") }

// Supply gives a confined cargo the dependencies of a crate. Those from a registry or from git are copied into the scratch
// folder, and the folders of the others become readable. The flags go to each run of cargo.
func (c *Cargo) Supply(ctx context.Context, box *sandbox.Command, manifest string, flags ...string) error {
	flags = append([]string{"--manifest-path", manifest}, flags...)
	vendor := []string{"vendor", "--respect-source-config", filepath.Join(home(box.Dir), "vendor")}
	sources, err := c.Run(ctx, slices.Concat(vendor, flags)...)
	if err != nil {
		return err
	}
	if err := writeSettings(box, sources); err != nil {
		return err
	}
	out, err := c.Run(ctx, slices.Concat([]string{"metadata", "--format-version=1", "--all-features"}, flags)...)
	if err != nil {
		return err
	}
	var metadata struct {
		Packages []struct {
			// Source is empty for a dependency by path.
			Source   string `json:"source"`
			Manifest string `json:"manifest_path"`
		} `json:"packages"`
	}
	if err := json.Unmarshal([]byte(out), &metadata); err != nil {
		return err
	}
	for _, p := range metadata.Packages {
		if p.Source == "" {
			box.Readable = append(box.Readable, filepath.Dir(p.Manifest))
			box.Readable = append(box.Readable, FilesAbove(p.Manifest, ManifestName)...)
		}
	}
	return nil
}

// writeSettings replaces the settings in the confined cargo's home. Build scripts have been there, so it follows no link out.
func writeSettings(box *sandbox.Command, text string) error {
	scratch, err := os.OpenRoot(box.Dir)
	if err != nil {
		return err
	}
	defer scratch.Close()
	folder := filepath.Base(home(box.Dir))
	if err := scratch.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	return scratch.WriteFile(filepath.Join(folder, "config.toml"), []byte(text), 0o600)
}

// FilesAbove returns the files of one name in the folders above a path, the nearest first. A link to another name is left out.
func FilesAbove(path, name string) (files []string) {
	for dir := filepath.Dir(path); dir != path; path, dir = dir, filepath.Dir(dir) {
		file := filepath.Join(dir, name)
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && filepath.Base(paths.Real(file)) == filepath.Base(name) {
			files = append(files, file)
		}
	}
	return files
}
