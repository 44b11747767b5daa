package wording

import "testing"

func TestWording(t *testing.T) {
	for _, c := range [][2]string{
		{Count(1.0, "file"), "1 file"},
		{Count(0, "entry", "entries"), "0 entries"},
		{Whole(3339.9999999999936), "3,340"},
		{Whole(-123456), "-123,456"},
		{Decimal(165.0), "165"},
		{Decimal(56.19999999999993), "56.2"},
		{Percent(0.048), "4.8%"},
		{Some([]string{"a", "b", "c"}, 2), "a, b and c"},
		{Some([]string{"a", "b", "c", "d"}, 2), "a, b and 2 more"},
		{Code("a`b"), "`` a`b ``"},
		{Paragraph("one", "", "`two`?"), "One. `two`?"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
