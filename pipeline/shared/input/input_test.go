package input

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTextAsItIsSaved(t *testing.T) {
	for _, saved := range []string{"é\nb", "\uFEFFé\r\nb", "é\rb", "\xff\xfe\xe9\x00\r\x00\n\x00b\x00", "\xfe\xff\x00\xe9\x00\n\x00b"} {
		if got := Text([]byte(saved)); got != "é\nb" {
			t.Errorf("%q reads as %q", saved, got)
		}
	}
}

func TestErrorsNameFileAndCause(t *testing.T) {
	dir := t.TempDir()
	huge := filepath.Join(dir, "huge")
	if err := os.WriteFile(huge, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(huge, MaxFileSize+1); err != nil {
		t.Fatal(err)
	}
	read := func(path string) error { _, err := Read(path); return err }
	var into struct{ N int }
	for want, err := range map[string]error{
		"none: does not exist":                        read(filepath.Join(dir, "none")),
		"is not a regular file":                       read(dir),
		"huge: is larger than the limit of 64 MiB":    read(huge),
		"f: is not valid JSON at line 3":              JSON("f", []byte("{\r\n\"N\": 1,\r\n}"), &into),
		"f: has an unexpected string at line 2, in N": JSON("f", []byte("{\n\"N\": \"1\"}"), &into),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestLimitsOnJSON(t *testing.T) {
	list := func(entry string, n int) string { return "[" + strings.Repeat(entry+",", n-1) + entry + "]" }
	for _, c := range [][2]string{
		{list(`{"a":1,"b":2}`, 200_000), ""},
		{`["\"` + strings.Repeat(",[", 200_001) + `"]`, ""},
		{`{"\\":` + list("{}", 200_001) + "}", "f: has a list with more than the limit of 200000 entries"},
		{list(list("0", 2000), 2000), "f: has more than the limit of 4000000 JSON values"},
		{strings.Repeat("[", 10_001), "f: nests deeper than the limit of 10000 levels"},
	} {
		err := JSON("f", []byte(c[0]), new(json.RawMessage))
		if (err == nil) != (c[1] == "") || err != nil && !strings.HasPrefix(err.Error(), c[1]) {
			t.Errorf("%.20s: got %v, want %q", c[0], err, c[1])
		}
	}
}

func TestTextThatWouldBeGarbledIsRefused(t *testing.T) {
	for data, want := range map[string]string{
		"caf\u00e9 \uFFFD":      "",
		"\xff\xfea\x00":         "",
		"a\rb\r\ncaf\xe9":       "line 3 has the byte 0xE9",
		"\xef\xbb\xbf\x92":      "line 1 has the byte 0x92",
		"a\x00b\x00":            "is not text",
		"\xff\xfe\x00\x00a\x00": "is not text",
	} {
		err := CheckText("a.csv", []byte(data))
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", data, err, want)
		}
	}
}
