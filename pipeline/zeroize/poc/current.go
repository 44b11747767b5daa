package poc

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/zeroize/analyze/rust"
	"auditdesk/pipeline/zeroize/poc/harness"
	"auditdesk/pipeline/zeroize/workdir"
)

// madeFrom is stored with a result, which counts only while the code that it was built from is unchanged.
type madeFrom struct {
	// Units are the hashes of those that were built. Without any, the result rests on the whole project.
	Units []string `json:"units,omitempty"`
	// Stubbed is set where the PoC stood in for symbols that no unit defined, as one may come to.
	Stubbed bool `json:"stubbed,omitempty"`
	// Libraries are the files outside the project that were linked. Code covers them too.
	Libraries []string `json:"libraries,omitempty"`
	Code      string   `json:"code"`
	Compiler  string   `json:"compiler"`
	// Settings are those of the PoC stage. A result made with others still counts, until the PoC is run again.
	Settings string `json:"settings"`
}

// standing is what a stored result of ours is still worth.
type standing int

const (
	// outdated results are about other code, and no report uses them.
	outdated standing = iota
	// provisional ones are used, but their PoC is due again.
	provisional
	current
)

// code is a digest of what a result rests on, as that is now.
func (p *Plan) code(from madeFrom) string {
	var parts []string
	for _, hash := range slices.Sorted(maps.Keys(p.Basis.Units)) {
		unit := p.Basis.Units[hash]
		switch {
		case len(from.Units) == 0 || slices.Contains(from.Units, hash):
			parts = append(parts, hash, unit.Digest)
		case from.Stubbed:
			parts = append(parts, hash, unit.Symbols)
		}
	}
	for _, library := range from.Libraries {
		parts = append(parts, installedAs(library))
	}
	return model.Hash(parts...)
}

// installedAs changes when a library is installed, replaced or removed.
func installedAs(library string) string {
	info, err := os.Stat(library)
	if err != nil {
		return library + " is missing"
	}
	return fmt.Sprint(paths.Real(library), info.Size(), info.ModTime().UnixNano())
}

func (p *Plan) settings() string {
	a, z := p.Config.Analysis, p.Config.Zeroize
	words := [][]string{
		a.WipeWords, z.ApprovedWipeFuncs, a.SensitiveWords, z.SensitiveNameRegex,
		a.PublicWords, a.AttributeWords, a.OutputWords, a.InputWords,
	}
	return model.Hash(fmt.Sprintf("%#v %q", p.Config.PoCs, words))
}

// stamp says what a job's result was made from.
func (p *Plan) stamp(job Job, o outcome) *madeFrom {
	if p.Basis == nil || job.Plugin != nil {
		return nil
	}
	from := madeFrom{Compiler: p.Basis.Compiler, Settings: p.settings(), Libraries: o.libraries}
	built := map[string]bool{}
	for _, step := range o.recipe {
		built[job.unit.File], built[step.Args[len(step.Args)-1]] = true, true
	}
	for _, unit := range p.Units {
		if built[unit.File] {
			from.Units = append(from.Units, unit.Hash)
		}
	}
	if job.IsRust() {
		from.Units = []string{rust.BasisUnit}
	}
	from.Stubbed = slices.ContainsFunc(o.files, func(f model.File) bool { return strings.HasSuffix(f.Path, harness.StubsEnding) })
	// After an edit, the digests are not those of what was built.
	if !p.Basis.WrittenSince(p.Basis.Taken) {
		from.Code = p.code(from)
	}
	return &from
}

// weigh compares a stored result with the job that its finding has now.
func (p *Plan) weigh(v validation) standing {
	job, found := p.jobs[v.FindingID]
	switch {
	case !found:
		return outdated
	case v.Fingerprint == "":
		// It says only that the PoC could not be run.
		return provisional
	case p.Basis == nil && v.Fingerprint == job.fingerprint():
		return current
	case p.Basis == nil:
		return provisional
	case v.MadeFrom == nil:
		return p.weighUnstamped(v, job)
	case v.Fingerprint != job.fingerprint():
		return outdated
	case v.MadeFrom.Code != p.code(*v.MadeFrom), p.Basis.Compiler != "" && v.MadeFrom.Compiler != p.Basis.Compiler:
		return outdated
	case v.MadeFrom.Settings != p.settings():
		return provisional
	}
	return current
}

