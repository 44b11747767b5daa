package findings

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"auditdesk/model/wording"
	"auditdesk/pipeline/assess/collect/files"
	"auditdesk/pipeline/assess/collect/lexer"
	"auditdesk/pipeline/assess/collect/stats"
)

// maxPairsRead bounds the pairs whose files are read for references.
const maxPairsRead = 500

func (d *deriver) hiddenCoupling() evidence {
	found := evidence{}
	for _, pair := range stats.First(d.Pairs, maxPairsRead) {
		if stats.Score(d.Ranking.Row(pair.B)) > stats.Score(d.Ranking.Row(pair.A)) {
			pair.A, pair.B = pair.B, pair.A
		}
		if path.Dir(pair.A) == path.Dir(pair.B) || found[pair.A] != "" {
			continue
		}
		a, b := d.mentions(pair.A), d.mentions(pair.B)
		if a.refersTo(b) || b.refersTo(a) {
			continue
		}
		pair.Hidden = true
		d.hidden[pair.A] = pair
		found[pair.A] = fmt.Sprintf("changed together with %s in %s, and neither file refers to the other",
			wording.Code(pair.B), wording.Count(pair.Count, "commit"))
	}
	return found
}

// mentions is a file with the words of its text, folded so that user_store and UserStore are one.
type mentions struct {
	*files.Source
	text  string
	words map[string]bool
}

var wordJoints = strings.NewReplacer("_", "", "-", "")

func fold(word string) string { return strings.ToLower(wordJoints.Replace(word)) }

func (d *deriver) mentions(name string) mentions {
	m := mentions{Source: d.Files.Source(name), text: d.Tree.Text(name), words: map[string]bool{}}
	for word := range lexer.Words(m.text) {
		m.words[fold(word)] = true
	}
	return m
}

// folderModules are the files that are imported by the name of their folder.
var folderModules = strings.Fields("index __init__ mod")

// refersTo reports whether a reader of this file is led to the other: by its module's name, or by a function that only it defines.
// It errs towards yes, since an import can be spelled in many ways and a wrong "hidden" wastes a person's time.
func (m mentions) refersTo(other mentions) bool {
	stem, folder := files.Stem(other.Path), path.Dir(other.Path)
	// Go imports a folder, and so does JavaScript where an index file gathers its exports.
	if imported := "/" + path.Base(folder); strings.Contains(m.text, imported+`"`) || strings.Contains(m.text, imported+"'") {
		return true
	}
	if slices.Contains(folderModules, stem) {
		stem = path.Base(folder)
	}
	if m.words[fold(stem)] || strings.Contains(stem, "-") && strings.Contains(m.text, stem) {
		return true
	}
	own := map[string]bool{}
	for _, f := range m.Functions {
		own[fold(f.BareName())] = true
	}
	const distinctive = 8
	for _, f := range other.Functions {
		if name := fold(f.BareName()); len(name) >= distinctive && m.words[name] && !own[name] {
			return true
		}
	}
	return false
}
