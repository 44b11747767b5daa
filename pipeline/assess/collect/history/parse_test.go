package history

import (
	"strings"
	"testing"
	"time"

	"auditdesk/model"
	"auditdesk/pipeline/assess/collect/tree"
)

const blamed = "aaa 1 3 2\nauthor Ann B C\ncommitter-time 100\nfilename a b c\n" +
	"bbb 9 7 1\ncommitter-time 200\nfilename a\naaa 5 9 1\nfilename a\n"

func TestBlameRemembersACommitThatItDescribedOnce(t *testing.T) {
	written := parseBlame(blamed, []int{3, 4, 7, 9})
	for line, want := range map[int]int64{3: 100, 4: 100, 7: 200, 9: 100} {
		if !written[line].Equal(time.Unix(want, 0)) {
			t.Errorf("line %d: %v", line, written[line])
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("\x01aaa\n200\nAnn\na@example.com\x00\nR90\x00b\x00a\x00M\x00c\x00\x01bbb\n100\nAnn\n\x00\nA\x00b\x00")
	f.Add("\x01aaa\x00\n3\t1\ta\x001\t0\t\x00b\x00a\x00-\t-\tc\x00")
	f.Add(blamed)
	f.Fuzz(func(t *testing.T, out string) {
		head := &tree.Tree{Paths: []string{"a", "c"}}
		r := newReader(head, MaxCommits, func(model.Progress) {})
		_ = r.parse(strings.NewReader(out))
		r.index()
		for name := range r.Edits {
			if !head.Has(name) {
				t.Errorf("%q is not at HEAD", name)
			}
		}
		parseNumstat(strings.NewReader(out), func(string, string, int, int) {})
		parseBlame(out, []int{1})
	})
}
