package harness

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/zeroize/toolchain/clang"
)

// buildForced builds the PoC as the real one is built, but with a wipe of the object wherever it ends.
func (p *prover) buildForced(ctx context.Context) error {
	if !p.target.Build.IsClang() {
		err := p.buildForcedFromSource(ctx)
		if _, failed := errors.AsType[*clang.Failure](err); !failed && !errors.Is(err, errNoDeclaration) {
			return err
		}
		p.proof.Facts.CountedByClang = true
	}
	compiler, b := p.clang, p.target.Build
	flags := []string{"-" + b.Level}
	if b.IsClang() {
		compiler, flags = p.compiler, b.Optimisation()
	}
	if err := p.instrument(ctx, compiler, forcedBuild, flags, (*object).forced); err != nil {
		return err
	}
	return p.linkProbe(ctx, forcedBuild, asShipped)
}

var errNoDeclaration = errors.New("the object has no declaration that can take an attribute")

// cleanupHook is forcedWipe for gcc, whose code we can change only through the source. It declares no access to
// memory: gcc would then keep the dead wipes of all other locals, and so hide their copies.
const cleanupHook = `static __inline__ __attribute__((always_inline)) void poc_forced(const volatile void *variable) {
    char *at = (char *)variable + %d; unsigned long size = %d;
    __asm__ __volatile__("movq %%%%rsp, poc_frame(%%%%rip); rep stosb" : "+D"(at), "+c"(size) : "a"(0));
}
`

// buildForcedFromSource gives the variable a cleanup function, in the preprocessed text so that no macro hides its declaration.
func (p *prover) buildForcedFromSource(ctx context.Context) error {
	o, unit := p.args.object, p.wrappedFor(p.compiler)
	if o.local.Arg > 0 || o.size == 0 || len(o.steps) != 1 {
		return errNoDeclaration
	}
	text, err := p.compiler.Compile(ctx, unit, "-"+p.target.Build.Level, "-E", "-o", "-")
	if err != nil {
		return err
	}
	at := endOfDeclarator(text, unit.Dir, o.local.File, o.local.SourceLine, o.local.Name)
	if at < 0 {
		return errNoDeclaration
	}
	text = fmt.Sprintf(cleanupHook, o.steps[0], o.size) + text[:at] + " __attribute__((cleanup(poc_forced))) " + text[at:]
	unit.Flags, unit.File = p.target.Build.Flags, p.path("forced.i")
	unit.Language = map[string]string{clang.C: "cpp-output", clang.CXX: "c++-cpp-output"}[unit.Language]
	if err := os.WriteFile(unit.File, []byte(text), 0o600); err != nil {
		return err
	}
	if _, err := p.compiler.Compile(ctx, unit, objectArgs(p.target.Build.Optimisation(), p.path(string(forcedBuild)+".o"))...); err != nil {
		return err
	}
	return p.linkProbe(ctx, forcedBuild, asShipped)
}

// lineMarker matches: # 12 "src/kdf.c" 2
var lineMarker = regexp.MustCompile(`^# (\d+) ("(?:[^"\\]|\\.)*")`)

// endOfDeclarator returns the position in preprocessed text after the "key[32]" on a line of a source file, or -1.
func endOfDeclarator(text, dir, file string, line int, name string) int {
	declarator := regexp.MustCompile(`(?:^|[\s*,&}])` + regexp.QuoteMeta(name) + `\b(?:\s*\[[^\]]*\])*`)
	position, current, inFile := 0, 0, false
	for row := range strings.Lines(text) {
		position += len(row)
		if m := lineMarker.FindStringSubmatch(row); m != nil {
			current, _ = strconv.Atoi(m[1])
			named, _ := strconv.Unquote(m[2])
			inFile = filepath.Clean(paths.Absolute(dir, named)) == file
			continue
		}
		if at := declarator.FindStringIndex(row); inFile && current == line && at != nil {
			return position - len(row) + at[1]
		}
		current++
	}
	return -1
}
