package workdir

import (
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"auditdesk/model"
	"auditdesk/pipeline/compiledb"
	"auditdesk/pipeline/input"
)

// Code returns the text and the path of an audited file. Whatever a finding names, it reads nothing outside the repository.
func Code(repo, file string) (text, fullPath string, err error) {
	name := path.Clean(filepath.ToSlash(compiledb.Relative(repo, file)))
	switch {
	case file == "":
		return "", "", &model.Problem{Cause: "the finding names no file"}
	case repo == "":
		return "", "", &model.Problem{File: file, Cause: "cannot be found without the repository", Remedy: "Name it as the REPO argument"}
	case !fs.ValidPath(name):
		return "", "", &model.Problem{File: file, Cause: "lies outside the repository", Remedy: "If that has moved, name it as the REPO argument"}
	}
	data, err := readUnder(repo, name)
	return input.Text(data), filepath.Join(repo, name), err
}

// A comment starts with // or /*, or goes on from the line before with a star.
var comment = regexp.MustCompile(`(?:^\s*\*\s|//+|/\*+)(.*?)(?:\*/|$)`)

// comments gives each finding the comments on its line, and in the block of them right above.
func (c *collector) comments() {
	const reach = 5
	byFile := map[string][]int{}
	for i, f := range c.Findings {
		byFile[f.File] = append(byFile[f.File], i)
	}
	for file, findings := range byFile {
		// Code that cannot be read has no comment to argue with.
		text, _, _ := Code(c.Repo, file)
		lines := strings.Split(text, "\n")
		for _, i := range findings {
			f := &c.Findings[i]
			for n := f.Line; n > 0 && n <= len(lines) && n >= f.Line-reach; n-- {
				m := comment.FindStringSubmatch(lines[n-1])
				if n < f.Line && (m == nil || !strings.HasPrefix(strings.TrimSpace(lines[n-1]), strings.TrimSpace(m[0]))) {
					break
				}
				if m != nil {
					f.Comments = append([]string{strings.TrimSpace(m[1])}, f.Comments...)
				}
			}
		}
	}
}
