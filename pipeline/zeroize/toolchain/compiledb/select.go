package compiledb

import (
	"fmt"
	"slices"

	"auditdesk/configs"
	"auditdesk/model/zeroize"
)

// Selection parts a database's units by what the settings say of them.
type Selection struct {
	// Chosen are to be analysed, Excluded match the setting exclude, and Others are left out for another reason.
	Chosen, Excluded, Others []zeroize.Unit
	// Coverage is the same, as preflight.json records it.
	zeroize.Coverage
	// DB is the database that they come from.
	DB *DB
}

// Select applies exclude, then languages, then max_tus.
func (db *DB) Select(z configs.Zeroize) Selection {
	s := Selection{DB: db, Coverage: zeroize.Coverage{TUTotal: db.Entries, TUList: []zeroize.UnitRef{}}}
	for _, gap := range db.Unusable {
		s.leaveOut(gap, z.Exclude)
	}
	for _, unit := range db.Units {
		name := db.name(unit)
		switch {
		case z.Exclude.Match(name):
			s.Excluded = append(s.Excluded, unit)
			s.TUExcluded = append(s.TUExcluded, name)
		case !slices.Contains(z.Languages, unit.Language):
			s.Others = append(s.Others, unit)
			s.leaveOut(zeroize.Gap{Path: name, Reason: fmt.Sprintf("%s is not among the languages asked for", unit.Language)}, nil)
		case z.MaxTUs > 0 && len(s.Chosen) == z.MaxTUs:
			s.Others = append(s.Others, unit)
			s.leaveOut(zeroize.Gap{Path: name, Reason: fmt.Sprintf("max_tus is %d", z.MaxTUs)}, nil)
		default:
			s.Chosen = append(s.Chosen, unit)
			s.TUList = append(s.TUList, zeroize.UnitRef{File: unit.File, Hash: unit.Hash})
		}
	}
	s.TUCount = len(s.Chosen)
	return s
}

func (s *Selection) leaveOut(gap zeroize.Gap, exclude zeroize.Globs) {
	if exclude.Match(gap.Path) {
		s.TUExcluded = append(s.TUExcluded, gap.Path)
		return
	}
	s.LeftOut = append(s.LeftOut, gap)
	s.TUSkipped = append(s.TUSkipped, gap.String())
}

// All returns every unit, in the order of analysis.
func (s *Selection) All() []zeroize.Unit { return slices.Concat(s.Chosen, s.Excluded, s.Others) }
