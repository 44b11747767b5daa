package workdir

import (
	"errors"
	"os"
	"path"
	"slices"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/input"
)

// Analysis reads analysis.json, and returns nil if there is none.
func (d Dir) Analysis() (*zeroize.Analysis, error) {
	var record zeroize.Analysis
	if found, err := readVersioned(d, zeroize.AnalysisFile, &record); !found || err != nil {
		return nil, err
	}
	return &record, nil
}

// BeginAnalysis makes way for an analysis of these units. The ledger has to be saved first.
// From here on, until SaveAnalysis, every command knows that the findings have to be made again.
func (d Dir) BeginAnalysis(last zeroize.Analysis, units []zeroize.Unit) error {
	last.Unfinished = true
	if err := d.SaveAnalysis(last); err != nil {
		return err
	}
	// The analysers' ids are about to stand for other faults.
	stale := []string{zeroize.IDMappingFile, zeroize.CratesFile}
	for _, name := range findingNames() {
		stale = append(stale, path.Join(zeroize.RustCompilerDir, name))
	}
	if err := d.Remove(stale...); err != nil {
		return err
	}
	wanted := map[string]bool{}
	for _, unit := range units {
		wanted[unit.Hash] = true
	}
	hashes, err := d.folders(zeroize.CompilerDir)
	if err != nil {
		return err
	}
	for _, hash := range slices.DeleteFunc(hashes, func(hash string) bool { return wanted[hash] }) {
		if err := d.dropUnit(hash); err != nil {
			return err
		}
	}
	return d.reopen(PhaseSource)
}

// dropUnit removes what the analysis of a unit left. Whatever else is in its folder stays.
func (d Dir) dropUnit(hash string) error {
	folder := path.Join(zeroize.CompilerDir, hash)
	for _, name := range append(findingNames(), zeroize.IRName) {
		if err := d.Remove(path.Join(folder, name)); err != nil {
			return err
		}
	}
	_ = d.Remove(folder) // It fails, as it should, on a folder that holds something.
	return nil
}

func findingNames() []string {
	names := []string{zeroize.SupersededName}
	for _, file := range compilerFiles {
		names = append(names, file.name)
	}
	return names
}

// SaveAnalysis writes analysis.json.
func (d Dir) SaveAnalysis(record zeroize.Analysis) error {
	record.FormatVersion = zeroize.FormatVersion
	return saveJSON(d, zeroize.AnalysisFile, record)
}

// SetAsideAnalysis moves the raw findings to previous/, for when they are not, or no longer, as auditdesk wrote them.
func (d Dir) SetAsideAnalysis() error {
	hashes, err := d.folders(zeroize.CompilerDir)
	if err != nil {
		return err
	}
	folders := []string{zeroize.RustCompilerDir}
	for _, hash := range hashes {
		folders = append(folders, path.Join(zeroize.CompilerDir, hash))
	}
	// The source findings go first: without them, no run takes the rest for an analysis.
	names := []string{zeroize.SourceFindingsFile, zeroize.ObjectsFile, zeroize.TUMapFile, zeroize.SeenFile, zeroize.RustGapsFile}
	for _, folder := range folders {
		for _, name := range append(findingNames(), zeroize.IRName) {
			names = append(names, path.Join(folder, name))
		}
	}
	return d.SetAside(names...)
}

// PruneCache removes what is cached for any unit but these.
func (d Dir) PruneCache(units []zeroize.Unit) error {
	hashes, err := d.folders(zeroize.CacheDir)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(string(d))
	if err != nil {
		return input.Explain(string(d), err)
	}
	defer root.Close()
	for _, hash := range hashes {
		if !slices.ContainsFunc(units, func(u zeroize.Unit) bool { return u.Hash == hash }) {
			err = errors.Join(err, root.RemoveAll(path.Join(zeroize.CacheDir, hash)))
		}
	}
	return err
}