// weighUnstamped is for version 1 of the results, where only the files' times tell. Those change with a mere copy too,
// so a result that may be outdated is still used, unless it would lower a severity.
func (p *Plan) weighUnstamped(v validation, job Job) standing {
	lowers := v.Result == zeroize.NotExploitable && slices.ContainsFunc(p.set.Entries, func(e zeroize.PoCEntry) bool {
		return e.FindingID == v.FindingID && e.Verification.Verified
	})
	newerCode := p.Basis.WrittenSince(p.dir().PoCsTime())
	switch {
	case newerCode && lowers:
		return outdated
	case newerCode || v.Fingerprint != job.fingerprint():
		return provisional
	}
	return current
}

// weighAll reads the stored results. A PoC without one is outdated.
func (p *Plan) weighAll() error {
	f, err := readList(p.dir(), zeroize.ValidationFile, "results")
	for _, entry := range f.entries {
		var v validation
		// Assembly reports an entry that cannot be read.
		if json.Unmarshal(entry, &v) == nil {
			p.stored[v.FindingID], p.standings[v.FindingID] = v, p.weigh(v)
		}
	}
	return err
}

func (p *Plan) isOutdated(e zeroize.PoCEntry) bool {
	return e.Manifest.Generator == zeroize.Generator && p.standings[e.FindingID] == outdated
}

// Current returns the directory's PoCs and results, less those of ours that are about other code.
func (p *Plan) Current() zeroize.PoCSet {
	set := p.set
	set.Entries = slices.DeleteFunc(slices.Clone(set.Entries), p.isOutdated)
	if len(set.Entries) == 0 && len(p.set.Entries) > 0 {
		set.Listed, set.Ran = false, false
	}
	return set
}

// Tidy removes the outdated PoCs from the disk and returns their number. It stamps the results that have no stamp.
func Tidy(r Request, answers model.Answers) (dropped int, err error) {
	p, err := NewPlan(r, answers)
	if err != nil || p.Basis == nil || p.Basis.Compiler == "" || p.foreign {
		return 0, err
	}
	gone := slices.DeleteFunc(slices.Clone(p.set.Entries), func(e zeroize.PoCEntry) bool { return !p.isOutdated(e) })
	// Removing changes the time of the results, which the unstamped ones are weighed by.
	if err := p.stampAll(); err != nil || len(gone) == 0 {
		return 0, err
	}
	if err := p.remove(gone); err != nil {
		return 0, err
	}
	return len(gone), p.Finish()
}

func (p *Plan) stampAll() error {
	stamped := map[string]json.RawMessage{}
	for id, v := range p.stored {
		if v.MadeFrom != nil || v.Fingerprint == "" {
			continue
		}
		v.MadeFrom = &madeFrom{Compiler: p.Basis.Compiler}
		if p.standings[id] != outdated {
			v.MadeFrom.Code, v.Fingerprint = p.code(madeFrom{}), p.jobs[id].fingerprint()
		}
		if p.standings[id] == current {
			v.MadeFrom.Settings = p.settings()
		}
		stamped[id] = encode(v)
	}
	if len(stamped) == 0 {
		return nil
	}
	file, err := rewrite(p.dir(), zeroize.ValidationFile, stamped, "")
	if err != nil {
		return err
	}
	return p.dir().Write(file)
}

// remove takes the manifest last, because only that says whose a result is.
func (p *Plan) remove(gone []zeroize.PoCEntry) error {
	without := map[string]json.RawMessage{}
	var sources []string
	for _, e := range gone {
		without[e.FindingID] = nil
		name := pocName(e.FindingID, e.Manifest.Category)
		for _, ending := range sourceEndings {
			sources = append(sources, name+ending)
		}
	}
	none := len(gone) == len(p.set.Entries) && len(p.set.Skipped) == 0
	// Finish writes the Makefile again, if a PoC is left for it.
	sources = append(sources, "Makefile", "pocs.mk")
	if err := p.removeSources(sources); err != nil {
		return err
	}
	if none {
		return p.dir().Remove(workdir.PoCFiles()...)
	}
	var files []model.File
	for _, name := range slices.DeleteFunc(workdir.PoCFiles(), func(name string) bool { return !p.dir().Has(name) }) {
		file, err := rewrite(p.dir(), name, without, "")
		if err != nil {
			return err
		}
		files = append(files, file)
	}
	return p.dir().Write(files...)
}
