package workdir

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/zeroize/toolchain/ctext"
)

const (
	maxCodeLines = 1_000_000
	// maxLineCode is about as much of a line as tells it from others.
	maxLineCode = 1000
)

// Code returns the text and the path of an audited file. Whatever a finding names, it reads nothing outside the repository.
func Code(repo, file string) (text, fullPath string, err error) {
	name := path.Clean(filepath.ToSlash(paths.Short(repo, file)))
	switch {
	case file == "":
		return "", "", &model.Problem{Cause: "the finding names no file"}
	case repo == "":
		return "", "", &model.Problem{File: file, Cause: "cannot be found without the repository", Remedy: "Name it as the REPO argument"}
	case !fs.ValidPath(name):
		return "", "", &model.Problem{File: file, Cause: "lies outside the repository", Remedy: "If that has moved, name it as REPO"}
	}
	data, err := input.ReadIn(repo, name)
	text = input.Text(data)
	if strings.Count(text, "\n") > maxCodeLines {
		return "", "", &model.Problem{File: file, Cause: fmt.Sprintf("has more than the limit of %d lines", maxCodeLines)}
	}
	return text, filepath.Join(repo, name), err
}

type codeLine struct {
	comments []string
	// code is the rest, without white space.
	code string
}

func codeLines(text string) []codeLine {
	lines := make([]codeLine, strings.Count(text, "\n")+1)
	n := 0
	take := func(piece string, isComment bool) {
		for i, part := range strings.Split(piece, "\n") {
			if i > 0 {
				n++
			}
			if isComment {
				lines[n].comments = append(lines[n].comments, strings.Trim(part, "/* \t\r"))
			} else if len(lines[n].code) < maxLineCode {
				lines[n].code += strings.Join(strings.Fields(part), "")
			}
		}
	}
	for kind, piece := range ctext.Pieces(text) {
		take(piece, kind == ctext.Comment)
	}
	return lines
}

// surroundings gives each finding what stands around it in the code.
func (c *collector) surroundings() {
	byFile := map[string][]*zeroize.Collected{}
	for i, f := range c.Findings {
		byFile[f.File] = append(byFile[f.File], &c.Findings[i])
	}
	for file, findings := range byFile {
		// Code that cannot be read has no comment to argue with.
		text, _, _ := Code(c.Repo, file)
		lines := codeLines(text)
		for _, f := range findings {
			if f.Line > 0 && f.Line <= len(lines) {
				f.Comments, f.Context = commentsAt(lines, f.Line-1), contextAt(lines, f.Line-1)
			}
		}
	}
}

// commentsAt returns the comments on a line, and in the block of them right above.
func commentsAt(lines []codeLine, at int) []string {
	const reach = 5
	comments := lines[at].comments
	for n := at - 1; n >= max(0, at-reach) && lines[n].code == "" && lines[n].comments != nil; n-- {
		comments = slices.Concat(lines[n].comments, comments)
	}
	return comments
}

// contextAt hashes a line, then the line of code before it and the one after, and so on outwards.
func contextAt(lines []codeLine, at int) string {
	const reach, farthest = 4, 200
	next := func(n *int, step int) string {
		for *n += step; *n >= max(0, at-farthest) && *n < min(len(lines), at+farthest); *n += step {
			if strings.Trim(lines[*n].code, "{}") != "" {
				return model.Hash(lines[*n].code)[:6]
			}
		}
		return zeroize.NoLine
	}
	words := []string{model.Hash(lines[at].code)[:6]}
	before, after := at, at
	for range reach {
		words = append(words, next(&before, -1), next(&after, +1))
	}
	return strings.Join(words, " ")
}
