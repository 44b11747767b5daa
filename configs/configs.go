// Package configs holds the default settings, and merges and validates a user's file.
// Keys share one level, because the zeroize-audit plugin's files have theirs there.
package configs

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"auditdesk/model"
)

//go:embed *.yaml
var defaults embed.FS

// Config is every setting. Each part has a Go file and a commented YAML file of its name.
type Config struct {
	Campaigns Campaigns `yaml:",inline"`
	Dedup     Dedup     `yaml:",inline"`
	Zeroize   Zeroize   `yaml:",inline"`
	Analysis  Analysis  `yaml:",inline"`
	PoCs      PoCs      `yaml:",inline"`
}

// Default returns the built-in settings.
func Default() Config {
	var config Config
	// The files are embedded, and a test decodes them strictly, so no error can arise here.
	entries, _ := defaults.ReadDir(".")
	for _, entry := range entries {
		data, _ := defaults.ReadFile(entry.Name())
		_ = yaml.Unmarshal(data, &config)
	}
	return config
}

var (
	unknownKey = regexp.MustCompile(`(?s)^(line \d+): field (.*) not found in type`)
	wrongType  = regexp.MustCompile(`(?s)^(line \d+): cannot unmarshal !!(\w+)(.*) into (.*)$`)
)

// Merge lays a file's YAML over the settings key by key: maps merge, lists and scalars replace.
// Unknown keys come back as warnings. The result is validated.
func (c *Config) Merge(file, text string) (warnings []string, err error) {
	if err := CheckYAML(text); err != nil {
		return nil, problem(file, []string{err.Error()})
	}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	decoder.KnownFields(true)
	err = decoder.Decode(c)
	var faults []string
	if typeErr, ok := errors.AsType[*yaml.TypeError](err); ok {
		for _, message := range typeErr.Errors {
			if m := unknownKey.FindStringSubmatch(message); m != nil {
				warnings = append(warnings, fmt.Sprintf("%s: %s: the unknown key %q is ignored", file, m[1], m[2]))
				continue
			}
			faults = append(faults, reword(message, text))
		}
	} else if err != nil && !errors.Is(err, io.EOF) {
		faults = append(faults, "is not valid YAML: "+strings.TrimPrefix(err.Error(), "yaml: "))
	}
	if err := CheckNumbers(text, c); err != nil && len(faults) == 0 {
		faults = append(faults, err.Error())
	}
	if len(faults) == 0 {
		faults = c.faults()
	}
	return warnings, problem(file, faults)
}

// reword quotes the line and names the kind of value in place of a Go type.
func reword(message, text string) string {
	m := wrongType.FindStringSubmatch(message)
	if m == nil {
		return message
	}
	want := "a map of keys"
	switch goType := m[4]; {
	case goType == "bool":
		want = "true or false"
	case strings.HasPrefix(goType, "int"):
		want = "a whole number"
	case strings.HasPrefix(goType, "float"):
		want = "a number"
	case strings.HasPrefix(goType, "[]"):
		want = "a list"
	case m[2] == "map", m[2] == "seq" && goType == "string":
		want = "a single value"
	}
	number, _ := strconv.Atoi(strings.TrimPrefix(m[1], "line "))
	lines := strings.Split(text, "\n")
	return fmt.Sprintf("%s: %q needs %s", m[1], strings.TrimSpace(lines[min(max(number, 1), len(lines))-1]), want)
}

// Validate checks the settings again after flags have changed them.
func (c *Config) Validate() error { return problem("", c.faults()) }

// faults names each wrong key, its value and what it may be.
func (c *Config) faults() []string {
	return slices.Concat(c.Campaigns.faults(), c.Dedup.faults(), c.Zeroize.faults(), c.Analysis.faults(), c.PoCs.faults())
}

func problem(file string, faults []string) error {
	if len(faults) == 0 {
		return nil
	}
	return &model.Problem{
		File:   file,
		Cause:  strings.Join(faults, "; "),
		Remedy: "Correct the value; `auditdesk config` prints the defaults",
	}
}

// YAML returns the settings as a file that Merge reads back.
func (c *Config) YAML() ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(c), encoder.Close())
	return out.Bytes(), err
}
