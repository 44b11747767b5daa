package reports

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"
)

// Mutants counts the mutants of a file.
type Mutants struct{ Survived, Total int }

// Mutation holds the mutants of each tracked file.
type Mutation map[string]Mutants

// survives holds the statuses that count, as Stryker, PIT, cargo-mutants and Gremlins spell them. A mutant that no test
// reaches survives, and one that makes the tests hang is killed. Any other status is of one that could not be tried.
var survives = map[string]bool{
	"Survived": true, "NoCoverage": true, "Killed": false, "Timeout": false,
	"SURVIVED": true, "NO_COVERAGE": true, "KILLED": false, "TIMED_OUT": false, "MEMORY_ERROR": false,
	"MissedMutant": true, "CaughtMutant": false,
	"LIVED": true, "NOT COVERED": true, "TIMED OUT": false,
}

var errNoMutation = errors.New("is not a Stryker, PIT, cargo-mutants or Gremlins report")

// ReadMutation tells the format from the text. The error is a clause on the file.
func ReadMutation(text string, paths *Paths) (Mutation, error) {
	m := Mutation{}
	if rootElement(text) == "mutations" {
		return m, m.pit(text, paths)
	}
	if !strings.HasPrefix(strings.TrimSpace(text), "{") {
		return m, errNoMutation
	}
	var report struct {
		Root     string          `json:"projectRoot"`
		Module   string          `json:"go_module"`
		Files    json.RawMessage `json:"files"`
		Outcomes json.RawMessage `json:"outcomes"`
	}
	err := json.Unmarshal([]byte(text), &report)
	switch {
	case err != nil:
	case report.Outcomes != nil:
		err = m.cargo(report.Outcomes, paths)
	case report.Files == nil:
		return m, errNoMutation
	case report.Files[0] == '[':
		err = m.gremlins(report.Files, report.Module, paths)
	default:
		err = m.stryker(report.Files, report.Root, paths)
	}
	if err != nil {
		return m, fmt.Errorf("is not a valid mutation report: %w", err)
	}
	return m, nil
}

func (m Mutation) add(file, status string) {
	survived, counts := survives[status]
	if file == "" || !counts {
		return
	}
	mutants := m[file]
	mutants.Total++
	if survived {
		mutants.Survived++
	}
	m[file] = mutants
}

type mutant struct {
	Status string `json:"status"`
}

func (m Mutation) stryker(data []byte, root string, paths *Paths) error {
	var files map[string]struct {
		Mutants []mutant `json:"mutants"`
	}
	err := json.Unmarshal(data, &files)
	for name, entry := range files {
		file := paths.resolve(name, root)
		for _, mutant := range entry.Mutants {
			m.add(file, mutant.Status)
		}
	}
	return err
}

func (m Mutation) gremlins(data []byte, module string, paths *Paths) error {
	var files []struct {
		Name    string   `json:"file_name"`
		Mutants []mutant `json:"mutations"`
	}
	err := json.Unmarshal(data, &files)
	for _, entry := range files {
		file := paths.resolve(entry.Name, paths.modules[module])
		for _, mutant := range entry.Mutants {
			m.add(file, mutant.Status)
		}
	}
	return err
}

func (m Mutation) cargo(data []byte, paths *Paths) error {
	var outcomes []struct {
		Scenario json.RawMessage `json:"scenario"`
		Summary  string          `json:"summary"`
	}
	err := json.Unmarshal(data, &outcomes)
	for _, outcome := range outcomes {
		var scenario struct {
			Mutant struct {
				File string `json:"file"`
			} `json:"Mutant"`
		}
		// The scenario of the unchanged code is the word "Baseline".
		if json.Unmarshal(outcome.Scenario, &scenario) == nil {
			m.add(paths.resolve(scenario.Mutant.File), outcome.Summary)
		}
	}
	return err
}

func (m Mutation) pit(text string, paths *Paths) error {
	var report struct {
		Mutations []struct {
			Status string `xml:"status,attr"`
			File   string `xml:"sourceFile"`
			Class  string `xml:"mutatedClass"`
		} `xml:"mutation"`
	}
	err := decodeXML(text, &report)
	for _, mutation := range report.Mutations {
		folder := path.Dir(strings.ReplaceAll(mutation.Class, ".", "/"))
		m.add(paths.resolve(path.Join(folder, mutation.File)), mutation.Status)
	}
	return err
}
