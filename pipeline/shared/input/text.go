package input

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"auditdesk/model"
)

// Text decodes UTF-8, or what a byte order mark announces, and ends every line with \n.
// It replaces what it cannot read: call CheckText first on a file that a person wrote.
func Text(data []byte) string {
	return strings.ReplaceAll(strings.ReplaceAll(Decode(data), "\r\n", "\n"), "\r", "\n")
}

// Decode is Text with the line ends as they were saved.
func Decode(data []byte) string {
	// These decoders return no error.
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	return string(decoded)
}

// IsUTF16 reports whether a file begins with the byte order mark of UTF-16.
func IsUTF16(data []byte) bool {
	return bytes.HasPrefix(data, []byte{0xff, 0xfe}) || bytes.HasPrefix(data, []byte{0xfe, 0xff})
}

// sniffed is how far into a file a zero byte shows that it is no text, or UTF-16 without its mark.
const sniffed = 1024

// CheckText refuses a file that Text would garble. Nothing in its bytes tells one older encoding from another.
func CheckText(shown string, data []byte) error {
	head := data[:min(len(data), sniffed)]
	switch {
	case strings.Contains(Decode(head), "\x00"):
		return &model.Problem{File: shown, Cause: "is not text in UTF-8, or in UTF-16 with a byte order mark", Remedy: "Save it as UTF-8"}
	case IsUTF16(data), utf8.Valid(data):
		return nil
	}
	valid := 0
	for {
		r, size := utf8.DecodeRune(data[valid:])
		if r == utf8.RuneError && size == 1 {
			break
		}
		valid += size
	}
	line := 1 + strings.Count(Text(data[:valid]), "\n")
	return &model.Problem{
		File:   shown,
		Cause:  fmt.Sprintf("is not in UTF-8: line %d has the byte 0x%02X, as in Windows-1252 or the like", line, data[valid]),
		Remedy: `Save it as UTF-8 (in Excel, "CSV UTF-8" or .xlsx), or convert it: iconv -f WINDOWS-1252 -t UTF-8`,
	}
}
