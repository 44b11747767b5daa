package harness

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model/zeroize"
)

const (
	maxWindows = 64
	// likelyKey is how many bytes are taken for the secret in a block of unknown size.
	likelyKey = 32
	// minFlippedBits is how many of a window's 64 bits have to change with the seed. Of random ones, about 32 do.
	minFlippedBits = 12
)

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
	Windows  []window
}

// window is a window of the object.
type window struct {
	Offset             int64
	Value, OtherCopies uint64
	// left is set if the twin still held the value when the function returned.
	left bool
	// published is set if an argument that is named as public holds it too.
	published bool
}

// observation is what the twin saw in one run.
type observation struct {
	// failure says why the function did not return.
	failure string
	outputs uint64
	// block is -1 for an object on the stack. It is given if the PoC made it.
	block        int64
	given, freed bool
	windows      []window
	// trace is set under the first seed of a traced twin.
	trace
}

// runPair is one try under each of two seeds.
type runPair [2]observation

// tries lists the sets of arguments to try: first with the contexts that the project builds, then with invented ones.
func tries(slots []slot, limit int) (all []try) {
	withConstruction := func(value int64, limit int) {
		fixed := slices.Clone(slots)
		for i, s := range fixed {
			if s.group == construction {
				fixed[i].values = []int64{value}
			}
		}
		for _, values := range slotValues(fixed, limit) {
			all = append(all, try{values: values})
		}
	}
	if slices.ContainsFunc(slots, func(s slot) bool { return s.group == construction }) {
		withConstruction(1, (limit+1)/2)
	}
	withConstruction(0, limit)
	return all
}

// slotValues lists sets of values for the slots: the likeliest first, then one change at a time, then mixtures.
func slotValues(slots []slot, limit int) [][]int64 {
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
	// The first tries give all parameters their i-th value and all members their j-th, with i + j up to this.
	const usual = 7
	for sum := range usual + 1 {
		for m := range sum + 1 {
			add(func(_ int, s slot) int {
				return [...]int{parameter: sum - m, member: m, switches: 0, construction: 0}[s.group]
			})
		}
	}
	for _, g := range []group{switches, parameter, member} {
		for changed, s := range slots {
			for choice := 1; s.group == g && choice < len(s.values) && len(all) < limit*3/4; choice++ {
				add(only(changed, choice))
			}
		}
	}
	seeded := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // The same PoC has to come out each time.
	for range 4 * limit {
		add(func(_ int, s slot) int { return seeded.IntN(len(s.values)) * min(seeded.IntN(3), 1) })
	}
	return all
}

// only picks a value for one slot, and the first for all others.
func only(changed, choice int) func(int, slot) int {
	return func(i int, _ slot) int {
		if i == changed {
			return choice
		}
		return 0
	}
}

// parseObservations reads the twin's lines: for each try one for each of two seeds, or fewer after a failure.
// It leaves out a try that was cut short.
func parseObservations(output string) []runPair {
	var pairs []runPair
	var first *observation
	var traced trace
	for line := range strings.Lines(output) {
		if traced.read(line) {
			continue
		}
		s, ok := parseObservation(line)
		s.trace = traced
		switch {
		case !ok:
		case s.failure != "":
			pairs = append(pairs, runPair{s, s})
			first = nil
		case first == nil:
			first = &s
		default:
			pairs = append(pairs, runPair{*first, s})
			first = nil
		}
	}
	return pairs
}

// parseObservation reads one of these. The first has a hash of the outputs, the block's number, whether the PoC gave it
// and whether it was freed, and then offset:value:left:published for each window.
//
//	returned 9713 -1 0 0 0:8410982213:1:0 8:5529016473:0:0
//	failed it crashed: Segmentation fault
func parseObservation(line string) (s observation, ok bool) {
	line, whole := strings.CutSuffix(line, "\n")
	// A child that dies as it prints leaves half a line ahead of its parent's.
	if _, failure, failed := strings.Cut(line, "failed "); failed {
		return observation{failure: failure}, whole && failure != ""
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
	s = observation{outputs: number(words[1]), block: -1, given: words[3] == "1", freed: words[4] == "1"}
	if words[2] != "-1" {
		s.block = int64(number(words[2]))
	}
	for _, word := range words[5:] {
		offset, rest, _ := strings.Cut(word, ":")
		value, rest, _ := strings.Cut(rest, ":")
		left, published, _ := strings.Cut(rest, ":")
		w := window{Offset: int64(number(offset)), Value: number(value), left: left == "1", published: published == "1"}
		s.windows = append(s.windows, w)
	}
	return s, whole
}

// secretWindows keeps the windows that change with the seed and are in no public output.
func secretWindows(pair runPair) []window {
	return keep(changingWindows(pair), func(w window) bool { return !w.published })
}

// changingWindows keeps those that change with the seed, and so are no constant, address, count or public input.
func changingWindows(pair runPair) []window {
	others := map[int64]uint64{}
	for _, p := range pair[1].windows {
		others[p.Offset] = p.Value
	}
	return keep(pair[0].windows, func(p window) bool {
		other, ok := others[p.Offset]
		return ok && bits.OnesCount64(other^p.Value) >= minFlippedBits
	})
}

func keep(windows []window, wanted func(window) bool) []window {
	return slices.DeleteFunc(slices.Clone(windows), func(p window) bool { return !wanted(p) })
}

// OnEveryPath reports whether a category's fault shows whichever path the function takes.
func OnEveryPath(c zeroize.Category) bool {
	return slices.Contains([]zeroize.Category{
		zeroize.MissingSourceZeroize, zeroize.SecretCopy, zeroize.PartialWipe, zeroize.InsecureHeapAlloc,
	}, c)
}

// FromOptimiser reports whether a category's fault comes from the optimiser, so that the twin cannot show it.
func FromOptimiser(c zeroize.Category) bool {
	return slices.Contains([]zeroize.Category{
		zeroize.OptimizedAwayZeroize, zeroize.LoopUnrolledIncomplete, zeroize.StackRetention, zeroize.RegisterSpill,
	}, c)
}

// choose returns the windows to look for, or none if the object was not filled. It also reports whether the try
// reached the fault, by taking a path on which that can show.
func choose(t Target, size, secretBytes int64, pair runPair) (windows []window, reached bool) {
	enough := 2
	if size > 0 && size < 2*windowSize {
		enough = 1
	}
	windows = secretWindows(pair)
	wiped := keep(windows, func(p window) bool { return !p.left })
	// All of a block that the PoC made is random, but only what the code tries to wipe is known to be secret.
	partial := t.Category == zeroize.PartialWipe || t.Category == zeroize.LoopUnrolledIncomplete
	given := pair[0].given
	onlyWiped := t.Category == zeroize.OptimizedAwayZeroize || given && (!partial || size == 0)
	switch {
	case len(wiped) >= enough && onlyWiped:
		windows = wiped
	case given && size == 0:
		windows = keep(windows, func(p window) bool { return p.Offset+windowSize <= secretBytes })
	}
	left := keep(windows, func(p window) bool { return p.left })
	switch {
	case len(windows) < enough:
		return nil, false
	case t.Category == zeroize.OptimizedAwayZeroize:
		reached = len(wiped) >= enough
	case FromOptimiser(t.Category):
		reached = true
	case len(left) >= enough:
		windows, reached = left, true
	}
	return sample(windows), reached
}

// sample spreads at most maxWindows evenly over the object.
func sample(windows []window) []window {
	n := min(len(windows), maxWindows)
	out := make([]window, n)
	for i := range out {
		out[i] = windows[i*len(windows)/n]
	}
	return out
}
