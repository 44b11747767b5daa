//go:build unix

package shell

import (
	"errors"
	"os/exec"
	"slices"
	"testing"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string][]string{
		``:                                      nil,
		`cc  -I"a dir" 'b c' d\ e ""`:           {"cc", "-Ia dir", "b c", "d e", ""},
		`cc -DS=\"x\" "-DT=\"a\\n\"" "\$a" \$b`: {"cc", `-DS="x"`, `-DT="a\n"`, "$a", "$b"},
		"cc -DM(a)=a|1;$HOME `id` $(id) ~ *.c #x":   {"cc", "-DM(a)=a|1;$HOME", "`id`", "$(id)", "~", "*.c", "#x"},
		"if ! {a,b} } [[ a=1 \\(":                   {"if", "!", "{a,b}", "}", "[[", "a=1", "("},
		"-DA\r\n-DB \\\n-DC\n":                      {"-DA", "-DB", "-DC"},
		`C:\llvm\clang.exe -I..\it's -DS=\"x\" a.c`: {`C:\llvm\clang.exe`, `-I..\it's`, `-DS="x"`, "a.c"},
		`"C:\Program Files\cc" "-Ia b\\" \\host\a`:  {`C:\Program Files\cc`, `-Ia b\`, `\\host\a`},
		`gcc.exe src\a.c`:                           {"gcc.exe", `src\a.c`},
	} {
		if got, err := Split(text); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v; want %q", text, got, err, want)
		}
	}
	for _, text := range []string{`cc "a`, `cc 'a`} {
		if _, err := Split(text); !errors.Is(err, ErrOpenQuote) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestAShellReadsAQuotedWordBack(t *testing.T) {
	for _, text := range []string{"", "plain", "it's $(echo x) `echo y` \"z\" \\", "two\nlines\t'", "~ * #", "é"} {
		out, err := exec.CommandContext(t.Context(), "sh", "-c", "printf '[%s]' "+Quote(text)).Output()
		if err != nil || string(out) != "["+text+"]" {
			t.Errorf("%q came back as %q, %v", text, out, err)
		}
	}
}
