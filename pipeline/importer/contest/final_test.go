package contest

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"auditdesk/model"
	"auditdesk/model/importer"
)

func TestTheFinalReportsFindersDivideASplitFolder(t *testing.T) {
	const final = "# Issue H-1: A\n\nSource: x/issues/1\n\n## Found by\nal, bo\\_b, di\n\n" +
		"# Issue M-1: B\n\nSource: x/issues/3\n\nThe team has fixed it.\n\n## Found by\ncy, di\n"
	folder := fstest.MapFS{"README.md": {Data: []byte(final)}}
	for name, handle := range map[string]string{"001": "al", "002": "bo_b", "003": "cy", "004": "di", "005": "ed"} {
		folder["001-H/"+name+".md"] = &fstest.MapFile{Data: []byte(handle + "\n\nhigh\n\n# Sweep is open\n")}
	}
	report, err := readSherlock(t.Context(), folder)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]importer.Judgement{}
	for _, f := range report.Findings {
		got[f.Auditor] = f.Judged
	}
	want := map[string]importer.Judgement{
		"al":   {Group: "H-1", Severity: model.High},
		"bo_b": {Group: "H-1", Severity: model.High},
		"cy":   {Group: "M-1", Severity: model.Medium},
		"di":   {},
		"ed":   {Group: "001-H", Severity: model.High, Unawarded: true},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	notes := strings.Join(report.Notes, "\n")
	for _, want := range []string{"leaves out 1 submission", "1 submission lies in folders that were split", "H-1 (3 against 2)"} {
		if !strings.Contains(notes, want) {
			t.Errorf("%q is not in the notes:\n%s", want, notes)
		}
	}
}

func TestAFolderThatIsMostlyUncreditedIsLeftToTheUser(t *testing.T) {
	const final = "# Issue H-1: A\n\nSource: x/issues/1\n\n## Found by\nal\n\n# Issue M-1: B\n\nSource: x/issues/4\n\n## Found by\nbo, cy\n"
	folder := fstest.MapFS{"README.md": {Data: []byte(final)}}
	aliases := map[string]string{
		"001-H/001": "Red Fox", "001-H/002": "Shy Owl", "001-H/003": "Old Elk", "002-M/004": "Tan Cat", "002-M/005": "Icy Bee",
	}
	for name, alias := range aliases {
		folder[name+".md"] = &fstest.MapFile{Data: []byte(alias + "\n\nhigh\n\n# Sweep is open\n")}
	}
	report, err := readSherlock(t.Context(), folder)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, f := range report.Findings {
		got[f.Auditor] = f.Judged.Group
	}
	want := map[string]string{"Red Fox": "H-1", "Shy Owl": "", "Old Elk": "", "Tan Cat": "M-1", "Icy Bee": "M-1"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
