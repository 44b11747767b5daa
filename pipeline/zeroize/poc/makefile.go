package poc

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/shell"
	"auditdesk/pipeline/zeroize/poc/harness"
	"auditdesk/pipeline/zeroize/poc/plugin"
	"auditdesk/pipeline/zeroize/poc/rustpoc"
	"auditdesk/pipeline/zeroize/toolchain/clang"
)

// makefileHead also tells our Makefile from one that the user keeps in poc_output_dir.
const makefileHead = "# Written by auditdesk."

const makefileCommon = ` ROOT=dir builds against another copy of the audited tree,
# and GCC=name or CLANG=name with another release of the compiler.
# EXTRA="/path/wipe.c -lsodium" links what a fix has come to need. What make runs is not confined.
define NEWLINE


endef
export NEWLINE
`

// recipeEscapes keep make from acting on a quoted word. A line break always stands between single quotes.
var recipeEscapes = strings.NewReplacer("$", "$$", "\n", `'"$$NEWLINE"'`)

// quote makes text one word of a recipe, in which neither make nor the shell finds anything to act on.
func quote(text string) string { return recipeEscapes.Replace(shell.Quote(text)) }

// word is quote, with variables in the place of the PoCs' folder and of the audited tree.
func word(arg, repo string) string {
	part := func(text string) string {
		if text == "" {
			return ""
		}
		return quote(text)
	}
	if rest, ok := strings.CutPrefix(arg, harness.Here); ok {
		return `"$$here"` + part(rest)
	}
	before, after, found := strings.Cut(arg, repo)
	if found && !strings.Contains(before, "/") && (after == "" || after[0] == '/') {
		return part(before) + `"$$root"` + part(after)
	}
	return quote(arg)
}

// command is the compiler of a step, which a variable can overrule. One on PATH goes by its name, to suit other machines too.
func command(compiler *clang.Compiler) string {
	variable, name := "CLANG", filepath.Base(compiler.Path)
	if compiler.GCC {
		variable = "GCC"
	}
	if onPath, _ := exec.LookPath(name); onPath != compiler.Path {
		name = compiler.Path
	}
	return fmt.Sprintf(`cc=$${%s:-%s} && "$$cc"`, variable, quote(name))
}

// rule is the part of the Makefile for one PoC. It always builds, since make does not know the audited code's headers.
func rule(name string, steps []harness.Step, repo string) []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, ".PHONY: %[1]s\n%[1]s:\n\tmkdir -p %[2]s\n", name, harness.BuildDir)
	fmt.Fprintf(&out, "\there=$$PWD; root=$${ROOT:-%s}; root=$$(cd \"$$root\" && pwd)", quote(repo))
	for _, step := range steps {
		fmt.Fprintf(&out, " && \\\n\tcd %s && %s", word(step.Dir, repo), command(step.Compiler))
		for _, arg := range step.Args {
			out.WriteString(" " + word(arg, repo))
		}
	}
	// The last step links.
	out.WriteString(" $$EXTRA\n")
	return out.Bytes()
}

func (p *Plan) writeMakefile(names []string) error {
	var out bytes.Buffer
	// One PoC that no longer builds must not keep the others from running.
	fmt.Fprintf(&out, "%s%sMAKEFLAGS += -k\n\n.PHONY: all run-all\n", makefileHead, makefileCommon)
	fmt.Fprintf(&out, "all: %s\nrun-all: run-%s\n", strings.Join(names, " "), strings.Join(names, " run-"))
	out.WriteString("run-%: %\n\t@./$*; echo \"$*: exit $$?\"\n")
	for _, name := range names {
		fmt.Fprintf(&out, "include %s.mk\n", name)
	}
	file := model.File{Path: "Makefile", Data: out.Bytes()}
	old, err := p.readSource(file.Path)
	if !errors.Is(err, fs.ErrNotExist) && !bytes.HasPrefix(old, []byte(makefileHead)) {
		file.Path = "pocs.mk"
	}
	if bytes.Equal(old, file.Data) {
		return nil
	}
	return p.writeSources(file)
}

// cargoTest matches the end of: cargo test --test drop
var cargoTest = regexp.MustCompile(`--test[ =](\w[\w-]*)`)

// writeTests makes a regression test of each verified PoC. Ours are copied, so that the folder stands alone.
func (p *Plan) writeTests(entries []zeroize.PoCEntry) error {
	var files []model.File
	var names []string
	var rules bytes.Buffer
	var hasC, hasRust bool
	folder, _ := filepath.Rel(p.dir().Join(zeroize.TestsDir), p.Folder()) // Both are absolute.
	for _, e := range entries {
		name, test := e.Manifest.MakefileTarget, cargoTest.FindStringSubmatch(e.Manifest.RunCmd)
		switch {
		case !e.Verification.Verified:
			continue
		case test != nil:
			name = test[1]
			fmt.Fprintf(&rules, "test-%[1]s:\n\tcd %[2]s && cargo test --no-run --test %[1]s && ! cargo test --test %[1]s\n",
				name, quote(folder))
		case !plugin.IsPlainTarget(name):
			continue
		case e.Manifest.Generator != generator:
			fmt.Fprintf(&rules, "test-%[1]s:\n\tcd %[2]s && make %[1]s && { ./%[1]s; test $$? = 1; }\n", name, quote(folder))
		default:
			fmt.Fprintf(&rules, "include %[1]s.mk\ntest-%[1]s: %[1]s\n\t./%[1]s; test $$? = 1\n", name)
			files = append(files, p.sources(name)...)
			isRust := e.Manifest.Language == zeroize.Rust
			hasRust, hasC = hasRust || isRust, hasC || !isRust
		}
		names = append(names, "test-"+name)
	}
	if hasC {
		files = append(files, harness.Runtime()...)
	}
	if hasRust {
		files = append(files, rustpoc.Runtime()...)
	}
	text := fmt.Sprintf("%s%s\n# Each test fails while its secret persists. make -k runs them all.\n.PHONY: test %[3]s\ntest: %[3]s\n%s",
		makefileHead, makefileCommon, strings.Join(names, " "), &rules)
	makefile := model.File{Path: "Makefile", Data: []byte(text)}
	old, err := input.ReadIn(p.Workdir, zeroize.TestsDir+"/Makefile")
	if err == nil && !bytes.HasPrefix(old, []byte(makefileHead)) {
		makefile.Path = "tests.mk"
	}
	return p.writeOwn(p.Workdir, under(zeroize.TestsDir, append(files, makefile)))
}

// sourceEndings follow a PoC's name in those of its files.
var sourceEndings = []string{".c", ".cpp", ".rs", ".mk", harness.StubsEnding}

// sources returns those files of a PoC of ours that it has.
func (p *Plan) sources(name string) []model.File {
	var files []model.File
	for _, ending := range sourceEndings {
		if data, err := p.readSource(name + ending); err == nil {
			files = append(files, model.File{Path: name + ending, Data: data})
		}
	}
	return files
}
