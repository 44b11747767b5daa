package poc

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/zeroize/sandbox"
)

// These bound the copy of the plugin's PoC folder.
const (
	maxCopiedFiles = 10000
	maxCopiedBytes = 256 << 20
)

// planListed takes up those PoCs of the plugin's manifest that have not run.
func (p *Plan) planListed(entries []zeroize.PoCEntry) {
	for _, e := range entries {
		i := slices.IndexFunc(p.Findings, func(f zeroize.Finding) bool { return f.ID == e.FindingID })
		due := e.Unrun || e.Result == zeroize.NoPoC && strings.HasPrefix(e.Output, notHere)
		if i < 0 || !due || e.Manifest.Generator == generator || !p.Config.Zeroize.WantsPoC(p.Findings[i].Category) {
			continue
		}
		job := Job{Finding: p.Findings[i], Listed: &e.Manifest, Source: e.Source}
		switch listed := job.Listed; {
		case listed.Supported != nil && !*listed.Supported, listed.File == "":
			job.Obstacle = cmp.Or(listed.Reason, "the manifest gives none")
		case job.rust() && listed.RunCmd == "":
			job.Obstacle = "the manifest gives no run_cmd"
		case !job.rust() && !targetName.MatchString(listed.MakefileTarget):
			job.Obstacle = fmt.Sprintf("the makefile_target %q is not a plain name", listed.MakefileTarget)
		case !job.rust():
			// Without one, make says so and the PoC has not compiled.
			data, _ := p.readSource("Makefile")
			p.Makefile = input.Text(data)
		}
		p.Jobs = append(p.Jobs, job)
	}
}

func (j Job) rust() bool {
	return strings.EqualFold(string(j.Listed.Language), string(zeroize.Rust)) || filepath.Ext(j.Listed.File) == ".rs"
}

var manifestPath = regexp.MustCompile(`(--manifest-path[ =]+)(?:"[^"]*"|'[^']*'|\S+)`)

// Commands returns the shell commands that build and run a PoC of the plugin's, in a copy of its folder.
func (j Job) Commands() []string {
	if !j.rust() {
		return []string{"make -B " + j.Listed.MakefileTarget, "./" + j.Listed.MakefileTarget}
	}
	commands := []string{cmp.Or(j.Listed.CompileCmd, "cargo test --no-run"), j.Listed.RunCmd}
	for i, command := range commands {
		// The path is where the folder was when the plugin wrote it.
		commands[i] = manifestPath.ReplaceAllString(command, "${1}Cargo.toml")
	}
	return commands
}

func (r *runner) runListed(ctx context.Context, job Job) outcome {
	if err := r.copyFolder(); err != nil {
		return job.without(notHere + err.Error())
	}
	commands := job.Commands()
	c := sandbox.Command{Dir: r.scratch(), Args: []string{"sh", "-c", commands[0]}, Timeout: r.buildTimeout(), Memory: 4 * r.memory()}
	if job.rust() {
		c.Env = r.cargoEnv()
	}
	build, err := sandbox.Run(ctx, c)
	const notFound = 127
	if err == nil && build.Exited(notFound) {
		err = errors.New(strings.TrimSpace(build.Output))
	}
	if err != nil {
		return job.without(notHere + err.Error())
	}
	o := job.begin()
	if !build.Exited(0) {
		o.validation.Result, o.validation.Output = zeroize.CompileFailure, build.Output+"\nThe build "+build.Ending()+"."
		return o
	}
	c.Args, c.Timeout, c.Memory, c.Processes = []string{"sh", "-c", commands[1]}, r.timeout(), r.memory(), 1000
	if !job.rust() {
		// Without a shell between, a signal shows as one.
		c.Args = commands[1:]
	}
	run, err := sandbox.Run(ctx, c)
	if err != nil {
		o.validation.Result, o.validation.Output = zeroize.CompileFailure, build.Output+"\nThe build left no program: "+err.Error()
		return o
	}
	if job.rust() {
		run = asTest(run, job.Source)
	}
	header, _ := r.readSource("poc_common.h") // Not every PoC has one.
	o.ran(run.ExitCode, run.Output, verifyListed(job, input.Text(header), build, run))
	return o
}

