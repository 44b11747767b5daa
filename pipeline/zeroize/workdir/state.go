package workdir

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"strconv"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/input"
)

// Phase is a step of orchestrator-state.json.
type Phase int

// The phases.
const (
	PhasePreflight Phase = iota
	PhaseSource
	PhaseCompiler
	PhaseInterim
	PhasePoCGeneration
	PhasePoCValidation
	PhaseFinal
	PhaseTests
)

var outputs = [...]string{
	zeroize.PreflightFile, zeroize.SourceFindingsFile, zeroize.CompilerDir + "/", zeroize.FindingsFile,
	zeroize.ManifestFile, zeroize.FinalResultsFile, zeroize.FinalReportFile, zeroize.TestsDir + "/",
}

type phaseState struct {
	Status string `json:"status"`
	Output string `json:"output"`
}

type inputs struct {
	Path          string `json:"path"`
	CompileDB     string `json:"compile_db,omitempty"`
	CargoManifest string `json:"cargo_manifest,omitempty"`
	zeroize.Features
	Languages              []zeroize.Language  `json:"languages"`
	MaxTUs                 *int                `json:"max_tus"`
	MCPTimeoutMS           int                 `json:"mcp_timeout_ms"`
	MCPRequiredForAdvanced bool                `json:"mcp_required_for_advanced"`
	PoCCategories          configs.CategorySet `json:"poc_categories"`
	PoCOutputDir           *string             `json:"poc_output_dir"`
	PluginDir              *string             `json:"plugin_dir"`
}

type routing struct {
	MCPAvailable bool `json:"mcp_available"`
	TUCount      int  `json:"tu_count"`
	FindingCount int  `json:"finding_count"`
}

type state struct {
	FormatVersion int                  `json:"format_version"`
	RunID         string               `json:"run_id"`
	Workdir       Dir                  `json:"workdir"`
	CurrentPhase  Phase                `json:"current_phase"`
	Inputs        inputs               `json:"inputs"`
	Routing       routing              `json:"routing"`
	Phases        map[Phase]phaseState `json:"phases"`
	KeyFilePaths  map[string]string    `json:"key_file_paths"`
}

// Begin writes what a passed preflight leaves. The state comes last: it tells other tools that all went well.
func (d Dir) Begin(p zeroize.Preflight, config configs.Config) error {
	z := config.Zeroize
	merged, yamlErr := config.YAML()
	preflight, preflightErr := jsonFile(zeroize.PreflightFile, p)
	begun, stateErr := jsonFile(zeroize.StateFile, state{
		FormatVersion: zeroize.FormatVersion, RunID: p.RunID, Workdir: d,
		Inputs: inputs{
			Path: p.Repo, CompileDB: p.CompileDB, CargoManifest: p.CargoManifest, Features: p.Features, Languages: z.Languages,
			MaxTUs: orNull(z.MaxTUs), MCPTimeoutMS: z.MCPTimeoutMS, MCPRequiredForAdvanced: z.MCPRequiredForAdvanced,
			PoCCategories: z.PoCCategories, PoCOutputDir: orNull(z.PoCOutputDir), PluginDir: orNull(z.PluginDir),
		},
		Routing:      routing{MCPAvailable: p.MCPAvailable, TUCount: p.TUCount},
		Phases:       map[Phase]phaseState{PhasePreflight: completed(PhasePreflight)},
		KeyFilePaths: map[string]string{"config": zeroize.ConfigFile, "preflight": zeroize.PreflightFile, "state": zeroize.StateFile},
	})
	if err := errors.Join(yamlErr, preflightErr, stateErr); err != nil {
		return err
	}
	if err := d.Remove(zeroize.FailureFile); err != nil {
		return err
	}
	if err := d.preserveForeignPreflight(); err != nil {
		return err
	}
	d.trust(config)
	return d.Write(preflight, model.File{Path: zeroize.ConfigFile, Data: merged}, begun)
}

// preserveForeignPreflight keeps a copy of another tool's files, and of settings that someone has annotated.
func (d Dir) preserveForeignPreflight() error {
	if earlier, _ := d.Preflight(); earlier == nil || earlier.FormatVersion == 0 {
		return d.Preserve(zeroize.PreflightFile, zeroize.ConfigFile, zeroize.StateFile)
	}
	// Settings that cannot be read differ from any that we write.
	stored, _, _ := d.storedSettings()
	plain, _ := stored.YAML()
	if text, _ := input.ReadIn(string(d), zeroize.ConfigFile); bytes.Equal(text, plain) {
		return nil
	}
	return d.Preserve(zeroize.ConfigFile)
}

