package program

import (
	_ "embed"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"auditdesk/pipeline/zeroize/analyze/names"
)

//go:embed library.yaml
var libraryText []byte

var library = func() (t struct {
	Integers, Vectors map[string]int64
	Wiping            map[string][]string

	Strings, Lists, Boxes, Wrappers, Arrays []string
	Elements, Blanks, Constructors          []string

	PlainWipes    []string `yaml:"plain_wipes"`
	VolatileWipes []string `yaml:"volatile_wipes"`
	ClearingWords []string `yaml:"clearing_words"`
	BarrierWords  []string `yaml:"barrier_words"`
	NoFill        []string `yaml:"no_fill"`
	NoRead        []string `yaml:"no_read"`
}) {
	if err := yaml.Unmarshal(libraryText, &t); err != nil {
		panic(err)
	}
	return t
}()

var standardCrates = []string{"std", "core", "alloc"}

// IsStandard reports whether a path leads into the standard library, also through an `extern crate alloc` in some module.
func IsStandard(path string) bool {
	first, _, _ := strings.Cut(path, "::")
	return slices.Contains(standardCrates, first) || strings.Contains(path, "::alloc::") || strings.Contains(path, "::std::")
}

// IsInteger reports whether a type is one that can carry data. A usize counts things, so it is none.
func IsInteger(name string) bool { return library.Integers[name] > 0 }

// ReadsNoData reports whether a function only asks about a value, as len does.
func ReadsNoData(name string) bool { return slices.Contains(library.NoRead, name) }

// mayBorrow reports whether a value of a type can point to a variable.
func mayBorrow(typ string) bool {
	return strings.ContainsAny(typ, "&*'{") || strings.Contains(typ, "impl ") || strings.Contains(typ, "NonNull<")
}

// IsClearing reports whether a function's name says that it is there to clear something.
func IsClearing(name string) bool { return names.Has(name, library.ClearingWords) }
