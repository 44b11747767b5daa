package workdir

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
)

const maxCodeLines = 1_000_000

// Code returns the text and the path of an audited file. Whatever a finding names, it reads nothing outside the repository.
func Code(repo, file string) (text, fullPath string, err error) {
	name := path.Clean(filepath.ToSlash(paths.Short(repo, file)))
	switch {
	case file == "":
		return "", "", &model.Problem{Cause: "the finding names no file"}
	case repo == "":
		return "", "", &model.Problem{File: file, Cause: "cannot be found without the repository", Remedy: "Name it as the REPO argument"}
	case !fs.ValidPath(name):
		return "", "", &model.Problem{File: file, Cause: "lies outside the repository", Remedy: "If that has moved, name it as the REPO argument"}
	}
	data, err := readUnder(repo, name)
	if text = input.Text(data); strings.Count(text, "\n") > maxCodeLines {
		return "", "", &model.Problem{File: file, Cause: fmt.Sprintf("has more than the limit of %d lines", maxCodeLines)}
	}
	return text, filepath.Join(repo, name), err
}

// Literals are matched too, so that a // in one starts no comment.
var commentOrLiteral = regexp.MustCompile(`//.*|(?s:/\*.*?\*/)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'`)

type codeLine struct {
	comments []string
	hasCode  bool
}

func codeLines(text string) []codeLine {
	lines, n := make([]codeLine, strings.Count(text, "\n")+1), 0
	take := func(piece string, isComment bool) {
		for i, part := range strings.Split(piece, "\n") {
			if n += min(i, 1); isComment {
				lines[n].comments = append(lines[n].comments, strings.Trim(part, "/* \t\r"))
			} else if strings.TrimSpace(part) != "" {
				lines[n].hasCode = true
			}
		}
	}
	done := 0
	for _, span := range commentOrLiteral.FindAllStringIndex(text, -1) {
		take(text[done:span[0]], false)
		take(text[span[0]:span[1]], text[span[0]] == '/')
		done = span[1]
	}
	take(text[done:], false)
	return lines
}

// comments gives each finding the comments on its line, and in the block of them right above.
func (c *collector) comments() {
	const reach = 5
	byFile := map[string][]*zeroize.Collected{}
	for i, f := range c.Findings {
		byFile[f.File] = append(byFile[f.File], &c.Findings[i])
	}
	for file, findings := range byFile {
		// Code that cannot be read has no comment to argue with.
		text, _, _ := Code(c.Repo, file)
		lines := codeLines(text)
		for _, f := range findings {
			for n := f.Line; n > 0 && n <= len(lines) && n >= f.Line-reach; n-- {
				line := lines[n-1]
				if n < f.Line && (line.hasCode || line.comments == nil) {
					break
				}
				f.Comments = slices.Concat(line.comments, f.Comments)
			}
		}
	}
}
