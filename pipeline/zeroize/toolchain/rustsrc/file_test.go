package rustsrc_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"auditdesk/pipeline/zeroize/toolchain/rustsrc"
)

const sample = `/* struct InComment { /* nested */ a: u8 } */
const TEXT: &str = r#"struct InString { "} "#;
mod inner {
    pub struct Keys<'a, const N: usize> where [u8; N]: Sized {
        #[doc = "}"] pub(crate) map: Map<u8, fn() -> u8>,
        seed: &'a [u8; N],
    }
    impl<'a> Drop for Keys<'a, 4> {
        fn drop(&mut self) { let brace = '}'; let mut key: [u8; 4] = if a < b { x } else { y }; }
    }
}
enum Login { Anonymous, Password(pub String) }
`

func same[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestDeclarations(t *testing.T) {
	for _, text := range []string{sample, strings.ReplaceAll(sample, "\n", "\r\n")} {
		file := rustsrc.Parse(text)
		var fields []string
		for _, typ := range file.Types {
			for _, f := range typ.Fields {
				fields = append(fields, fmt.Sprint(f.Line, " ", typ.Modules, " ", typ.Name, f.Variant, ".", f.Name, ": ", f.Type))
			}
		}
		same(t, []string{
			"5 [inner] Keys.map: Map<u8, fn() -> u8>", "6 [inner] Keys.seed: &'a [u8; N]", "12 [] LoginPassword.0: String",
		}, fields)

		key := strings.Index(text, "mut key")
		function := file.FunctionAt(key)
		same(t, "drop, Drop, Keys<'a, 4>", function.Name+", "+function.Impl.Trait+", "+function.Impl.Self)
		let, _ := file.LetAt(key)
		end := strings.Index(text, "y };") + len("y };")
		same(t, rustsrc.Let{Pattern: "mut key", Type: "[u8; 4]", Value: "if a < b { x } else { y }", End: end}, let)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample, 300)
	f.Fuzz(func(t *testing.T, text string, offset int) {
		file := rustsrc.Parse(text)
		if let, found := file.LetAt(offset); found && let.End > len(text) {
			t.Errorf("a let ends at %d of %d", let.End, len(text))
		}
		if start, found := file.BeforeStatement(offset); found && start > len(text) {
			t.Errorf("a statement starts at %d of %d", start, len(text))
		}
	})
}