// copyFolder gives a job its own copy of the plugin's PoC folder, so that none can change another or the results.
func (r *runner) copyFolder() error {
	if err := os.RemoveAll(r.scratch()); err != nil {
		return err
	}
	top, folder := r.sourceRoot()
	root, err := os.OpenRoot(top)
	if err != nil {
		return input.Explain(top, err)
	}
	defer root.Close()
	files, size := 0, 0
	return fs.WalkDir(root.FS(), folder, func(name string, entry fs.DirEntry, err error) error {
		inside, _ := filepath.Rel(folder, name)
		switch {
		case err != nil:
			return input.Explain(name, err)
		case entry.IsDir() && (inside == "target" || entry.Name() == scratchName):
			return fs.SkipDir
		case entry.IsDir():
			return os.Mkdir(filepath.Join(r.scratch(), inside), 0o700)
		}
		data, err := input.ReadFS(root.FS(), name, name)
		if files, size = files+1, size+len(data); err == nil && (files > maxCopiedFiles || size > maxCopiedBytes) {
			err = fmt.Errorf("the PoC folder holds more than %d files or %d MiB", maxCopiedFiles, maxCopiedBytes>>20)
		}
		if err != nil {
			return err
		}
		if entry.Name() == "Makefile" {
			data = bytes.ReplaceAll(data, []byte(r.Folder()), []byte(r.scratch()))
		}
		return os.WriteFile(filepath.Join(r.scratch(), inside), data, 0o700) //nolint:gosec // Some are scripts.
	})
}

// cargoEnv gives cargo a home that it may write to, with the user's downloads and settings linked into it.
func (r *runner) cargoEnv() []string {
	user, _ := os.UserHomeDir() // Without one, the variables below have to name the folders.
	theirs, ours := cmp.Or(os.Getenv("CARGO_HOME"), filepath.Join(user, ".cargo")), filepath.Join(r.scratch(), ".cargo-home")
	for _, name := range []string{"registry/index", "registry/cache", "git/db", "config.toml", "config"} {
		if _, err := os.Stat(filepath.Join(theirs, name)); err == nil && os.MkdirAll(filepath.Dir(filepath.Join(ours, name)), 0o700) == nil {
			// If this fails, cargo says what it lacks.
			_ = os.Symlink(filepath.Join(theirs, name), filepath.Join(ours, name))
		}
	}
	env := []string{
		"CARGO_HOME=" + ours, "CARGO_NET_OFFLINE=true", "CARGO_TERM_COLOR=never", "CARGO_TERM_QUIET=true", "MALLOC_ARENA_MAX=2",
		"CARGO_TARGET_DIR=" + filepath.Join(r.scratch(), "target"), "RUSTUP_HOME=" + cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(user, ".rustup")),
	}
	if toolchain := os.Getenv("RUSTUP_TOOLCHAIN"); toolchain != "" {
		env = append(env, "RUSTUP_TOOLCHAIN="+toolchain)
	}
	return env
}

var (
	testsPassed = regexp.MustCompile(`(?m)^test result: ok\. [1-9]`)
	panicked    = regexp.MustCompile(`panicked at (?:'.*', )?(\S+\.rs):(\d+):`)
	// What differs from run to run: times, thread ids.
	unsteady = regexp.MustCompile(`; finished in [\d.]+s|(thread '[^']*') \(\d+\)`)
)

// asTest reads cargo's exit as a PoC's: 0 if a test passed, 1 if an assertion of the PoC's failed, and otherwise neither.
func asTest(run sandbox.Result, source string) sandbox.Result {
	run.Output = unsteady.ReplaceAllString(run.Output, "$1")
	switch {
	case run.Exited(0) && testsPassed.MatchString(run.Output):
	case run.Exited(0):
		run.ExitCode, run.Output = new(2), run.Output+"\nNo test ran."
	case run.ExitCode != nil && strings.Contains(run.Output, "test result: FAILED") && failedAssertion(run.Output, source):
		run.ExitCode = new(1)
	case run.Exited(1):
		run.ExitCode = new(2)
	}
	return run
}

func failedAssertion(output, source string) bool {
	m := panicked.FindStringSubmatch(output)
	// A panic in the audited crate comes with a path from outside the folder.
	if m == nil || !filepath.IsLocal(m[1]) {
		return false
	}
	for i, line := range strings.Split(source, "\n") {
		if fmt.Sprint(i+1) == m[2] {
			return strings.Contains(line, "assert")
		}
	}
	return false
}
