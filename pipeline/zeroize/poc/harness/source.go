package harness

import (
	"embed"
	"fmt"
	"strings"
	"text/template"

	"auditdesk/model"
	"auditdesk/pipeline/zeroize/toolchain/clang"
)

//go:embed runtime poc.c.tmpl
var embedded embed.FS

const (
	runtimeSource = "poc_runtime.c"
	probeSource   = "poc_probe.c"
)

// Runtime returns the files that every PoC is built with.
func Runtime() []model.File {
	return runtimeFiles("poc_runtime.h", "poc_world.h", "poc_inputs.h", "poc_call.h", runtimeSource)
}

func runtimeFiles(names ...string) []model.File {
	files := make([]model.File, len(names))
	for i, name := range names {
		data, _ := embedded.ReadFile("runtime/" + name) // It is embedded.
		files[i] = model.File{Path: name, Data: data}
	}
	return files
}

var sourceTemplate = template.Must(template.New("poc.c.tmpl").
	Funcs(template.FuncMap{"comment": comment, "quote": quoteC}).ParseFS(embedded, "poc.c.tmpl"))

// comment keeps text from ending a comment, or its line.
func comment(text string) string {
	text = strings.Map(func(r rune) rune {
		if r < ' ' || r > '~' || r == '\\' || r == '?' {
			return '_'
		}
		return r
	}, text)
	return strings.ReplaceAll(strings.ReplaceAll(text, "*/", "* /"), "/*", "/ *")
}

// quoteC returns a string literal, for C or for the assembler.
func quoteC(text string) string {
	var out strings.Builder
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' || c == '?' {
			fmt.Fprintf(&out, `\%03o`, c)
		} else {
			out.WriteByte(c)
		}
	}
	return `"` + out.String() + `"`
}

func (t Target) file() string {
	if t.Build.Language == clang.CXX {
		return t.Name + ".cpp"
	}
	return t.Name + ".c"
}

func source(t Target, a *arguments, r record) (string, error) {
	var out strings.Builder
	f := a.object.function
	err := sourceTemplate.Execute(&out, struct {
		Target
		SourceName, Symbol          string
		Stubs, Build, Patches, Pass []string
		Record                      record
	}{t, sourceName(f), strings.TrimPrefix(f.Name, "\x01"), a.stubs, a.build, a.chosen.statements(), a.pass, r})
	return out.String(), err
}
