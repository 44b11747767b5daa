package markup

import (
	"strings"
	"testing"
)

func TestFence(t *testing.T) {
	for line, want := range map[string]string{"```go": "```", "~~~~ a`b": "~~~~", "```a```": "", "``": "", "a ```": ""} {
		if got := Fence(line); got != want {
			t.Errorf("%q opens %q, want %q", line, got, want)
		}
	}
	for line, want := range map[string]bool{"````": true, "`````": true, "```": false, "````go": false, "~~~~": false, "": false} {
		if Closes(line, "````") != want {
			t.Errorf("%q closes four backticks: want %v", line, want)
		}
	}
}

func TestField(t *testing.T) {
	for line, want := range map[string]string{
		"**Bug type:** overflow": "Bug type=overflow",
		"- **File** : a.sol:12":  "File=a.sol:12",
		"**Impact**":             "Impact=",
		"**Bold** words: here":   "",
		"**never closed: here":   "",
		"Plain: value":           "",
	} {
		got := ""
		if key, value, ok := Field(line); ok {
			got = key + "=" + value
		}
		if got != want {
			t.Errorf("%q is read as %q, want %q", line, got, want)
		}
	}
}

func TestSlowMarkupIsRefusedBeforeItIsParsed(t *testing.T) {
	for _, unit := range []string{"> ", ">- ", "1. ", "[a]("} {
		if CheckInlines("x\n"+strings.Repeat(unit, 100)) != nil || CheckInlines("x\n"+strings.Repeat(unit, 201)) == nil {
			t.Errorf("the limit is wrong for %q", unit)
		}
	}
	if Check(strings.Repeat("[a](b) ", 1_000)) != nil || Check(strings.Repeat("[a](b) ", 1_001)) == nil {
		t.Error("the limit is wrong for a line's links")
	}
	paragraph := strings.Repeat("*a_ ", 2_500)
	if CheckInlines(paragraph+"\n\n"+paragraph) != nil || CheckInlines(paragraph+"\n[") == nil {
		t.Error("the limit is wrong for emphasis marks")
	}
}
