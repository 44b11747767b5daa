package harness

import (
	"regexp"

	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// readyValue is a constant of the project that a pointer can be given.
type readyValue struct {
	form readyForm
	name string
}

// readyForm is how the project declares it.
type readyForm int

const (
	notReady      readyForm = iota
	readyVariable           // extern const struct curve secp256k1;
	readyFunction           // const curve *default_curve(void); or curve_ptr default_curve(void);
	readyByNumber           // const digest *digest_by_type(digest_type type);
)

// readyMade finds, in a unit's preprocessed text, a constant of a struct type or a function that returns one.
func readyMade(preprocessed string, t llvm.DebugType) readyValue {
	if !t.Elem().Const() {
		return readyValue{}
	}
	const (
		noParameter = `\((?:void)?\)`
		oneNumber   = `\( ?(?:const |enum |unsigned )*\w+ \w+ ?\)`
	)
	returning := func(name string) string { return `const (?:struct )?` + regexp.QuoteMeta(name) + ` ?\* ?(\w+) ?` }
	type declaration struct {
		form    readyForm
		pattern string
	}
	var candidates []declaration
	for _, name := range t.Elem().Names() {
		candidates = append(candidates,
			declaration{readyVariable, `(?:extern|static) const (?:struct )?` + regexp.QuoteMeta(name) + ` (\w+) ?[;=]`},
			declaration{readyFunction, returning(name) + noParameter})
	}
	for _, name := range t.Names() {
		candidates = append(candidates, declaration{readyFunction, regexp.QuoteMeta(name) + ` (\w+) ?` + noParameter})
	}
	for _, name := range t.Elem().Names() {
		candidates = append(candidates, declaration{readyByNumber, returning(name) + oneNumber})
	}
	for _, c := range candidates {
		if m := regexp.MustCompile(`(?m)^(?:extern )?` + c.pattern).FindStringSubmatch(preprocessed); m != nil {
			return readyValue{form: c.form, name: m[1]}
		}
	}
	return readyValue{}
}
