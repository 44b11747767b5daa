package cxx

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestParse(t *testing.T) {
	vector := []string{"std", "vector"}
	for symbol, want := range map[string]Name{
		"memset":                       {},
		"_Z":                           {},
		"_ZL4wipePVhm":                 {Kind: Ordinary, Base: "wipe", Params: []Param{VolatilePointer, Size}},
		"_ZNKSt6vectorIhSaIhEE4sizeEv": {Kind: Ordinary, Scope: vector, Base: "size", InTemplate: true, Const: true},
		"_ZNSt6vectorIhSaIhEEixEm":     {Kind: Operator, Scope: vector, Base: "operator[]", InTemplate: true, Params: []Param{Size}},
		"_ZNSt6vectorIhSaIhEEC2EOS1_":  {Kind: Constructor, Scope: vector, Base: "vector", InTemplate: true, Params: []Param{RvalueRef}},
		"_ZN5vault3KeyaSERKS0_":        {Kind: Operator, Scope: []string{"vault", "Key"}, Base: "operator=", Params: []Param{ConstRef}},
		"_ZN3KeyD2Ev":                  {Kind: Destructor, Scope: []string{"Key"}, Base: "Key"},
		"_ZTSN12_GLOBAL__N_13KeyE":     {Kind: Ordinary, Scope: []string{AnonymousNamespace}, Base: "Key"},
		"_ZZ1fvENK3$_0clEv":            {Kind: Operator, Scope: []string{"$_0"}, Base: "operator()", Const: true, Local: true},
		"_ZNSt3__14fillB8ne190107IPVhiEEvT_S3_RKT0_": {
			Kind: Ordinary, Scope: []string{"std", "__1"}, Base: "fill", Template: true,
			Params: []Param{VolatilePointer, VolatilePointer, Other},
		},
	} {
		if diff := cmp.Diff(want, Parse(symbol)); diff != "" {
			t.Errorf("%s:\n%s", symbol, diff)
		}
	}
}

func TestTheStandardLibraryIsKnownInEachNamespace(t *testing.T) {
	for symbol, want := range map[string]string{
		"_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE4dataEv": "basic_string",
		"_ZNKSt3__16vectorIhNS_9allocatorIhEEE4dataB8ne190107Ev":        "vector",
		"_ZN4mine6vector4dataEv":                                        "",
	} {
		if got := Parse(symbol).StdClass(); got != want {
			t.Errorf("%s is of the class %q, want %q", symbol, got, want)
		}
	}
	if !EndsMembers("_ZN3KeyD2Ev") || !EndsObject("_ZN3KeyD1Ev") || EndsObject("_ZN3KeyD0Ev") || EndsObject("_ZN3Key4toD2Ev") {
		t.Error("the kinds of destructor are mixed up")
	}
}
