package assess

import (
	"cmp"
	"slices"
)

// A doc falls behind at more than StaleRatio code commits for each of its own, and at StaleDays of age.
const (
	StaleRatio = 2
	StaleDays  = 180
)

// LyingMap is a doc that fell behind its code. It is Firm unless it covers most of the repository.
type LyingMap struct {
	StaleDoc
	Firm bool
	// OnlyFlagged marks a doc that another collector flags, although its figures do not meet the rule.
	OnlyFlagged bool
}

// LyingMaps lists the docs that fell behind their code: firm ones first, then by ratio.
func (c *Context) LyingMaps() []LyingMap {
	if !c.DocStaleness.Available {
		return nil
	}
	var firm, doubtful []LyingMap
	byRatio := func(a, b StaleDoc) int { return cmp.Compare(b.Ratio, a.Ratio) }
	for _, doc := range slices.SortedStableFunc(slices.Values(c.DocStaleness.Docs), byRatio) {
		switch {
		case !c.fellBehind(doc):
		case doc.SubjectFiles <= c.DocStaleness.Association.CodeFiles/2:
			firm = append(firm, LyingMap{StaleDoc: doc, Firm: true})
		default:
			doubtful = append(doubtful, LyingMap{StaleDoc: doc})
		}
	}
	return append(firm, doubtful...)
}

func (c *Context) fellBehind(doc StaleDoc) bool {
	if newer := doc.Provenance.SourceNewer; newer != nil {
		return *newer
	}
	trusted := !c.ChurnDegenerate && doc.Confidence != LowConfidence && doc.Method != RepoBaseline
	old := doc.Days != nil && *doc.Days >= StaleDays
	return trusted && old && doc.Ratio > StaleRatio
}

// FirmLyingMaps lists the paths of the firm lying maps.
func (c *Context) FirmLyingMaps() []string {
	var paths []string
	for _, m := range c.LyingMaps() {
		if m.Firm {
			paths = append(paths, m.Path)
		}
	}
	return paths
}

// DoubtedDocs lists every doc that the report doubts, so that all its parts agree: the lying maps, then the
// docs that only another collector flags. One that the person has left out of the table is not among them.
func (r *Report) DoubtedDocs() []LyingMap {
	docs := r.Context.LyingMaps()
	listed := map[string]bool{}
	for _, doc := range docs {
		listed[doc.Path] = true
	}
	for _, path := range r.Context.Finding(LyingMapFinding).Paths {
		if !listed[path] {
			listed[path] = true
			docs = append(docs, LyingMap{StaleDoc: StaleDoc{Path: path}, OnlyFlagged: true})
		}
	}
	return slices.DeleteFunc(docs, func(doc LyingMap) bool { return r.LeftOut(doc.Path) })
}

// Lies reports whether a doc is a firm lying map that the person has let stand.
func (r *Report) Lies(path string) bool {
	return slices.Contains(r.Context.FirmLyingMaps(), path) && !r.LeftOut(path)
}

// Trust is how far the docs can be believed.
type Trust int

// The verdicts on the docs.
const (
	DocsCurrent Trust = iota
	DocsOfUnknownAge
	DocsDoubted
	DocsBehind
)

// DocTrust gives the verdict on the docs, and the paths that it rests on.
func (r *Report) DocTrust() (Trust, []string) {
	var firm, doubted []string
	for _, doc := range r.DoubtedDocs() {
		if doc.Firm {
			firm = append(firm, doc.Path)
		} else {
			doubted = append(doubted, doc.Path)
		}
	}
	c := r.Context
	switch {
	case len(firm) > 0:
		return DocsBehind, firm
	case len(doubted) > 0:
		return DocsDoubted, doubted
	case !c.DocStaleness.Available || c.ChurnDegenerate || c.Commit.Shallow:
		return DocsOfUnknownAge, nil
	}
	return DocsCurrent, nil
}