// Fail writes what a failed preflight leaves: the checks as far as they came, and no state.
func (d Dir) Fail(runID string, checks []model.Check) error {
	file, err := jsonFile(zeroize.FailureFile, struct {
		RunID  string        `json:"run_id"`
		Checks []model.Check `json:"checks"`
	}{runID, checks})
	if err != nil {
		return err
	}
	return errors.Join(d.Remove(zeroize.StateFile), d.Write(file))
}

// CheckState refuses a state file that is broken, and a state or preflight file that is newer than this program.
func (d Dir) CheckState() error {
	if _, err := readVersioned(d, zeroize.StateFile, new(storedState)); err != nil {
		return err
	}
	// A broken preflight.json is mended by running the preflight again.
	if _, err := d.Preflight(); errors.Is(err, model.ErrNewer) {
		return err
	}
	return nil
}

// storedState is the part of the state that later stages change.
type storedState struct {
	Routing map[string]json.RawMessage `json:"routing"`
	Phases  map[string]json.RawMessage `json:"phases"`
}

// Complete records finished phases and the number of findings, and keeps whatever else another tool put in the
// state. A directory without a state gets none, because no preflight has passed in it.
func (d Dir) Complete(findings int, phases ...Phase) error {
	return d.changeState(func(s *storedState) bool {
		changed := put(s.Routing, "finding_count", findings)
		for _, phase := range phases {
			var was phaseState
			if json.Unmarshal(s.Phases[phase.key()], &was) != nil || was.Status != complete {
				changed = put(s.Phases, phase.key(), completed(phase))
			}
		}
		return changed
	})
}

// Outcome is what a run knows that the directory's files do not show.
type Outcome struct {
	Findings int
	// Settled says that the PoC results on disk await no answer, and Reported that the report on disk is this run's.
	Settled, Reported bool
}

// Record completes each phase after the analysis whose output is there.
func (d Dir) Record(o Outcome) error {
	tests, _ := os.ReadDir(d.Join(zeroize.TestsDir)) // No folder means no tests.
	var phases []Phase
	for phase, due := range map[Phase]bool{
		PhaseInterim:       true,
		PhasePoCGeneration: true,
		PhasePoCValidation: o.Settled,
		PhaseFinal:         o.Reported,
		PhaseTests:         o.Reported && len(tests) > 0,
	} {
		if due && d.Has(outputs[phase]) {
			phases = append(phases, phase)
		}
	}
	return d.Complete(o.Findings, phases...)
}

// reopen takes back the phases from this one on, when an earlier stage is done again.
func (d Dir) reopen(from Phase) error {
	return d.changeState(func(s *storedState) bool {
		before := len(s.Phases)
		for phase := from; phase <= PhaseTests; phase++ {
			delete(s.Phases, phase.key())
		}
		return len(s.Phases) < before
	})
}

func (d Dir) changeState(change func(*storedState) (changed bool)) error {
	var s storedState
	whole := map[string]json.RawMessage{}
	if found, err := readVersioned(d, zeroize.StateFile, &s); !found || err != nil {
		return err
	}
	if _, err := readJSON(d, zeroize.StateFile, &whole); err != nil || whole == nil {
		return err
	}
	if s.Routing == nil {
		s.Routing = map[string]json.RawMessage{}
	}
	if s.Phases == nil {
		s.Phases = map[string]json.RawMessage{}
	}
	if !change(&s) {
		return nil
	}
	current := PhaseTests
	for current > PhasePreflight && s.Phases[current.key()] == nil {
		current--
	}
	put(whole, "current_phase", current)
	put(whole, "routing", s.Routing)
	put(whole, "phases", s.Phases)
	file, err := jsonFile(zeroize.StateFile, whole)
	if err != nil {
		return err
	}
	return d.Write(file)
}

const complete = "complete"

func completed(phase Phase) phaseState { return phaseState{Status: complete, Output: outputs[phase]} }

func (p Phase) key() string { return strconv.Itoa(int(p)) }

// put sets a field and reports whether that changed it.
func put[T any](object map[string]json.RawMessage, key string, value T) bool {
	data, _ := json.Marshal(value) // Numbers, strings and JSON that was just read always encode.
	changed := !bytes.Equal(object[key], data)
	object[key] = data
	return changed
}

func orNull[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}

func jsonFile[T any](name string, value T) (model.File, error) {
	data, err := json.MarshalIndent(value, "", "  ")
	return model.File{Path: name, Data: append(data, '\n')}, err
}
