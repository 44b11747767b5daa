package pdf

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"auditdesk/model"
	"auditdesk/model/importer"
	"auditdesk/pipeline/importer/pdf/pages"
	"auditdesk/pipeline/importer/pdf/pdftest"
)

const prose = "\nThe owner of the vault is able to take all of the funds that the members have put in, and\n" +
	"there is no delay in which they could leave, so that the loss is complete and cannot be undone.\n"

func build(description string, extra ...string) []byte {
	return pdftest.Build(strings.ReplaceAll(description, "PROSE", prose), extra...)
}

func source(data []byte) importer.Source {
	return importer.Source{Name: "report.pdf", Data: data, Progress: func(model.Progress) {}}
}

func mustRead(t *testing.T, description string) *importer.Report {
	t.Helper()
	report, err := read(t.Context(), source(build(description)))
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func describe(report *importer.Report) string {
	var out strings.Builder
	for _, f := range report.Findings {
		fmt.Fprintf(&out, "%d | %s | %s | %s\n", f.Page, f.ID, f.Severity, f.Title)
		if f.Verdict.Rejects() {
			fmt.Fprintf(&out, "  %s\n", f.Verdict.Status)
		}
	}
	var stated []string
	for _, severity := range model.Severities() {
		if n, ok := report.Stated.BySeverity[severity]; ok {
			stated = append(stated, fmt.Sprintf("%d %s", n, severity))
		}
	}
	if stated != nil {
		out.WriteString("stated: " + strings.Join(stated, ", ") + "\n")
	}
	for _, mismatch := range slices.Concat(report.Layout.Mismatches, report.Layout.Gaps) {
		out.WriteString("mismatch: " + mismatch + "\n")
	}
	return out.String()
}

func TestAFindingKeepsItsTextCodeAndLinksAcrossPages(t *testing.T) {
	header := "{y40}{r8}Kiosk review by Trail of Bits\n{y120}\n"
	report := mustRead(t, header+`{b16}Findings
{b13}H-01 The {c13}sweep{b13} is open
{b10}Severity: {r10}High

{link https://example.com/Till.sol#L7}Till.sol#L7{x112}has no test of the caller, so that <anyone> is able to *take* all of it with
a call of {c10}sweep_all{r10}, and the members of the vault are left with nothing to with-
draw. They cannot withdraw, and that is the end of the vault for all of the members, as it is
{y400}{x150}{r60}{turned}DRAFT
{y770}{r8}{x300}Page 1
===
`+header+`not possible to fill it again.

• {r10}First point
# is no heading

{c9}11  if (open) {
{c9}12      pay(msg.sender);
{c9}13  }

{link javascript:alert(1)}Click
{y770}{r8}{x300}Page 2
`)
	want := "## H-01 The `sweep` is open\n\n**Severity:** High\n\n" +
		"[Till.sol#L7](https://example.com/Till.sol#L7) has no test of the caller, so that \\<anyone> is able to \\*take\\* all of it " +
		"with a call of `sweep_all`, and the members of the vault are left with nothing to withdraw. They cannot withdraw, and that " +
		"is the end of the vault for all of the members, as it is not possible to fill it again.\n\n" +
		"- First point\n\n\\# is no heading\n\n```\nif (open) {\n    pay(msg.sender);\n}\n```\n\nClick\n"
	if diff := cmp.Diff(want, report.Findings[0].Text); diff != "" {
		t.Error(diff)
	}
	if report.Author != "Trail of Bits" || report.Format != "PDF" {
		t.Errorf("a %s by %q", report.Format, report.Author)
	}
}

func TestAFirmIsKnownByItsWholeName(t *testing.T) {
	for text, want := range map[string]string{
		"TrailOfBits_audit.pdf": "Trail of Bits", "Report by Cure53": "Cure53", "A cure for the Secure Vault, by Red4Sec": "",
	} {
		if got := strings.Join(firmsIn(text), ", "); got != want {
			t.Errorf("%q names %q, want %q", text, got, want)
		}
	}
}

func TestLayouts(t *testing.T) {
	archive, err := txtar.ParseFile("../../../testdata/import/pdf-layouts.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		t.Run(file.Name, func(t *testing.T) {
			t.Parallel()
			description, want, _ := strings.Cut(string(file.Data), "====\n")
			if diff := cmp.Diff(want, describe(mustRead(t, description))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestWhatCannotBeReadNamesItsCause(t *testing.T) {
	whole := build("{b14}H-01 First\nPROSE")
	password := "/ID [(a) (a)] /Encrypt << /Filter /Standard /V 1 /R 2 /P -1 " +
		"/O (" + strings.Repeat("o", 32) + ") /U (" + strings.Repeat("u", 32) + ") >>"
	for want, data := range map[string][]byte{
		"without text":              build("===\n===\n{y770}3"),
		"encrypted":                 build("PROSE", password),
		"damaged or incomplete":     whole[:len(whole)/3],
		"web page":                  []byte("<!DOCTYPE html><html>"),
		"Git LFS":                   []byte("version https://git-lfs.github.com/spec/v1\n"),
		"is empty":                  nil,
		"but is none":               []byte("# Report"),
		"no finding was recognised": build("{b14}Manual\nPROSE"),
		"limit of 2000 pages":       build(strings.Repeat("===\n", 2000)),
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			if _, err := read(t.Context(), source(data)); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestAPageThatIsAPictureIsPointedOut(t *testing.T) {
	report := mustRead(t, "{b14}H-01 First\nPROSE===\n===\n{b14}H-02 Second\nPROSE")
	if diff := cmp.Diff([]string{"Nothing was read on page 2: blank, a picture or set sideways."}, report.Notes); diff != "" {
		t.Error(diff)
	}
}

func TestReadingCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	file := source(build(strings.Repeat("PROSE===\n", 500)))
	file.Progress = func(p model.Progress) {
		if p.Done == 1 {
			cancel()
		}
	}
	if _, err := read(ctx, file); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// fuzzWords are chosen by the bytes of a fuzzed page, which also give each its place and type.
var fuzzWords = strings.Fields("H-01 3.1 1. 7 • Severity Severity: High Description Findings " +
	"Title Count the of with-\x02 ``` | ] a E ... (0.0)")

func FuzzLayout(f *testing.F) {
	f.Add([]byte("\x00\x00\x07\x0c\x01\x00\x05\x01\x00\x07\x0c\x00\x0c\x01\x00\x0d\x02\x00" +
		"\x0f\x01\x08\x0e\x01\x00\x00\x11\x07\x08\x01\x03"))
	f.Fuzz(func(t *testing.T, data []byte) {
		doc := &pages.Document{Pages: []pages.Page{{Height: 300}}}
		y := 0.0
		for b := range slices.Chunk(data[:len(data)/3*3], 3) {
			y += float64(b[1]%4) * 7
			if y > 300 {
				doc.Pages, y = append(doc.Pages, pages.Page{Height: 300}), 0
			}
			text, left := fuzzWords[int(b[0])%len(fuzzWords)], float64(b[1]/4)*9
			style := pages.Style{Font: fmt.Sprint(b[2] & 9), Size: float64(8 + b[2]&6), Bold: b[2]&1 > 0, Mono: b[2]&8 > 0}
			page := &doc.Pages[len(doc.Pages)-1]
			right := left + 5*float64(len(text))
			page.Words = append(page.Words, pages.Word{Text: text, Left: left, Right: right, Baseline: y, Style: style})
		}
		out := newDocument(doc).markdown()
		if len(out.lines) != len(out.pages) || strings.Count(strings.Join(out.lines, ""), "\n") > 0 {
			t.Errorf("lines %q lack their pages %v", out.lines, out.pages)
		}
	})
}
