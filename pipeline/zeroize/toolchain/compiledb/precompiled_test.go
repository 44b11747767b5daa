package compiledb

import (
	"strings"
	"testing"

	"auditdesk/model/zeroize"
)

func TestMesonsPrecompiledHeadersAreIncluded(t *testing.T) {
	entry := func(file, command string) zeroize.Unit {
		return zeroize.Unit{Directory: "/p/build", File: file, Arguments: strings.Fields(command)}
	}
	units := inlinePrecompiled([]zeroize.Unit{
		entry("/p/pch/all.h", "cc -o a.p/all.h.gch -c ../pch/all.h"),
		entry("/p/other/all.h", "clang -o b.p/all.h.pch -c ../other/all.h"),
		entry("/p/a.c", "cc -Ia.p -include all.h -include config.h -c ../a.c"),
		entry("/p/b.c", "clang -include-pch b.p/all.h.pch -c ../b.c"),
	})
	want := []string{"cc -Ia.p -include /p/pch/all.h -include config.h -c ../a.c", "clang -include /p/other/all.h -c ../b.c"}
	if len(units) != len(want) {
		t.Fatalf("got %v", units)
	}
	for i, unit := range units {
		if got := strings.Join(unit.Arguments, " "); got != want[i] {
			t.Errorf("got %q, want %q", got, want[i])
		}
	}
}
