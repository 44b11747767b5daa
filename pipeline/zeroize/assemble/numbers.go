package assemble

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/model/zeroize"
)

// numberOf is -1 for anything but a number like ZA-0001.
func numberOf(id string) int {
	text, prefixed := strings.CutPrefix(id, "ZA-")
	n, err := strconv.ParseUint(text, 10, 30)
	if !prefixed || err != nil {
		return -1
	}
	return int(n)
}

func byNumber(a, b zeroize.Fault) int { return numberOf(a.ID) - numberOf(b.ID) }

// number gives each fault the number that it has had before, or else one that nothing ever had.
// It fills in the audit's Mapping and Ledger.
func number(a *zeroize.Audit, faults []zeroize.Fault) error {
	earlier := map[string]zeroize.Fault{}
	for _, fault := range a.Numbers.Ledger.Faults {
		if _, repeated := earlier[fault.ID]; repeated || numberOf(fault.ID) < 0 {
			cause := fmt.Sprintf("has %q twice, or it is not a number like ZA-0001", fault.ID)
			return &model.Problem{File: filepath.Join(a.Dir, zeroize.LedgerFile), Cause: cause, Remedy: "Mend or restore the file"}
		}
		earlier[fault.ID] = fault
	}
	if a.Numbers.MappingDecides {
		if err := takeMapping(a, faults); err != nil {
			return err
		}
	}
	recognise(faults, earlier)
	a.Ledger = a.Numbers.Ledger
	a.Ledger.Last = highest(a.Numbers)
	for i := range faults {
		if faults[i].ID == "" {
			a.Ledger.Last++
			faults[i].ID = fmt.Sprintf("ZA-%04d", a.Ledger.Last)
		}
	}
	a.Ledger.Faults = enter(faults, earlier)
	a.Mapping = mapping(faults, a.Numbers.Mapping)
	return nil
}

func highest(n zeroize.Numbers) int {
	last := n.Ledger.Last
	for _, id := range n.Mapping {
		last = max(last, numberOf(id))
	}
	for _, fault := range n.Ledger.Faults {
		last = max(last, numberOf(fault.ID))
	}
	return last
}

// takeMapping numbers the faults by the analysers' ids, as id-mapping.json has them.
func takeMapping(a *zeroize.Audit, faults []zeroize.Fault) error {
	problem := func(format string, args ...any) error {
		file := filepath.Join(a.Dir, zeroize.IDMappingFile)
		return &model.Problem{File: file, Cause: fmt.Sprintf(format, args...), Remedy: "Mend the entry, or take it out"}
	}
	holders := map[string]string{}
	for i, fault := range faults {
		id := a.Numbers.Mapping[fault.OriginalID]
		switch {
		case id == "":
			continue
		case numberOf(id) < 0:
			return problem("maps %s to %q, which is not a number like ZA-0001", fault.OriginalID, id)
		case holders[id] != "":
			return problem("gives %s to both %s and %s", id, holders[id], fault.OriginalID)
		}
		holders[id], faults[i].ID = fault.OriginalID, id
	}
	return nil
}

// recognise gives the faults that have no number yet those of earlier faults with the same identity.
func recognise(faults []zeroize.Fault, earlier map[string]zeroize.Fault) {
	free := maps.Clone(earlier)
	seekers := map[string][]*zeroize.Fault{}
	for i, fault := range faults {
		if fault.ID != "" {
			delete(free, fault.ID)
			continue
		}
		seekers[fault.Identity()] = append(seekers[fault.Identity()], &faults[i])
	}
	offers := map[string][]zeroize.Fault{}
	for _, fault := range slices.SortedFunc(maps.Values(free), byNumber) {
		offers[fault.Identity()] = append(offers[fault.Identity()], fault)
	}
	for identity, twins := range seekers {
		pair(twins, offers[identity])
	}
}

// maxPairs bounds the comparisons among the faults of one identity. Past it, only unchanged ones are recognised.
const maxPairs = 1_000_000

// pair matches the faults of one identity with the earlier ones: first those that are unchanged, then the most alike.
func pair(twins []*zeroize.Fault, earlier []zeroize.Fault) {
	taken := map[string]bool{}
	take := func(twin *zeroize.Fault, id string) {
		if twin.ID == "" && id != "" && !taken[id] {
			twin.ID, taken[id] = id, true
		}
	}
	exact := map[string]string{}
	for _, fault := range earlier {
		if !fault.Gone {
			exact[marks(fault)] = fault.ID
		}
	}
	for _, twin := range twins {
		take(twin, exact[marks(*twin)])
	}
	twins = slices.DeleteFunc(twins, func(twin *zeroize.Fault) bool { return twin.ID != "" })
	if len(twins)*len(earlier) > maxPairs {
		return
	}
	type candidate struct {
		twin     *zeroize.Fault
		id       string
		likeness int
	}
	var candidates []candidate
	for _, twin := range twins {
		for _, fault := range earlier {
			// Among several, one that was fixed has come back only if it is in its old place.
			if !fault.Gone || len(earlier) == 1 || nearest(fault) == nearest(*twin) {
				candidates = append(candidates, candidate{twin, fault.ID, likeness(*twin, fault)})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.likeness, a.likeness) })
	for _, c := range candidates {
		take(c.twin, c.id)
	}
}

