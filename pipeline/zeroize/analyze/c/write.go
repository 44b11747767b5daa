package c

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/store"
	"auditdesk/pipeline/zeroize/analyze"
	"auditdesk/pipeline/zeroize/analyze/c/rules"
)

var stageFiles = map[rules.Stage]string{
	rules.IR:       zeroize.IRFindingsName,
	rules.Assembly: zeroize.ASMFindingsName,
	rules.CFG:      zeroize.CFGFindingsName,
	rules.Semantic: zeroize.SemanticIRName,
}

// merger numbers objects and findings over all units, and keeps one of each that several units share through a header.
type merger struct {
	tree      *tree
	objects   []zeroize.Object
	objectIDs map[zeroize.Object]string
	seen      map[string]bool
	source    []zeroize.Raw
	count     int
}

// unitFiles is what goes into one unit's folder.
type unitFiles struct {
	findings   map[rules.Stage][]zeroize.Raw
	superseded []zeroize.Supersession
}

func (l *merger) objectID(o zeroize.Object) string {
	o.File = l.tree.relative(o.File)
	identity := zeroize.Object{Name: o.Name, Function: o.Function, File: o.File, Line: o.Line}
	if l.objectIDs[identity] == "" {
		o.ID = fmt.Sprintf("SO-%04d", len(l.objects)+1)
		l.objects, l.objectIDs[identity] = append(l.objects, o), o.ID
	}
	return l.objectIDs[identity]
}

func (l *merger) add(u *unit) unitFiles {
	report := u.second.Report
	ids := make([]string, len(report.Objects))
	for i, o := range report.Objects {
		ids[i] = l.objectID(o)
	}
	out := unitFiles{findings: map[rules.Stage][]zeroize.Raw{}}
	number := func(f *rules.Finding) string {
		raw := f.Raw
		raw.File = l.tree.relative(raw.File)
		raw.Chain = l.chain(u, f)
		raw.Language, raw.TUHash = u.Language, u.Hash
		raw.RelatedObjects, raw.EvidenceFiles = []string{ids[f.Subject]}, []string{u.path(zeroize.IRName)}
		if f.Stage == rules.Source {
			raw.ID = fmt.Sprintf("F-SRC-%04d", len(l.source)+1)
			l.source = append(l.source, raw)
		} else {
			raw.ID = fmt.Sprintf("F-%s-%s-%04d", f.Stage, u.Hash, len(out.findings[f.Stage])+1)
			out.findings[f.Stage] = append(out.findings[f.Stage], raw)
		}
		return raw.ID
	}
	for _, f := range report.Findings {
		if !l.isNew(f) {
			continue
		}
		l.count++
		if f.Replaces == nil {
			number(f)
			continue
		}
		plain := number(f.Replaces)
		f.RelatedFindings = []string{plain}
		reason := fmt.Sprintf("%s is the same fault, with the compiler's evidence", f.Category)
		out.superseded = append(out.superseded, zeroize.Supersession{SupersededID: plain, SupersededBy: number(f), Reason: reason})
	}
	return out
}

func (l *merger) chain(u *unit, f *rules.Finding) []zeroize.ChainStep {
	chain := slices.Clone(f.FullChain(u.secrets))
	for i := range chain {
		chain[i].File = l.tree.relative(chain[i].File)
	}
	return chain
}

// isNew reports whether a finding has not been met before. All the objects that one destructor fails are one finding.
func (l *merger) isNew(f *rules.Finding) bool {
	place := fmt.Sprintf("%s %s:%d ", f.Category, l.tree.relative(f.File), f.Line)
	key := place + f.Symbol
	if l.seen[key] || f.InDestructor && l.seen[place] || f.Local == "this" && l.seen[place+"~"] {
		return false
	}
	l.seen[key], l.seen[place] = true, true
	l.seen[place+"~"] = l.seen[place+"~"] || f.InDestructor
	return true
}

// files returns a unit's files, and the names of those that an earlier run may have left and this one does not need.
func (r *run) files(u *unit, out unitFiles) (files []model.File, stale []string) {
	failures := u.second.Report.Failures
	if u.failure != "" {
		failures = map[rules.Stage]string{rules.IR: u.failure}
	}
	for _, stage := range slices.Sorted(maps.Keys(stageFiles)) {
		name, findings := u.path(stageFiles[stage]), append([]zeroize.Raw{}, out.findings[stage]...)
		message, failed := failures[stage]
		switch {
		case failed:
			failure := zeroize.Failed(r.tree.shorten(message))
			failure.Findings = findings
			files = append(files, analyze.JSONFile(name, failure))
		case len(findings) > 0 || stage == rules.IR:
			files = append(files, analyze.JSONFile(name, findings))
		default:
			stale = append(stale, name)
		}
	}
	if len(out.superseded) > 0 {
		files = append(files, analyze.JSONFile(u.path(zeroize.SupersededName), out.superseded))
	} else {
		stale = append(stale, u.path(zeroize.SupersededName))
	}
	if len(u.second.Report.Findings) == 0 {
		stale = append(stale, u.path(zeroize.IRName))
	}
	return files, stale
}

func (r *run) write() (Result, error) {
	l := &merger{
		tree: r.tree, objects: []zeroize.Object{}, objectIDs: map[zeroize.Object]string{}, seen: map[string]bool{}, source: []zeroize.Raw{},
	}
	var result Result
	var files []model.File
	var stale []string
	hashes := map[string]string{}
	for _, u := range r.audited() {
		own, unneeded := r.files(u, l.add(u))
		files, stale = append(files, own...), append(stale, unneeded...)
		name := u.name
		for n := 2; hashes[name] != ""; n++ {
			name = fmt.Sprintf("%s#%d", u.name, n)
		}
		hashes[name] = u.Hash
		result.count(u)
	}
	result.Findings = l.count
	// What cannot be removed is either absent or in a folder that the writing below fails on too.
	for _, name := range stale {
		_ = r.work.Remove(name)
	}
	files = append(files, analyze.JSONFile(zeroize.BuildsFile, r.builds()),
		analyze.JSONFile(zeroize.TUMapFile, hashes), analyze.JSONFile(zeroize.ObjectsFile, l.objects),
		analyze.JSONFile(zeroize.SourceFindingsFile, l.source))
	// Replacing a file waits for the disk, and after a small edit most are as they were.
	files = slices.DeleteFunc(files, func(file model.File) bool {
		old, err := input.ReadFS(r.work.FS(), file.Path, file.Path)
		return err == nil && bytes.Equal(old, file.Data)
	})
	return result, store.Replace(r.Workdir, files...)
}

func (result *Result) count(u *unit) {
	if u.failure != "" {
		result.Failed = append(result.Failed, u.name+": "+u.failure)
		return
	}
	result.Analysed++
	if !u.worked {
		result.Cached++
	}
}
