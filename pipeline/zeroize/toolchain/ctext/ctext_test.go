package ctext

import (
	"strings"
	"testing"
)

func TestPieces(t *testing.T) {
	marks := map[Kind][2]string{Code: {"", ""}, Comment: {"<", ">"}, Literal: {"[", "]"}}
	for text, want := range map[string]string{
		"a // \"b\"\nc":          "a <// \"b\">\nc",
		"a /* b\n*/ c /*/ d":     "a </* b\n*/> c /*/ d",
		`f("//\"", '"', '\'');`:  `f(["//\""], ['"'], ['\'']);`,
		"\"open\n// shut":        "\"open\n<// shut>",
		"fn f<'a>(x: &'a u8) //": "fn f<'a>(x: &'a u8) <//>",
	} {
		var got strings.Builder
		for kind, piece := range Pieces(text) {
			got.WriteString(marks[kind][0] + piece + marks[kind][1])
		}
		if got.String() != want {
			t.Errorf("%q gives %q, want %q", text, got.String(), want)
		}
	}
}
