package memory_test

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

var library = &memory.Library{Wipers: []string{"zeroize"}, Frees: []string{"free"}, SoundsLikeWipe: func(string) bool { return false }}

func module(t *testing.T, name string) *llvm.Module {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	m, err := llvm.Parse(string(text))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// key returns a function of callers.ll with the effects of its callees applied, and its object.
func key(t *testing.T, function string) (*memory.Body, *memory.Region) {
	t.Helper()
	callers := module(t, "callers.ll")
	summaries := []memory.Summaries{memory.Summarise(callers, library), memory.Summarise(module(t, "helpers.ll"), library)}
	body := memory.Scan(callers, callers.Function(function), library)
	memory.NewIndex(library, summaries).Apply(0, body)
	return body, body.Resolve(llvm.Value{Text: "%key"}).Region
}

var kinds = map[memory.Kind]string{
	memory.Read: "read", memory.Write: "write", memory.Zero: "zero", memory.Free: "free", memory.Move: "move",
}

func describe(a *memory.Access) string {
	text := kinds[a.Kind]
	if a.Sized {
		text += fmt.Sprintf(" %d-%d", a.Span.Start, a.Span.End)
	}
	if a.Durable {
		text += " durably"
	}
	return text
}

func TestAccesses(t *testing.T) {
	for function, want := range map[string][]string{
		"through_callees":   {"zero 0-24 durably", "read", "write"},
		"through_libc":      {"write 8-24", "read", "zero 0-32"},
		"counted_loop":      {"zero 8-24"},
		"vector":            {"read", "write", "move"},
		"array":             {"zero", "read", "write"},
		"freed_by_a_callee": {"read", "write", "free"},
	} {
		_, region := key(t, function)
		var got []string
		for _, a := range region.Accesses {
			got = append(got, describe(a))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s:\n%s", function, diff)
		}
	}
}

func TestLeaks(t *testing.T) {
	for function, want := range map[string][]string{
		"early_return":         {"%if.then, error true"},
		"same_condition_twice": nil,
		"through_callees":      {"%entry, error false"},
		"vector":               nil,
	} {
		body, region := key(t, function)
		var got []string
		for _, leak := range body.Leaks(memory.Query{Region: region, Accesses: region.Accesses}) {
			got = append(got, fmt.Sprintf("%s, error %v", leak.Exit.Block.Name, leak.Error))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s leaks at %q, want %q", function, got, want)
		}
	}
}

func TestSubtract(t *testing.T) {
	got := memory.Subtract([]memory.Span{{Start: 0, End: 32}}, []memory.Span{{Start: 24, End: 40}, {Start: 4, End: 8}, {Start: 6, End: 16}})
	if want := []memory.Span{{Start: 0, End: 4}, {Start: 16, End: 24}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
