package campaigns

import (
	"bytes"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
)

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

// File returns the manifest as it is written to the output folder.
func (m Manifest) File(out string) (model.File, error) {
	relative := make([]string, len(m.Paths))
	for i, path := range m.Paths {
		relative[i] = paths.Relative(out, path)
	}
	slices.Sort(relative)
	m.Paths = slices.Compact(relative)
	m.Campaigns.Pot = m.Campaigns.Rules().Pot.Plain() // One spelling for one amount.
	data := bytes.NewBufferString("# The paths and settings that these reports were made from. auditdesk writes this file.\n")
	encoder := yaml.NewEncoder(data)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(stored{version, m}), encoder.Close())
	return model.File{Path: campaigns.ManifestFile, Data: data.Bytes()}, err
}

// ReadManifest returns the manifest of an output folder. Where there is none, the error matches fs.ErrNotExist.
func ReadManifest(out string) (Manifest, error) {
	file := filepath.Join(out, campaigns.ManifestFile)
	data, err := input.Read(file)
	if errors.Is(err, fs.ErrNotExist) {
		const remedy = "Run `auditdesk campaigns` first, or name its output folder"
		return Manifest{}, &model.Problem{File: out, Cause: "holds no written reports", Remedy: remedy, Err: err}
	}
	if err != nil {
		return Manifest{}, err
	}
	broken := func(cause string) (Manifest, error) {
		const remedy = "It holds the pot and the other settings: mend it, or delete it and give them to `auditdesk campaigns` again"
		return Manifest{}, &model.Problem{File: file, Cause: cause, Remedy: remedy}
	}
	text := input.Text(data)
	if err := configs.CheckYAML(text); err != nil {
		return broken("cannot be read: " + err.Error())
	}
	config := configs.Default()
	s := stored{Manifest: Manifest{Campaigns: config.Campaigns, Dedup: config.Dedup}}
	err = yaml.Unmarshal([]byte(text), &s)
	if err == nil {
		err = configs.CheckNumbers(text, &s)
	}
	switch {
	case s.Version > version:
		return Manifest{}, model.Newer(file, s.Version)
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
		s.Paths[i] = paths.Absolute(out, path)
	}
	return s.Manifest, nil
}
