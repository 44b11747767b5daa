package lexer

// Dialect is how a language writes comments and literals.
type Dialect struct {
	lineComments          []string
	blockOpen, blockClose string
	nestedBlocks          bool
	// quotes are tried in order, so a longer opening comes first.
	quotes []quote
	// special takes what no table can describe. It is tried first, at the bytes of specialAt.
	special   func(*lexer) bool
	specialAt string
	// prologue takes what comes before the code.
	prologue         func(*lexer)
	codeAfterHeredoc bool
	// opens marks the bytes at which anything above can start.
	opens [256]bool
}

var (
	doubleQuote  = quote{open: `"`, close: `"`}
	singleQuote  = quote{open: `'`, close: `'`}
	tripleQuote  = quote{open: `"""`, close: `"""`, lines: true}
	longDouble   = quote{open: `"`, close: `"`, lines: true}
	longSingle   = quote{open: `'`, close: `'`, lines: true}
	plainQuotes  = []quote{doubleQuote, singleQuote}
	scriptQuotes = []quote{doubleQuote, singleQuote, {open: "`", close: "`", hole: "${", lines: true}}
)

// The dialects of the languages whose functions are measured.
var (
	Go       = slashed(Dialect{quotes: []quote{doubleQuote, singleQuote, {open: "`", close: "`", raw: true, lines: true}}})
	C        = slashed(Dialect{quotes: plainQuotes, special: cSpecial, specialAt: "#RLuU"})
	Java     = slashed(Dialect{quotes: []quote{tripleQuote, doubleQuote, singleQuote}})
	Solidity = slashed(Dialect{quotes: plainQuotes})
	// TypeScript has no JSX, where <T>value is a cast.
	TypeScript = slashed(Dialect{quotes: scriptQuotes, special: scriptSpecial, specialAt: "/#"})
	JSX        = slashed(Dialect{quotes: scriptQuotes, special: jsxSpecial, specialAt: "/#<"})
	Rust       = slashed(Dialect{quotes: []quote{longDouble}, nestedBlocks: true, special: rustSpecial, specialAt: "'rbc"})
	CSharp     = slashed(Dialect{special: cSharpSpecial, specialAt: `#$"`, quotes: []quote{
		{open: `$@"`, close: `"`, hole: "{", raw: true, doubled: true, lines: true, formats: true},
		{open: `@$"`, close: `"`, hole: "{", raw: true, doubled: true, lines: true, formats: true},
		{open: `@"`, close: `"`, raw: true, doubled: true, lines: true},
		{open: `$"`, close: `"`, hole: "{", doubled: true, formats: true},
		doubleQuote, singleQuote,
	}})
	Kotlin = slashed(Dialect{nestedBlocks: true, quotes: []quote{
		{open: `"""`, close: `"""`, hole: "${", raw: true, lines: true},
		{open: `"`, close: `"`, hole: "${"},
		{open: "`", close: "`", raw: true},
		singleQuote,
	}})
	Swift = slashed(Dialect{nestedBlocks: true, special: swiftSpecial, specialAt: "#", quotes: []quote{
		{open: `"""`, close: `"""`, hole: `\(`, lines: true},
		{open: `"`, close: `"`, hole: `\(`},
		{open: "`", close: "`", raw: true},
	}})
	PHP = slashed(Dialect{
		lineComments: []string{"#"}, special: phpSpecial, specialAt: "#?<", prologue: phpText, codeAfterHeredoc: true,
		quotes: []quote{longDouble, longSingle},
	})
	Python = indexed(Dialect{
		lineComments: []string{"#"}, special: pythonSpecial, specialAt: "rRbBfFuUtT",
		quotes: []quote{tripleQuote, {open: "'''", close: "'''", lines: true}, doubleQuote, singleQuote},
	})
	Ruby = indexed(Dialect{
		lineComments: []string{"#"}, special: rubySpecial, specialAt: "=_%/<?:$@abcdefghijklmnopqrstuvwxyz",
		quotes: []quote{{open: `"`, close: `"`, hole: "#{", lines: true}, {open: "`", close: "`", hole: "#{"}, longSingle},
	})
)

// The dialects of other languages, by their comments.
var (
	Slashes = slashed(Dialect{quotes: []quote{tripleQuote, doubleQuote, singleQuote}})
	Hashes  = indexed(Dialect{lineComments: []string{"#"}, quotes: []quote{tripleQuote, doubleQuote, singleQuote}})
	Lua     = indexed(Dialect{lineComments: []string{"--"}, blockOpen: "--[[", blockClose: "]]", quotes: plainQuotes})
	Haskell = indexed(Dialect{
		lineComments: []string{"--"}, blockOpen: "{-", blockClose: "-}", nestedBlocks: true, quotes: []quote{doubleQuote},
	})
	ML      = indexed(Dialect{blockOpen: "(*", blockClose: "*)", nestedBlocks: true, quotes: []quote{doubleQuote}})
	Lisp    = indexed(Dialect{lineComments: []string{";"}, quotes: []quote{longDouble}})
	Percent = indexed(Dialect{lineComments: []string{"%"}, quotes: []quote{doubleQuote}})
)

// slashed gives a dialect the comments of C.
func slashed(d Dialect) *Dialect {
	d.lineComments = append(d.lineComments, "//")
	d.blockOpen, d.blockClose = "/*", "*/"
	return indexed(d)
}

func indexed(d Dialect) *Dialect {
	for _, start := range d.lineComments {
		d.opens[start[0]] = true
	}
	for _, q := range d.quotes {
		d.opens[q.open[0]] = true
	}
	for _, c := range []byte(d.specialAt) {
		d.opens[c] = true
	}
	if d.blockOpen != "" {
		d.opens[d.blockOpen[0]] = true
	}
	return &d
}
