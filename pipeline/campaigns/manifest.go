// Package campaigns stores, beside the reports, the paths and settings that they were made from.
package campaigns

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/pipeline/shared/input"
)

// Name is the file in the output folder. It is hidden because it is no report: it changes with where that folder lies.
const Name = ".auditdesk-inputs.yaml"

const version = 1

// Manifest and the decision log are all that it takes to make the same reports again.
type Manifest struct {
	// Paths are absolute here, and relative to the output folder in the file.
	Paths     []string          `yaml:"paths"`
	Campaigns configs.Campaigns `yaml:",inline"`
	Dedup     configs.Dedup     `yaml:",inline"`
}

type stored struct {
	Version  int `yaml:"version"`
	Manifest `yaml:",inline"`
}

// Relative spells a path from an output folder, with forward slashes.
func Relative(out, path string) string {
	if rel, err := filepath.Rel(out, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

// Absolute is the reverse of Relative.
func Absolute(out, path string) string {
	if path = filepath.FromSlash(path); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(out, path)
}

// File returns the manifest as it is written to the output folder.
func (m Manifest) File(out string) (model.File, error) {
	paths := make([]string, len(m.Paths))
	for i, path := range m.Paths {
		paths[i] = Relative(out, path)
	}
	slices.Sort(paths)
	m.Paths = slices.Compact(paths)
	m.Campaigns.Pot = m.Campaigns.Rules().Pot.Plain() // One spelling for one amount.
	data := bytes.NewBufferString("# The paths and settings that these reports were made from. auditdesk writes this file.\n")
	encoder := yaml.NewEncoder(data)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(stored{version, m}), encoder.Close())
	return model.File{Path: Name, Data: data.Bytes()}, err
}

// Read returns the manifest of an output folder. Where there is none, the error matches fs.ErrNotExist.
func Read(out string) (Manifest, error) {
	file := filepath.Join(out, Name)
	data, err := input.Read(file)
	if errors.Is(err, fs.ErrNotExist) {
		return Manifest{}, &model.Problem{File: out, Cause: "holds no written reports", Remedy: "Run `auditdesk campaigns` first, or name its output folder", Err: err}
	}
	if err != nil {
		return Manifest{}, err
	}
	broken := func(cause string) (Manifest, error) {
		return Manifest{}, &model.Problem{File: file, Cause: cause, Remedy: "Run `auditdesk campaigns` to write it again"}
	}
	text := input.Text(data)
	if err := configs.CheckYAML(text); err != nil {
		return broken("cannot be read: " + err.Error())
	}
	config := configs.Default()
	s := stored{Manifest: Manifest{Campaigns: config.Campaigns, Dedup: config.Dedup}}
	err = yaml.Unmarshal([]byte(text), &s)
	switch {
	case s.Version > version:
		return Manifest{}, &model.Problem{File: file, Cause: fmt.Sprintf("has version %d", s.Version), Remedy: "Use a newer auditdesk", Err: ErrNewer}
	case err != nil:
		return broken("cannot be read: " + strings.TrimPrefix(err.Error(), "yaml: "))
	case s.Version < 1 || len(s.Paths) == 0:
		return broken("lacks its version or its paths")
	}
	config.Campaigns, config.Dedup = s.Campaigns, s.Dedup
	if problem, ok := errors.AsType[*model.Problem](config.Validate()); ok {
		return broken(problem.Cause)
	}
	for i, path := range s.Paths {
		s.Paths[i] = Absolute(out, path)
	}
	return s.Manifest, nil
}

// ErrNewer marks a manifest that a newer version wrote, and that must be left alone.
var ErrNewer = errors.New("written by a newer version")
