package zeroize

import "testing"

func TestGlobsMatchAsInAGitignore(t *testing.T) {
	for _, c := range []struct {
		pattern, file string
		want          bool
	}{
		{"vendor", "vendor/a/b.c", true}, {"vendor/", "lib/vendor/b.c", true}, {"./vendor", "vendor/b.c", true},
		{"./vendor", "lib/vendor/b.c", false}, {"/vendor", "lib/vendor/b.c", false}, {"vendor", "vendored.c", false},
		{"vendor/*", "vendor/a/b.c", true}, {"*.S", "arch/x.S", true}, {"src/*.c", "src/deep/a.c", false},
		{"src/**/*.c", "src/deep/a.c", true}, {"/opt/sdk", "/opt/sdk/a.c", true}, {"*", "", false},
	} {
		if got := (Globs{c.pattern}).Match(c.file); got != c.want {
			t.Errorf("%s on %s: got %v", c.pattern, c.file, got)
		}
	}
	if got := (Globs{"a", "[", "", "."}).Malformed(); len(got) != 3 {
		t.Errorf("the malformed patterns are %q", got)
	}
}
