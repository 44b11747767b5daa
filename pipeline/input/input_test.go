package input

import (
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
