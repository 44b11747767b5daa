package rust

import (
	"encoding/json"
	"fmt"
	"path"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/zeroize/analyze"
	"auditdesk/pipeline/zeroize/analyze/rust/rules"
	"auditdesk/pipeline/zeroize/workdir"
)

var stageFiles = map[rules.Stage]string{
	rules.MIR: zeroize.MIRFindingsName, rules.IR: zeroize.IRFindingsName, rules.Assembly: zeroize.ASMFindingsName,
}

// firstObject is where the plugin starts to number the objects of Rust.
const firstObject = 5001

// numbering gives out ids, and keeps one of each finding that several crates, or several uses of a macro, share.
type numbering struct {
	objects   []zeroize.Object
	objectIDs map[zeroize.Object]string
	// taken counts the objects of C.
	taken    int
	findings map[rules.Stage][]zeroize.Raw
	seen     map[string]bool
}

func (n *numbering) objectID(o zeroize.Object) string {
	identity := zeroize.Object{Name: o.Name, Function: o.Function, File: o.File, Line: o.Line}
	if n.objectIDs[identity] == "" {
		o.ID = fmt.Sprintf("SO-%04d", max(firstObject, n.taken+1)+len(n.objects))
		n.objects, n.objectIDs[identity] = append(n.objects, o), o.ID
	}
	return n.objectIDs[identity]
}

func (n *numbering) add(f *rules.Finding) {
	key := fmt.Sprint(f.Category, f.File, f.Line, f.Function, f.Symbol, f.Detail)
	if n.seen[key] {
		return
	}
	n.seen[key] = true
	raw := f.Raw
	raw.ID = fmt.Sprintf("F-RUST-%s-%04d", f.Stage, len(n.findings[f.Stage])+1)
	raw.RelatedObjects = []string{n.objectID(f.Subject)}
	n.findings[f.Stage] = append(n.findings[f.Stage], raw)
}

// write keeps the analysis in the cache, and leaves its findings where assembly reads them.
func write(request analyze.Request, analysis cache) error {
	var source, objects []json.RawMessage
	var files []model.File
	if request.Config.Zeroize.CompileDB == "" {
		files = append(files, analyze.JSONFile(zeroize.TUMapFile, map[string]string{}),
			analyze.JSONFile(zeroize.BuildsFile, []zeroize.Build{}))
	} else {
		var err error
		if source, err = readList(request.Workdir, zeroize.SourceFindingsFile); err != nil {
			return err
		}
		if objects, err = readList(request.Workdir, zeroize.ObjectsFile); err != nil {
			return err
		}
	}
	n := &numbering{
		objectIDs: map[zeroize.Object]string{}, taken: len(objects), findings: map[rules.Stage][]zeroize.Raw{}, seen: map[string]bool{},
	}
	for _, o := range analysis.Result.Objects {
		n.objectID(o)
	}
	for _, f := range analysis.Result.Findings {
		n.add(f)
	}
	for stage, name := range stageFiles {
		files = append(files, analyze.JSONFile(path.Join(zeroize.RustCompilerDir, name), append([]zeroize.Raw{}, n.findings[stage]...)))
	}
	return workdir.Dir(request.Workdir).Write(append(files,
		analyze.JSONFile(cacheFile, analysis),
		analyze.JSONFile(zeroize.CratesFile, append([]zeroize.CrateCoverage{}, analysis.Result.Packages...)),
		analyze.JSONFile(zeroize.ObjectsFile, extended(objects, n.objects)),
		analyze.JSONFile(zeroize.SourceFindingsFile, extended(source, n.findings[rules.Source])))...)
}

func readList(dir, name string) (list []json.RawMessage, err error) {
	data, err := input.ReadIn(dir, name)
	if err != nil {
		return nil, err
	}
	err = input.JSON(name, data, &list)
	return list, err
}

func extended[T any](list []json.RawMessage, more []T) []json.RawMessage {
	list = append([]json.RawMessage{}, list...)
	for _, value := range more {
		data, _ := model.JSON(value) // These are plain structs of strings and numbers.
		list = append(list, data)
	}
	return list
}
