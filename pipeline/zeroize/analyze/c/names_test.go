package c

import (
	"strings"
	"testing"
)

func FuzzScan(f *testing.F) {
	f.Add("/* a\n */ int key = 'x'; \"open\n#include <key.h>")
	f.Fuzz(func(t *testing.T, text string) {
		lines := strings.Split(text, "\n")
		for _, found := range scan("a.c", text, func(string) bool { return true }) {
			if !strings.Contains(lines[found.Line-1], found.Name) {
				t.Errorf("%q is not on line %d", found.Name, found.Line)
			}
		}
	})
}
