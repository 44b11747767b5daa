package clang

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/installed"
)

// gccFlags spells a unit's flags for gcc.
func gccFlags(u Unit) []string {
	own := slices.DeleteFunc(slices.Clone(u.Flags), func(flag string) bool {
		return flag == "-Xclang" || strings.HasPrefix(flag, "--target=")
	})
	// gcc loads a precompiled header, which is an image of its own memory, only in place of the first file that it includes.
	return slices.Concat([]string{"-include", os.DevNull}, own, u.Tuning, []string{"-w"})
}

// Machine returns the target for which the compiler builds by default, such as arm-none-eabi.
func (c *Compiler) Machine(ctx context.Context) (string, error) {
	if m := versionTarget.FindStringSubmatch(c.Version); m != nil {
		return m[1], nil
	}
	out, err := c.Run(ctx, installed.NeutralDir(), "", "-dumpmachine")
	return strings.TrimSpace(out), err
}

// versionTarget matches a line of clang's answer to --version, which saves starting it again.
var versionTarget = regexp.MustCompile(`(?m)^Target: (\S+)`)

// SystemFlags asks a gcc what clang has to be told to read a unit as that gcc does: where the target's headers are,
// and how large an enum is. Clang's own headers, such as stddef.h, stay ahead of gcc's.
func (c *Compiler) SystemFlags(ctx context.Context, dir, language string, targetFlags []string) ([]string, error) {
	args := slices.Concat(targetFlags, []string{"-E", "-dM", "-v", "-x", language, "-"})
	macros, messages, err := c.start(ctx, c.Path, dir, "", args)
	if err != nil {
		return nil, err
	}
	_, list, _ := strings.Cut(messages, "#include <...> search starts here:")
	list, _, _ = strings.Cut(list, "End of search list.")
	flags := []string{"-nostdlibinc"}
	for line := range strings.Lines(list) {
		if folder := strings.TrimSpace(line); filepath.IsAbs(folder) {
			flags = append(flags, "-idirafter"+folder)
		}
	}
	if strings.Contains(macros, "__ARM_SIZEOF_MINIMAL_ENUM 1") {
		flags = append(flags, "-fshort-enums")
	}
	return flags, nil
}
