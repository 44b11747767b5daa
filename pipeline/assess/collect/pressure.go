package collect

import (
	"cmp"
	"maps"
	"slices"

	"auditdesk/model"
	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/pipeline/assess/collect/files"
	"auditdesk/pipeline/assess/collect/reports"
)

// testReports is what the reports of coverage and mutation say.
type testReports struct {
	// coverageSource is empty where there is no report, and coverageFault says why the one there is cannot be used.
	coverageSource, coverageFault string
	covered                       reports.Coverage
	mutants                       reports.Mutation
}

// parseReports refuses a report that the user named and that is none. Of those that were only found, the first usable one counts.
func (in *inputs) parseReports() (t testReports, err error) {
	if len(in.coverage) == 0 && in.mutation == nil {
		return t, nil
	}
	paths := reports.NewPaths(in.tree.Regular, in.tree.Text)
	for _, file := range in.coverage {
		covered, err := reports.ReadCoverage(file.text, paths)
		if err != nil && in.Coverage != "" {
			return t, &model.Problem{File: in.Coverage, Cause: err.Error(), Remedy: "Give --coverage a report in one of the four formats"}
		}
		firstUsable := len(t.covered.Lines) == 0 && len(covered.Lines) > 0
		if t.coverageSource == "" || firstUsable {
			t = testReports{coverageSource: file.name, covered: covered}
			if err != nil {
				t.coverageFault = "it " + err.Error()
			}
		}
	}
	if in.mutation != nil {
		if t.mutants, err = reports.ReadMutation(in.mutation.text, paths); err != nil {
			return t, &model.Problem{File: in.Mutation, Cause: err.Error(), Remedy: "Give --mutation the tool's JSON or XML report"}
		}
	}
	return t, nil
}

func (m *measurement) measureTests() {
	m.measureCoverage()
	m.measureMutation()
	focus := &m.context.TestFocus
	focus.Available = true
	for i, row := range m.context.Hotspots() {
		entry := assess.FocusEntry{Path: row.Path, Risk: riskBand(i + 1), Signal: m.testSignal(row), Action: "add_tests"}
		if entry.Signal == hollow {
			entry.Action = "strengthen_assertions"
		}
		if entry.Signal != "" {
			focus.Entries = append(focus.Entries, entry)
		}
	}
}

func (m *measurement) measureCoverage() {
	coverage := &m.context.Coverage
	coverage.Source = cmp.Or(m.coverageSource, "none found")
	if m.coverageSource == "" {
		return
	}
	coverage.Available, coverage.Format = true, m.covered.Format
	rate, known := m.covered.Rate(files.Paths(m.Files.Production()))
	if !known {
		coverage.Reason = cmp.Or(m.coverageFault, "it names none of the production files")
		return
	}
	coverage.Parsed, coverage.LineRate = true, new(assess.Rounded(rate))
}

// clusterSize is the number of survivors from which a file's are a cluster.
const clusterSize = 3

func (m *measurement) measureMutation() {
	pressure := &m.context.TestPressure
	var survived, total float64
	for _, name := range slices.Sorted(maps.Keys(m.mutants)) {
		if m.Files.Source(name) == nil {
			continue
		}
		file := assess.Mutants{File: name, Survived: float64(m.mutants[name].Survived), Total: float64(m.mutants[name].Total)}
		survived += file.Survived
		total += file.Total
		pressure.PerFile = append(pressure.PerFile, file)
		if file.Survived >= clusterSize {
			pressure.Clusters = append(pressure.Clusters, file)
		}
	}
	slices.SortStableFunc(pressure.Clusters, func(a, b assess.Mutants) int { return cmp.Compare(b.Survived, a.Survived) })
	pressure.MutationRun = total > 0
	m.context.MutationCap = &assess.MutationCap{Applies: new(total == 0), MutationRun: total > 0}
	if total > 0 {
		pressure.Density.Overall = new(assess.Rounded(survived / total))
		return
	}
	m.context.MutationCap.Annotation = m.context.CapNote()
	if m.mutation != nil {
		m.anomaly("NO_MUTANTS", wording.Code(m.mutation.name)+" has no tested mutant in a measured file")
	}
}

func riskBand(rank int) string {
	switch {
	case rank <= 3:
		return "high"
	case rank <= 7:
		return "medium"
	}
	return "low"
}

const hollow = "covered_but_hollow"

// testSignal is empty where nothing speaks against a file's tests.
func (m *measurement) testSignal(row assess.FileStats) string {
	mutants, mutated := m.mutants[row.Path]
	_, reported := m.covered.Lines[row.Path]
	worst, hasFunction := m.Files.Source(row.Path).Worst()
	switch {
	case reported && hasFunction && m.covered.Missed(row.Path, worst.Line, worst.EndLine):
		return assess.NoCoveringTest
	case assess.Mutants{Survived: float64(mutants.Survived), Total: float64(mutants.Total)}.Hollow():
		return hollow
	case !reported && !mutated && row.TestFile == "":
		return assess.UnknownCoverage
	}
	return ""
}
