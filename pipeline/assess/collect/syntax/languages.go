package syntax

import (
	"path"
	"strings"

	"auditdesk/pipeline/assess/collect/lexer"
)

// Language is how one language is measured. One without a finder gets sizes and comments only.
type Language struct {
	Name       string
	extensions string
	dialect    *lexer.Dialect
	// find gives the range of each function.
	find func(*code) []span
	// branchWords each add a path, as do && and ||, unless isBranch says otherwise.
	branchWords   map[string]bool
	isBranch      func(c *code, i int, here *level) bool
	startsTernary func(c *code, i int) bool
	arms          arms
	// private holds the modifiers that hide a function from other files.
	private map[string]bool
	// typeFirst is set where a declaration starts with its type, which may stand on the line above.
	typeFirst bool
	// arrowMembers is set where -> leads to a member.
	arrowMembers bool
	docstrings   bool
}

var (
	cWords  = lexer.Set("if for while case catch")
	private = lexer.Set("private")
)

func script(name, extensions string, dialect *lexer.Dialect) *Language {
	return &Language{
		Name: name, extensions: extensions, dialect: dialect, find: scriptFunctions,
		branchWords: cWords, startsTernary: scriptTernary, private: private,
	}
}

func cFamily(name, extensions string) *Language {
	return &Language{
		Name: name, extensions: extensions, dialect: lexer.C, find: cFunctions,
		branchWords: cWords, isBranch: cBranch, startsTernary: plainTernary,
		private: lexer.Set("static"), typeFirst: true, arrowMembers: true,
	}
}

var languages = []*Language{
	{Name: "Go", extensions: ".go", dialect: lexer.Go},
	script("JavaScript", ".js .jsx .mjs .cjs", lexer.JSX),
	script("TypeScript", ".ts .mts .cts", lexer.TypeScript),
	script("TypeScript", ".tsx", lexer.JSX),
	cFamily("C", ".c .h"),
	cFamily("C++", ".cc .cpp .cxx .hh .hpp .hxx .cu"),
	{
		Name: "Python", extensions: ".py", dialect: lexer.Python, find: pythonFunctions, docstrings: true,
		branchWords: lexer.Set("if elif for while except and or case"), isBranch: pythonBranch,
	},
	{
		Name: "Java", extensions: ".java", dialect: lexer.Java, find: javaFunctions, typeFirst: true,
		branchWords: cWords, startsTernary: plainTernary, private: private,
	},
	{
		Name: "C#", extensions: ".cs", dialect: lexer.CSharp, find: cSharpFunctions, typeFirst: true,
		branchWords: lexer.Set("if for foreach while case catch when"), isBranch: cSharpBranch, startsTernary: plainTernary,
		arms: arms{"switch", "=>", "_"}, private: private,
	},
	{
		Name: "Rust", extensions: ".rs", dialect: lexer.Rust, find: rustFunctions,
		branchWords: lexer.Set("if for while loop"), isBranch: rustBranch, arms: arms{keyword: "match", arrow: "=>"},
	},
	{
		Name: "Ruby", extensions: ".rb .rake", dialect: lexer.Ruby, find: rubyFunctions,
		branchWords: lexer.Set("if elsif unless while until for when in rescue and or"), isBranch: rubyBranch,
		startsTernary: spacedTernary, private: private,
	},
	{
		Name: "PHP", extensions: ".php", dialect: lexer.PHP, find: phpFunctions, arrowMembers: true,
		branchWords: lexer.Set("if elseif for foreach while case catch and or"), startsTernary: phpTernary,
		arms: arms{"match", "=>", "default"}, private: private,
	},
	{
		Name: "Kotlin", extensions: ".kt", dialect: lexer.Kotlin, find: kotlinFunctions,
		branchWords: lexer.Set("if for while catch"), arms: arms{keyword: "when", arrow: "->"}, private: private,
	},
	{
		Name: "Swift", extensions: ".swift", dialect: lexer.Swift, find: swiftFunctions,
		branchWords: lexer.Set("if guard for while case catch"), isBranch: swiftBranch, startsTernary: spacedTernary,
		arms: arms{keyword: "switch"}, private: lexer.Set("private fileprivate"),
	},
	{
		Name: "Solidity", extensions: ".sol", dialect: lexer.Solidity, find: solidityFunctions,
		branchWords: cWords, startsTernary: plainTernary,
	},

	{Name: "Scala", extensions: ".scala", dialect: lexer.Slashes},
	{Name: "Groovy", extensions: ".groovy", dialect: lexer.Slashes},
	{Name: "Dart", extensions: ".dart", dialect: lexer.Slashes},
	{Name: "Zig", extensions: ".zig", dialect: lexer.Slashes},
	{Name: "Move", extensions: ".move", dialect: lexer.Slashes},
	{Name: "Cairo", extensions: ".cairo", dialect: lexer.Slashes},
	{Name: "Objective-C", extensions: ".m .mm", dialect: lexer.Slashes},
	{Name: "F#", extensions: ".fs", dialect: lexer.Slashes},
	{Name: "Vue", extensions: ".vue", dialect: lexer.Slashes},
	{Name: "Svelte", extensions: ".svelte", dialect: lexer.Slashes},
	{Name: "Vyper", extensions: ".vy", dialect: lexer.Python, docstrings: true},
	{Name: "Shell", extensions: ".sh .bash .zsh", dialect: lexer.Hashes},
	{Name: "PowerShell", extensions: ".ps1 .psm1", dialect: lexer.Hashes},
	{Name: "Perl", extensions: ".pl .pm", dialect: lexer.Hashes},
	{Name: "Elixir", extensions: ".ex .exs", dialect: lexer.Hashes},
	{Name: "Julia", extensions: ".jl", dialect: lexer.Hashes},
	{Name: "Nim", extensions: ".nim", dialect: lexer.Hashes},
	{Name: "R", extensions: ".r", dialect: lexer.Hashes},
	{Name: "Lua", extensions: ".lua", dialect: lexer.Lua},
	{Name: "Haskell", extensions: ".hs", dialect: lexer.Haskell},
	{Name: "Elm", extensions: ".elm", dialect: lexer.Haskell},
	{Name: "OCaml", extensions: ".ml", dialect: lexer.ML},
	{Name: "Clojure", extensions: ".clj .cljs .cljc", dialect: lexer.Lisp},
	{Name: "Emacs Lisp", extensions: ".el", dialect: lexer.Lisp},
	{Name: "Erlang", extensions: ".erl", dialect: lexer.Percent},
}

var byExtension = func() map[string]*Language {
	index := map[string]*Language{}
	for _, language := range languages {
		for extension := range strings.FieldsSeq(language.extensions) {
			index[extension] = language
		}
	}
	return index
}()

// LanguageOf returns the language of a path, or nil if it is no source file.
func LanguageOf(name string) *Language { return byExtension[strings.ToLower(path.Ext(name))] }
