package harness

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model/zeroize"
)

const maxWindows = 64

// Place is where a PoC looks. The values are those of poc_place.
type Place int

// The places. Spilled is anywhere in the function's own frame, in pieces.
const (
	Stack Place = iota
	Heap
	Spilled
)

// Name returns the constant of the runtime.
func (p Place) Name() string { return [...]string{"POC_STACK", "POC_HEAP", "POC_SPILLED"}[p] }

// record is poc_record.
type record struct {
	Place    Place
	Outputs  uint64
	OwnBlock int64
	Windows  []piece
}

// piece is a window of the object.
type piece struct {
	Offset             int64
	Value, OtherCopies uint64
	// left is set if the twin still held the value when the function returned.
	left bool
}

// sight is what the twin saw in one run.
type sight struct {
	// failure says why the function did not return.
	failure string
	outputs uint64
	// block is -1 for an object on the stack. It is given if the PoC made it.
	block        int64
	given, freed bool
	pieces       []piece
}

// tries lists sets of values for the slots: the likeliest first, then one change at a time, then mixtures.
func tries(slots []slot, limit int) [][]int64 {
	var all [][]int64
	add := func(pick func(i int, s slot) int) {
		values := make([]int64, len(slots))
		for i, s := range slots {
			values[i] = s.values[pick(i, s)%len(s.values)]
		}
		if len(all) < limit && !slices.ContainsFunc(all, func(other []int64) bool { return slices.Equal(other, values) }) {
			all = append(all, values)
		}
	}
	const usual = 7
	for sum := range usual + 1 {
		for m := range sum + 1 {
			add(func(_ int, s slot) int { return [...]int{parameter: sum - m, member: m, switches: 0}[s.group] })
		}
	}
	for _, g := range []group{switches, parameter, member} {
		for changed, s := range slots {
			for choice := 1; s.group == g && choice < len(s.values) && len(all) < limit*3/4; choice++ {
				add(func(i int, _ slot) int { return map[bool]int{true: choice}[i == changed] })
			}
		}
	}
	seeded := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // The same PoC has to come out each time.
	for range 4 * limit {
		add(func(_ int, s slot) int { return seeded.IntN(len(s.values)) * min(seeded.IntN(3), 1) })
	}
	return all
}

// parseSights reads the twin's lines: for each try one for each of two seeds, or fewer after a failure.
// It leaves out a try that was cut short.
func parseSights(output string) [][2]sight {
	var pairs [][2]sight
	var first *sight
	for line := range strings.Lines(output) {
		s, ok := parseSight(line)
		switch {
		case !ok:
		case s.failure != "":
			pairs, first = append(pairs, [2]sight{s, s}), nil
		case first == nil:
			first = &s
		default:
			pairs, first = append(pairs, [2]sight{*first, s}), nil
		}
	}
	return pairs
}

func parseSight(line string) (s sight, ok bool) {
	line, whole := strings.CutSuffix(line, "\n")
	// A child that dies as it prints leaves half a line ahead of its parent's.
	if _, failure, failed := strings.Cut(line, "failed "); failed {
		return sight{failure: failure}, whole && failure != ""
	}
	words := strings.Fields(line)
	if !whole || len(words) < 5 || words[0] != "returned" {
		return s, false
	}
	number := func(word string) uint64 {
		n, err := strconv.ParseUint(word, 10, 64)
		whole = whole && err == nil
		return n
	}
	s = sight{outputs: number(words[1]), block: -1, given: words[3] == "1", freed: words[4] == "1"}
	if words[2] != "-1" {
		s.block = int64(number(words[2]))
	}
	for _, word := range words[5:] {
		offset, rest, _ := strings.Cut(word, ":")
		value, left, _ := strings.Cut(rest, ":")
		s.pieces = append(s.pieces, piece{Offset: int64(number(offset)), Value: number(value), left: left == "1"})
	}
	return s, whole
}

// secretPieces keeps the windows that change with the seed, and so are no constant, address or count.
func secretPieces(pair [2]sight) []piece {
	others := map[int64]uint64{}
	for _, p := range pair[1].pieces {
		others[p.Offset] = p.Value
	}
	return keep(pair[0].pieces, func(p piece) bool {
		other, ok := others[p.Offset]
		return ok && bits.OnesCount64(other^p.Value) >= 12
	})
}

func keep(pieces []piece, wanted func(piece) bool) []piece {
	return slices.DeleteFunc(slices.Clone(pieces), func(p piece) bool { return !wanted(p) })
}

// OnEveryPath reports whether a category's fault shows whichever path the function takes.
func OnEveryPath(c zeroize.Category) bool {
	return slices.Contains([]zeroize.Category{zeroize.MissingSourceZeroize, zeroize.SecretCopy, zeroize.PartialWipe, zeroize.InsecureHeapAlloc}, c)
}

// FromOptimiser reports whether a category's fault comes from the optimiser, so that the twin cannot show it.
func FromOptimiser(c zeroize.Category) bool {
	return slices.Contains([]zeroize.Category{zeroize.OptimizedAwayZeroize, zeroize.LoopUnrolledIncomplete, zeroize.StackRetention, zeroize.RegisterSpill}, c)
}

// choose returns the windows to look for, or none if the object was not filled. They are apt if the try took a
// way on which the finding's fault can show.
func choose(t Target, size int64, pair [2]sight) (pieces []piece, apt bool) {
	const likelyKey = 32
	enough := 2
	if size > 0 && size < 2*window {
		enough = 1
	}
	pieces = secretPieces(pair)
	wiped := keep(pieces, func(p piece) bool { return !p.left })
	// All of a block that the PoC made is random, but only what the code tries to wipe is known to be secret.
	partial := t.Category == zeroize.PartialWipe || t.Category == zeroize.LoopUnrolledIncomplete
	switch given := pair[0].given; {
	case len(wiped) >= enough && (t.Category == zeroize.OptimizedAwayZeroize || given && (!partial || size == 0)):
		pieces = wiped
	case given && size == 0:
		pieces = keep(pieces, func(p piece) bool { return p.Offset < likelyKey })
	}
	left := keep(pieces, func(p piece) bool { return p.left })
	switch {
	case len(pieces) < enough:
		return nil, false
	case t.Category == zeroize.OptimizedAwayZeroize:
		apt = len(wiped) >= enough
	case FromOptimiser(t.Category):
		apt = true
	case len(left) >= enough:
		pieces, apt = left, true
	}
	return sample(pieces), apt
}

func sample(pieces []piece) []piece {
	n := min(len(pieces), maxWindows)
	out := make([]piece, n)
	for i := range out {
		out[i] = pieces[i*len(pieces)/n]
	}
	return out
}