func marks(f zeroize.Fault) string {
	return fmt.Sprint(f.OriginalID, " ", f.Location.Line, " ", f.Detail, " ", f.Context)
}

// nearest is the part of a fault's context for its own line and the two beside it.
func nearest(f zeroize.Fault) string {
	words := strings.Fields(f.Context)
	return strings.Join(words[:min(len(words), 3)], " ")
}

var digits = regexp.MustCompile(`\d+`)

// likeness weighs the code around two faults, the nearest lines most. What else they share only breaks a tie.
func likeness(now, then zeroize.Fault) int {
	score := 0
	around, before := strings.Fields(now.Context), strings.Fields(then.Context)
	for i, line := range around {
		j := slices.Index(before, line)
		if i < len(before) && before[i] == line {
			j = i
		}
		// A line counts for more than all those farther out, and for less if it has moved.
		if j >= 0 && line != zeroize.NoLine {
			score += 1 << max(0, 20-max(i, j)-distance(i, j))
		}
	}
	// A finding's sentence cites lines, which move.
	if digits.ReplaceAllString(now.Detail, "") == digits.ReplaceAllString(then.Detail, "") {
		score += 8
	}
	if !then.Gone {
		score += 4
	}
	if now.Location.Line == then.Location.Line {
		score += 2
	}
	return score
}

func distance(i, j int) int { return max(i-j, j-i) }

// enter gives each numbered fault its occurrence, and returns them together with the earlier ones that are gone.
func enter(faults []zeroize.Fault, earlier map[string]zeroize.Fault) []zeroize.Fault {
	all := map[string]zeroize.Fault{}
	next := map[string]int{}
	for id, fault := range earlier {
		fault.Gone = true
		all[id] = fault
		next[fault.Identity()] = max(next[fault.Identity()], fault.Occurrence+1)
	}
	order := make([]*zeroize.Fault, len(faults))
	for i := range faults {
		order[i] = &faults[i]
	}
	slices.SortFunc(order, func(a, b *zeroize.Fault) int { return byNumber(*a, *b) })
	for _, fault := range order {
		identity := fault.Identity()
		if before, known := earlier[fault.ID]; known && before.Identity() == identity {
			fault.Occurrence = before.Occurrence
		} else {
			fault.Occurrence = next[identity]
			next[identity]++
		}
		all[fault.ID] = *fault
	}
	return append([]zeroize.Fault{}, slices.SortedFunc(maps.Values(all), byNumber)...)
}

// mapping is id-mapping.json. It keeps the entries for findings that are gone, so that the plugin does not reuse their numbers.
func mapping(faults []zeroize.Fault, earlier map[string]string) map[string]string {
	held := map[string]bool{}
	all := map[string]string{}
	for _, fault := range faults {
		all[fault.OriginalID], held[fault.ID] = fault.ID, true
	}
	for original, id := range earlier {
		if all[original] == "" && !held[id] {
			all[original] = id
		}
	}
	return all
}

// Seed returns the ledger with the numbers of a findings.json, where it has none of its own.
func Seed(n zeroize.Numbers, findings []zeroize.Finding) zeroize.Ledger {
	ledger := n.Ledger
	if len(ledger.Faults) == 0 {
		ledger.Faults = slices.SortedFunc(slices.Values(faultsOf(findings)), byNumber)
		separateTwins(ledger.Faults)
	}
	n.Ledger = ledger
	ledger.Last = highest(n)
	return ledger
}

// separateTwins counts the occurrences where the findings' producer has not.
func separateTwins(faults []zeroize.Fault) {
	next := map[string]int{}
	for i, fault := range faults {
		faults[i].Occurrence = max(fault.Occurrence, next[fault.Identity()])
		next[fault.Identity()] = faults[i].Occurrence + 1
	}
}

// AllNumbered reports whether each finding has a number of its own.
func AllNumbered(findings []zeroize.Finding) bool {
	numbers := map[int]bool{}
	for _, f := range findings {
		numbers[numberOf(f.ID)] = true
	}
	return !numbers[-1] && len(numbers) == len(findings)
}

func faultsOf(findings []zeroize.Finding) []zeroize.Fault {
	var faults []zeroize.Fault
	for _, f := range findings {
		if numberOf(f.ID) >= 0 {
			faults = append(faults, f.Fault())
		}
	}
	return faults
}
