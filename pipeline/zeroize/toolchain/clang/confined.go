package clang

import (
	"context"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/zeroize/sandbox"
	"auditdesk/pipeline/zeroize/toolchain/installed"
)

// confinement is the sandbox in which a compiler runs.
type confinement struct {
	sandbox.Command
	installation []string
	// plain is the same compiler, not confined.
	plain *Compiler
}

// searchVariables tell a compiler where its programs, headers and libraries are.
var searchVariables = []string{"PATH", "LD_LIBRARY_PATH", "LIBRARY_PATH", "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"}

// Confined returns the compiler as one that runs in the sandbox, with the folders and limits of box. It may also read its own
// installation, and those headers of a unit that lie elsewhere. It is not safe for concurrent use.
func (c *Compiler) Confined(ctx context.Context, box sandbox.Command) *Compiler {
	installation := installed.Files(c.Path)
	// Path may be a wrapper, so the compiler is asked where it is, and where its linker is.
	programs := []string{"clang", "ld"}
	if c.GCC {
		programs = []string{"gcc", "as", "ld"}
	}
	for _, name := range programs {
		// One that is missing shows in the first build.
		if path, err := c.program(ctx, name); err == nil {
			installation = append(installation, installed.Files(path)...)
		}
	}
	box.Readable = slices.Concat(box.Readable, installation)
	box.Env = c.outside.Variables(searchVariables...)
	confined := *c
	confined.confinement = &confinement{Command: box, installation: installation, plain: c}
	return &confined
}

// Installation returns the folders of a confined compiler, from which the programs that it builds may load libraries.
func (c *Compiler) Installation() []string {
	if c.confinement == nil {
		return nil
	}
	return c.confinement.installation
}

func (c *Compiler) runConfined(ctx context.Context, dir, stdin string, args []string) (string, error) {
	stdout := &capped{limit: MaxOutput}
	command := c.confinement.Command
	command.Args = append([]string{c.Path}, args...)
	command.StartIn = dir
	command.Stdin, command.Stdout = stdin, stdout
	result, err := sandbox.Run(ctx, command)
	switch {
	case err != nil:
		return "", err
	case result.TimedOut:
		return "", context.DeadlineExceeded
	case stdout.full:
		return "", &Failure{Err: errTooLong}
	case !result.Exited(0):
		return "", &Failure{Stderr: result.Output, Err: errors.New(c.String() + " " + result.Ending())}
	}
	return stdout.text.String(), nil
}

// grantHeaders lets a confined compiler read the sources that a unit includes, such as generated headers in a build folder,
// and reports whether any is new.
func (c *Compiler) grantHeaders(ctx context.Context, u Unit) (granted bool) {
	if c.confinement == nil {
		return false
	}
	for _, file := range c.confinement.plain.Sources(ctx, u) {
		if !slices.Contains(c.confinement.Readable, file) {
			c.confinement.Readable = append(c.confinement.Readable, file)
			granted = true
		}
	}
	return granted
}

var sourceEndings = strings.Fields(".c .cc .cp .cpp .cxx .c++ .h .hh .hp .hpp .hxx .h++ .inc .inl .ipp .tpp .tcc .def")

// IsSource reports whether a path is that of C or C++ source: by its ending or, as with <vector>, by lying under include.
func IsSource(path string) bool {
	ending := strings.ToLower(filepath.Ext(path))
	return slices.Contains(sourceEndings, ending) || ending == "" && strings.Contains(filepath.ToSlash(path), "/include/")
}

var (
	// prerequisite matches each file in a rule such as:
	//
	//	unit: a.c my\ headers/b.h
	prerequisite = regexp.MustCompile(`(?:\\[ #]|\S)+`)
	makeEscapes  = strings.NewReplacer(`\ `, " ", `\#`, "#", "$$", "$")
)

// Sources returns the real paths of the unit's file and of the source files that it includes, or none if it does not compile.
// The audited code chooses what it includes, so files of any other kind are left out.
func (c *Compiler) Sources(ctx context.Context, u Unit) (files []string) {
	rule, _ := c.Compile(ctx, u, "-M", "-MT", "unit", "-o", "-")
	for _, word := range prerequisite.FindAllString(rule, -1) {
		file := paths.Real(paths.Absolute(u.Dir, makeEscapes.Replace(word)))
		if word != "unit:" && word != `\` && IsSource(file) {
			files = append(files, file)
		}
	}
	return files
}
