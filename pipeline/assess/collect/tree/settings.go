package tree

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"auditdesk/model"
	"auditdesk/model/assess"
	"auditdesk/pipeline/shared/input"
)

const settingsPath = assess.Folder + "/" + assess.SettingsFile

// Settings is .assess/config.toml. Other tools keep keys of their own there, so unknown ones are ignored.
type Settings struct {
	// ExcludeDirs are names of folders at any depth, and ExcludePatterns globs on the names of files.
	// Either may also be a path from the top.
	ExcludeDirs     []string `toml:"exclude_dirs"`
	ExcludePatterns []string `toml:"exclude_patterns"`
	Generated       []struct {
		Path   string `toml:"path"`
		Source string `toml:"source"`
	} `toml:"generated"`
}

// Settings reads the settings, which are empty if there is no file.
func (t *Tree) Settings() (Settings, error) {
	var s Settings
	data, err := t.Read(settingsPath)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	if err != nil {
		return s, err
	}
	if err := toml.Unmarshal([]byte(input.Text(data)), &s); err != nil {
		cause := "is not valid TOML: " + strings.TrimPrefix(err.Error(), "toml: ")
		if at, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := at.Position()
			cause = fmt.Sprintf("cannot be read at line %d: %s", line, strings.TrimPrefix(err.Error(), "toml: "))
		}
		return s, &model.Problem{File: settingsPath, Cause: cause, Remedy: `Mend the line, as in exclude_dirs = ["legacy"]`, Err: err}
	}
	for i, dir := range s.ExcludeDirs {
		s.ExcludeDirs[i] = strings.Trim(typedPath(dir), "/")
	}
	for i, pattern := range s.ExcludePatterns {
		s.ExcludePatterns[i] = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(pattern), "./"), "**/")
		if _, err := path.Match(pattern, ""); err != nil {
			cause := fmt.Sprintf("has %q in exclude_patterns, which is no glob", pattern)
			return s, &model.Problem{File: settingsPath, Cause: cause, Remedy: "Close its brackets", Err: err}
		}
	}
	return s, nil
}

func typedPath(typed string) string {
	return path.Clean(strings.ReplaceAll(strings.TrimSpace(typed), `\`, "/"))
}

// Excludes reports whether the settings leave a file out.
func (s Settings) Excludes(name string) bool {
	inFolder := func(dir string) bool { return strings.Contains("/"+name, "/"+dir+"/") }
	matches := func(pattern string) bool {
		byName, _ := path.Match(pattern, path.Base(name))
		byPath, _ := path.Match(pattern, name)
		folder, whole := strings.CutSuffix(pattern, "/**")
		return byName || byPath || whole && inFolder(folder)
	}
	return slices.ContainsFunc(s.ExcludeDirs, inFolder) || slices.ContainsFunc(s.ExcludePatterns, matches)
}

// Exclusions lists what is left out, in an order that does not depend on the file's.
func (s Settings) Exclusions() []string {
	all := slices.Clone(s.ExcludePatterns)
	for _, dir := range s.ExcludeDirs {
		all = append(all, dir+"/")
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// Sources maps each of the docs that is generated to its source. An entry may name a doc or a folder of them.
func (s Settings) Sources(docs []string) map[string]string {
	sources := map[string]string{}
	for _, entry := range s.Generated {
		for _, doc := range docs {
			if entry.Path != "" && assess.Inside(doc, typedPath(entry.Path)) {
				sources[doc] = typedPath(entry.Source)
			}
		}
	}
	return sources
}
