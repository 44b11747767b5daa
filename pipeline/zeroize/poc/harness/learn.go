package harness

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"auditdesk/pipeline/zeroize/toolchain/clang"
)

const (
	// learningStarts is how many of the ordinary tries the learning sets out from.
	learningStarts = 6
	// maxSuggestions bounds those taken from one try, and learningFactor all tries, as a multiple of Options.Tries.
	maxSuggestions = 48
	learningFactor = 12
	maxPatches     = 200
)

// patch is struct patch in poc_trace.h.
type patch struct{ input, offset, size, value, computed int64 }

// forSlot is the input of a patch that gives a slot another value.
const forSlot = -1

// try is one set of arguments: a value for each slot, and bytes to write over the random ones.
type try struct {
	values  []int64
	patches []patch
}

// String spells the try as the probe reads it.
func (t try) String() string {
	var words []int64
	for _, p := range t.patches {
		words = append(words, p.input, p.offset, p.size, p.value, p.computed)
	}
	return list(t.values) + list(words)
}

// with applies a suggestion. A length beyond the buffers would only crash the code, so it is refused.
func (t try) with(suggestion []patch, slots []slot) (try, bool) {
	next := try{slices.Clone(t.values), slices.Clone(t.patches)}
	for _, p := range suggestion {
		if p.input != forSlot {
			covered := func(old patch) bool {
				return old.input == p.input && old.offset >= p.offset && old.offset+old.size <= p.offset+p.size
			}
			next.patches = append(slices.DeleteFunc(next.patches, covered), p)
			continue
		}
		if p.offset < 0 || p.offset >= int64(len(slots)) {
			return next, false
		}
		s := slots[p.offset]
		if s.group == switches || s.group == construction || s.isLength && (p.value < 0 || p.value > bufferSize) {
			return next, false
		}
		next.values[p.offset] = p.value
	}
	return next, len(next.patches) <= maxPatches
}

// statements writes the patches as C, those that adjoin as one.
func (t try) statements() (lines []string) {
	for rest := t.patches; len(rest) > 0; {
		first := rest[0]
		var bytes []byte
		for len(rest) > 0 && rest[0].input == first.input && rest[0].offset == first.offset+int64(len(bytes)) {
			word := binary.LittleEndian.AppendUint64(nil, uint64(rest[0].value))
			bytes, rest = append(bytes, word[:rest[0].size]...), rest[1:]
		}
		lines = append(lines, fmt.Sprintf("poc_patch(%d, %d, %s, %d);", first.input, first.offset, quoteC(string(bytes)), len(bytes)))
	}
	return lines
}

// trace is what the traced twin tells of a try.
type trace struct {
	features []int64
	// patches are the try's, with its checksums brought up to date.
	patches     []patch
	suggestions [][]patch
}

// read takes in one line of print_trace, and reports whether it was one.
func (t *trace) read(line string) bool {
	word, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
	if !slices.Contains([]string{"covered", "patched", "suggested"}, word) {
		return false
	}
	var numbers []int64
	for field := range strings.FieldsSeq(rest) {
		n, _ := strconv.ParseInt(field, 10, 64) // What the audited code has garbled is only a useless try.
		numbers = append(numbers, n)
	}
	switch word {
	case "covered":
		t.features = numbers
	case "patched":
		t.patches = slices.Concat(patchGroups(numbers)...)
	default:
		t.suggestions = patchGroups(numbers)
	}
	return true
}

// patchGroups reads patches of five numbers each, and ends a group at one of size 0.
func patchGroups(numbers []int64) (groups [][]patch) {
	var group []patch
	for ; len(numbers) >= 5; numbers = numbers[5:] {
		p := patch{numbers[0], numbers[1], numbers[2], numbers[3], numbers[4]}
		if p.size >= 1 && p.size <= windowSize {
			group = append(group, p)
		} else if len(group) > 0 {
			groups, group = append(groups, group), nil
		}
	}
	if len(group) > 0 {
		groups = append(groups, group)
	}
	return groups
}

// lead is a try that took the code somewhere new.
type lead struct {
	try
	trace
}

// learner keeps what a search by comparisons has seen.
type learner struct {
	features map[int64]bool
	tried    map[string]bool
	leads    []lead
}

// note keeps a try as a lead if it showed a feature that none before it has.
func (l *learner) note(t try, seen trace) {
	isNew := false
	for _, feature := range seen.features {
		isNew = isNew || !l.features[feature]
		l.features[feature] = true
	}
	if isNew {
		l.leads = append(l.leads, lead{t, seen})
	}
}

// next returns the tries that the lead which got furthest suggests.
func (l *learner) next(slots []slot) (batch []try) {
	for len(batch) == 0 && len(l.leads) > 0 {
		slices.SortStableFunc(l.leads, func(a, b lead) int { return cmp.Compare(len(a.features), len(b.features)) })
		best := l.leads[len(l.leads)-1]
		l.leads = l.leads[:len(l.leads)-1]
		for _, suggestion := range best.suggestions {
			t, ok := best.with(suggestion, slots)
			if ok && !l.tried[t.String()] && len(batch) < maxSuggestions {
				l.tried[t.String()] = true
				batch = append(batch, t)
			}
		}
	}
	return batch
}

// learn gets past guards as a fuzzer does: it builds the twin with its comparisons traced, changes the arguments to what
// they were compared with, and goes on from each try that takes a new branch.
func (p *prover) learn(ctx context.Context) error {
	facts := &p.proof.Facts
	if facts.Reached {
		return nil
	}
	err := p.buildTraced(ctx)
	if _, failed := errors.AsType[*clang.Failure](err); failed {
		// What the ordinary tries have shown still stands.
		return nil
	}
	l := &learner{features: map[int64]bool{}, tried: map[string]bool{}}
	batch := p.startingTries()
	budget, deadline := learningFactor*p.options.Tries, time.Now().Add(p.options.Timeout)
	for err == nil && len(batch) > 0 && budget > 0 && !facts.Reached && time.Now().Before(deadline) {
		budget -= len(batch)
		var pairs []runPair
		pairs, err = p.watch(ctx, tracedTwin, allButPublicChanged, batch...)
		for i := 0; i < len(pairs) && !facts.Reached; i++ {
			t := try{batch[i].values, pairs[i][0].patches}
			l.note(t, pairs[i][0].trace)
			p.weigh(ctx, tracedTwin, t, pairs[i])
		}
		batch = l.next(p.args.slots)
	}
	return err
}

// startingTries are the first ordinary tries of each way to build the arguments, and the best one so far.
func (p *prover) startingTries() []try {
	starts := tries(p.args.slots, learningStarts)
	if p.args.chosen.values != nil {
		starts = append(starts, p.args.chosen)
	}
	return starts
}
