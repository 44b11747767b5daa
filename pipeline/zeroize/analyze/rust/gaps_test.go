package rust

import (
	"context"
	"errors"
	"strings"
	"testing"

	"auditdesk/model"
	"auditdesk/pipeline/zeroize/analyze"
	"auditdesk/pipeline/zeroize/analyze/rust/program"
	"auditdesk/pipeline/zeroize/toolchain/mir"
	"auditdesk/pipeline/zeroize/toolchain/rustsrc"
)

func TestMIRThatCannotBeReadIsAGap(t *testing.T) {
	const head = "fn f() -> () {\n let mut _0: ();\n bb0: {\n"
	for text, want := range map[string]string{
		head + " teleport(_0);\n return;\n }\n}\n": `such as "teleport(_0);" in f`,
		head + " goto -> bb7;\n }\n}\n":            "a block that it lacks",
		head:                                       "cut short",
		"":                                         "cut short",
		"impl Trait {\n}\n":                        "impl Trait",
	} {
		crate := &program.Crate{
			Open:   func() (*mir.File, error) { return mir.Open(strings.NewReader(text)) },
			Source: func(string) *rustsrc.File { return nil },
		}
		crate.ReadAll()
		if len(crate.Unread) == 0 {
			t.Fatalf("%q is read without complaint", text)
		}
		if gaps := unreadGaps(map[string][]program.Unread{"sample": crate.Unread}); !strings.Contains(gaps[0], want) {
			t.Errorf("got %q, want %q", gaps, want)
		}
	}
}

func TestWithoutASandboxOnlyATrustedCrateIsBuilt(t *testing.T) {
	c := &checker{Preflight: &analyze.Preflight{}, canConfine: func(context.Context) error { return errors.New("no Landlock") }}
	_, err := c.confinement(t.Context())
	if problem, ok := errors.AsType[*model.Problem](err); !ok || !strings.Contains(problem.Remedy, "--unconfined-build") {
		t.Errorf("got %v", err)
	}
	c.Config.Zeroize.UnconfinedBuild = true
	if _, err := c.confinement(t.Context()); err != nil {
		t.Error(err)
	}
}
