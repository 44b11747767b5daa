package depends

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"strings"

	"auditdesk/model"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/zeroize/toolchain/clang"
)

// IR compiles a unit at O0, and also returns the headers that the compiler read: those of the repository relative to it.
// A compile that fails may list none.
func (s *Snapshot) IR(ctx context.Context, compiler *clang.Compiler, u clang.Unit) (text string, headers []string, err error) {
	list, err := os.CreateTemp("", "auditdesk-*.d")
	if err != nil {
		return "", nil, input.Explain(os.TempDir(), err)
	}
	defer os.Remove(list.Name())
	defer list.Close()
	text, err = compiler.IR(ctx, u, "O0", "-MD", "-MT", "unit", "-MF", list.Name())
	rule, _ := input.Read(list.Name()) // clang removes it when a header is missing.
	for _, name := range prerequisites(string(rule)) {
		headers = append(headers, paths.Short(s.repo, cleaned(under(u.Dir, name))))
	}
	return text, headers, err
}

var (
	// makeWord matches the a.c and the my\ dir/a.h of `unit: a.c \` and `  my\ dir/a.h`.
	makeWord = regexp.MustCompile(`(?:\\[ #]|\S)+`)
	unescape = strings.NewReplacer(`\ `, " ", `\#`, "#", "$$", "$")
)

func prerequisites(rule string) []string {
	var names []string
	for _, word := range makeWord.FindAllString(strings.TrimPrefix(rule, "unit:"), -1) {
		if word != `\` {
			names = append(names, unescape.Replace(word))
		}
	}
	return names
}

// Compiler returns a digest that changes when a compiler is replaced, also behind a wrapper.
func Compiler(compiler *clang.Compiler) (string, error) {
	info, err := os.Stat(compiler.Path)
	if err != nil {
		return "", input.Explain(compiler.Path, err)
	}
	return model.Hash(compiler.Version, fmt.Sprint(info.Size(), info.ModTime().Unix())), nil
}
