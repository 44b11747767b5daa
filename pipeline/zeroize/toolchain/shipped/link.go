package shipped

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/zeroize/toolchain/machine"
)

// Link is a unit on its way to machine code, with the other units that link-time optimisation is to see.
// Nothing that it makes is ever run.
type Link struct {
	build Build
	// keep are the symbols that the rest of the program may use.
	keep    []string
	dir     string
	objects []string
}

// NewLink compiles the unit into a temporary folder, which Close removes.
func NewLink(ctx context.Context, b Build, keep []string) (*Link, error) {
	dir, err := os.MkdirTemp("", "auditdesk-build-")
	if err != nil {
		return nil, input.Explain(os.TempDir(), err)
	}
	l := &Link{build: b, keep: keep, dir: dir}
	if err := l.Add(ctx, b); err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
}

// Close removes the files.
func (l *Link) Close() { _ = os.RemoveAll(l.dir) }

// Add compiles one more unit.
func (l *Link) Add(ctx context.Context, b Build) error {
	object := filepath.Join(l.dir, fmt.Sprint(len(l.objects), ".o"))
	l.objects = append(l.objects, object)
	_, err := b.Compiler.Compile(ctx, b.Unit, slices.Concat(b.Optimisation(), l.lineFlags(), []string{"-c", "-o", object})...)
	return err
}

// lineFlags ask for line tables in which each instruction has its own line. Without the last ones,
// gcc gives equal code from two places the line of one, and the other would seem to be gone.
func (l *Link) lineFlags() []string {
	flags := []string{"-gdwarf-4", "-g1"}
	if l.build.Compiler.GCC {
		flags = append(flags, "-fno-crossjumping", "-fno-tree-tail-merge", "-fno-ipa-icf")
	}
	return flags
}

// Code links the objects as a program would be, less all libraries, and reads the result.
func (l *Link) Code(ctx context.Context) (*machine.Program, error) {
	b, program := l.build, filepath.Join(l.dir, "program")
	args := slices.DeleteFunc(b.Compiler.Flags(b.Unit), func(flag string) bool {
		return !strings.HasPrefix(flag, "-m") && !strings.HasPrefix(flag, "-f") && !strings.HasPrefix(flag, "--target=")
	})
	// The relocations still name the functions that are not there.
	const incomplete = "-Wl,--unresolved-symbols=ignore-all,--emit-relocs,--noinhibit-exec,--allow-multiple-definition,-e,0"
	args = slices.Concat(args, b.Optimisation(), l.lineFlags(), []string{"-nostdlib", "-static", incomplete, "-o", program}, l.objects)
	for _, symbol := range l.keep {
		if b.LTO != "" && machine.IsSymbol(symbol) {
			args = append(args, "-Wl,--undefined="+symbol)
		}
	}
	if _, err := b.Compiler.Run(ctx, l.dir, "", args...); err != nil {
		return nil, err
	}
	listing, err := b.Compiler.Tool(ctx, "objdump", "-d", "-r", "--no-show-raw-insn", program)
	if err != nil {
		return nil, err
	}
	return machine.Read(program, listing)
}
