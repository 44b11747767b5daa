package mir_test

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"auditdesk/pipeline/zeroize/toolchain/mir"
)

const fixtures = "../../../../testdata/rust/mir/"

func same[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.IgnoreFields(mir.Statement{}, "Text")); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// body reads a function with three locals and three blocks, the first of which has this code.
func body(t *testing.T, code string) *mir.Body {
	t.Helper()
	text := "fn f(_1: &mut Keys, _2: usize) -> () {\n let mut _0: ();\n bb0: {\n" + code +
		"\n }\n bb1: {\n return;\n }\n bb2 (cleanup): {\n resume;\n }\n}\n"
	file, err := mir.Open(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	b, err := file.Body(file.Items[0])
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestStatements(t *testing.T) {
	first, second := mir.Place{Local: 1}, mir.Place{Local: 2}
	element := mir.Place{Local: 1, Steps: []mir.Step{
		{Kind: mir.Deref}, {Kind: mir.Field, Number: 3, Text: "[u8; 32]"}, {Kind: mir.Index, Number: 2},
	}}
	for code, want := range map[string]mir.Statement{
		"_2 = copy ((*_1).3: [u8; 32])[_2]; // scope 0 at src/a b.rs:3:9: 4:12": {
			Kind: mir.Use, Place: second, Args: []mir.Operand{{Place: element}}, Unwind: mir.Nowhere,
			Span: mir.Span{File: "src/a b.rs", Line: 3, Column: 9, EndLine: 4, EndColumn: 12},
		},
		"_2 = no_retag move _1;": {Kind: mir.Use, Place: second, Args: []mir.Operand{{Place: first, Moved: true}}, Unwind: mir.Nowhere},
		"_2 = &raw mut _1;":      {Kind: mir.Borrow, Place: second, Args: []mir.Operand{{Place: first}}, Unwind: mir.Nowhere},
		"_0 = Keys::<4> { seed: copy _2, label: const \"a, b: }\" };": {
			Kind: mir.Aggregate, Name: "Keys::<4>", Fields: []string{"seed", "label"}, Unwind: mir.Nowhere,
			Args: []mir.Operand{{Place: second}, {Constant: `"a, b: }"`}},
		},
		"_0 = <fn(u8) -> u8 as Tr>::go(move _1, const ')') -> [return: bb1, unwind: bb2];": {
			Kind: mir.Call, Name: "<fn(u8) -> u8 as Tr>::go", Targets: []int{1}, Cases: []string{"return"}, Unwind: 2,
			Args: []mir.Operand{{Place: first, Moved: true}, {Constant: "')'"}},
		},
		"switchInt(copy _2) -> [0: bb1, otherwise: bb0];": {
			Kind: mir.Switch, Args: []mir.Operand{{Place: second}}, Targets: []int{1, 0}, Cases: []string{"0", "otherwise"},
			Unwind: mir.Nowhere,
		},
		"drop(_1) -> [return: bb1, unwind continue];": {
			Kind: mir.Drop, Place: first, Targets: []int{1}, Cases: []string{"return"}, Unwind: mir.Caller,
		},
		"asm!(\"nop;\n nop\", in(reg) copy _2, options()) -> [return: bb1, unwind unreachable];": {
			Kind: mir.Assembly, Args: []mir.Operand{{Place: second}}, Targets: []int{1}, Cases: []string{"return"}, Unwind: mir.Nowhere,
		},
	} {
		b := body(t, code)
		same(t, nil, b.Unread)
		same(t, want, *b.Blocks[0].Statements[0])
	}
}

func TestAnUnknownStatementIsNotGuessedAt(t *testing.T) {
	for _, code := range []string{"teleport(_1);", "_2 = lend _1;", "_2 = copy _1.x;", "yield _1 -> [resume: bb1];"} {
		same(t, []string{code}, body(t, code).Unread)
	}
}

func TestCallees(t *testing.T) {
	for text, want := range map[string][3]string{
		"kdf::expand::<4>":                     {"expand", "kdf::expand", "kdf"},
		"<keys::Key as std::clone::Clone>::go": {"go", "std::clone::Clone::go", "keys::Key"},
		"core::slice::<impl [u8]>::fill":       {"fill", "core::slice::fill", "[u8]"},
	} {
		c := mir.ParseCallee(text)
		same(t, want, [3]string{c.Name, c.Path, c.Self.Text})
	}
}

// FuzzReader holds the reader to its promise: in a body that it returns, every local and block that is named exists.
func FuzzReader(f *testing.F) {
	text, err := os.ReadFile(fixtures + "faulty.mir")
	if err != nil {
		f.Fatal(err)
	}
	for function := range strings.SplitAfterSeq(string(text), "\n}\n") {
		f.Add(function)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := mir.Open(strings.NewReader(text))
		if err != nil {
			return
		}
		for _, item := range file.Items {
			b, err := file.Body(item)
			if err != nil {
				continue
			}
			for s := range b.Statements() {
				mir.ParseCallee(s.Name)
				mir.ParseType(b.Locals[s.Place.Local].Type)
				for _, target := range s.Targets {
					if target < 0 || target >= len(b.Blocks) {
						t.Errorf("%q leads out of its body", s.Text)
					}
				}
			}
		}
	})
}
