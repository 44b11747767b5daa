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
