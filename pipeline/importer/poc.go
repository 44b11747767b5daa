package importer

import (
	"cmp"
	"regexp"
	"strings"

	"auditdesk/model/importer"
	"auditdesk/model/wording/markup"
)

var (
	// "## Proof of Concept", "**PoC:**", "<summary>Coded POC</summary>", "Proof of concept:"
	pocLabel = regexp.MustCompile(`(?i)^(?:<\w+>|[#*_\s\d.-])*(?:(?:coded|foundry|hardhat|runnable) )?` +
		`(?:proofs?[ -]of[ -](?:concept|code)|poc)\b(?:[^.]{0,30}$|[*_]*:)`)
	// What opens a test in Foundry, Mocha, pytest, Rust and Go.
	testCode = regexp.MustCompile(`function\s+test|\bit\(["'\x60]|def test|#\[(?:\w+::)?test|func Test`)
)

// extensions goes by the language of a code block. A diff or a program's output is no PoC.
var extensions = map[string]string{
	"solidity": "sol", "sol": "sol", "vyper": "vy", "javascript": "js", "js": "js", "typescript": "ts", "ts": "ts",
	"python": "py", "py": "py", "rust": "rs", "rs": "rs", "go": "go", "golang": "go", "c": "c", "cpp": "cpp", "c++": "cpp",
	"java": "java", "kotlin": "kt", "csharp": "cs", "ruby": "rb", "php": "php", "cairo": "cairo", "move": "move",
	"bash": "sh", "sh": "sh", "shell": "sh", "sql": "sql", "html": "html", "http": "http", "": "txt",
}

// findPoC returns the code under a finding's "Proof of Concept": the longest test, else the longest block.
func findPoC(text string) *importer.PoC {
	var best *importer.PoC
	bestIsTest := false
	for _, block := range pocBlocks(text) {
		extension, isCode := extensions[block.language]
		isTest := testCode.MatchString(block.code)
		if !isCode || strings.TrimSpace(block.code) == "" {
			continue
		}
		firstTest := isTest && !bestIsTest
		longer := best == nil || isTest == bestIsTest && len(block.code) > len(best.Code)
		if !firstTest && !longer {
			continue
		}
		// Auditors mark Foundry tests as JavaScript or as nothing, for the colours.
		if foundryTest.MatchString(block.code) {
			extension = "sol"
		}
		best, bestIsTest = &importer.PoC{Extension: extension, Code: block.code}, isTest
	}
	return best
}

// "function testDrain() public {"
var foundryTest = regexp.MustCompile(`pragma solidity|function\s+test\w*\([^)]*\)\s*(?:public|external)`)

type codeBlock struct{ language, code string }

// belowHeadings is the level of a label that is no heading.
const belowHeadings = 7

// pocBlocks returns the fenced blocks from a PoC's label to the next heading or label of its level.
func pocBlocks(text string) []codeBlock {
	var blocks []codeBlock
	var code strings.Builder
	var fence, language string
	pocLevel := 0
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		switch {
		case fence != "" && markup.Closes(trimmed, fence):
			if pocLevel > 0 {
				blocks = append(blocks, codeBlock{language, code.String()})
			}
			fence = ""
			code.Reset()
		case fence != "":
			code.WriteString(line)
		case markup.Fence(trimmed) != "":
			fence = markup.Fence(trimmed)
			language, _, _ = strings.Cut(strings.ToLower(strings.TrimSpace(trimmed[len(fence):])), " ")
		case pocLabel.MatchString(trimmed):
			pocLevel = cmp.Or(pocLevel, labelLevel(trimmed), belowHeadings)
		case labelLevel(trimmed) > 0 && labelLevel(trimmed) <= pocLevel, adviceLabel.MatchString(trimmed):
			pocLevel = 0
		}
	}
	return blocks
}

// A fix is often set at a lower level than the PoC above it.
var adviceLabel = regexp.MustCompile(`(?i)^[#*_\s]*(?:recommend|mitigation|remediation)`)

// labelLevel is 0 for a line that is neither a heading nor a bold label.
func labelLevel(line string) int {
	if _, _, bold := markup.Field(line); bold {
		return belowHeadings
	}
	rest := strings.TrimLeft(line, "#")
	if !strings.HasPrefix(rest, " ") {
		return 0
	}
	return len(line) - len(rest)
}
