package harness

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/sandbox"
)

// Facts are what the three builds showed. The verification checks are computed from them.
type Facts struct {
	// Function, Symbol and Local are what was found in the IR.
	Function, Symbol, Local, Level string
	// Tries counts the sets of arguments run, and Failure is the commonest reason why one did not return.
	Tries, Failed int
	Failure       string
	// Windows counts the pieces of the value that were looked for. It is 0 if the object was never filled.
	Windows int
	Place   Place
	// Apt is set if the twin took a way on which the finding's fault can show.
	Apt bool
	// Alive is set for a block that the function allocated and did not free.
	Alive bool
	// Unattributed says why the build with a forced wipe gave no count.
	Unattributed string
	// Concluded is set if the real build came to print the three counts of windows, and OutputsMatch.
	Concluded                 bool
	Left, Elsewhere, Constant int
	OutputsMatch              bool
	// Stubbed names the missing functions for which stubs stood in.
	Stubbed []string
	// Refused is what the sandbox stopped in any of the runs.
	Refused []string
}

var conclusion = regexp.MustCompile(`(?m)^Of \d+ windows of 8 bytes: (\d+) left by the object, (\d+) only in other copies, (\d+) also under another seed. Outputs (\w+)`)

func (f *Facts) read(run sandbox.Result) {
	all := conclusion.FindAllStringSubmatch(run.Output, -1)
	if len(all) == 0 {
		return
	}
	m := all[len(all)-1]
	for i, count := range []*int{&f.Left, &f.Elsewhere, &f.Constant} {
		*count, _ = strconv.Atoi(m[i+1])
	}
	f.Concluded, f.OutputsMatch = true, m[4] == "match"
}

// search runs the twin on growing batches of tries, until one is apt or the time for one run has passed.
func (w *prover) search(ctx context.Context) error {
	left, facts, failures := tries(w.args.slots, w.options.Tries), &w.proof.Facts, map[string]int{}
	deadline := time.Now().Add(w.options.Timeout)
	for size := 1; len(left) > 0 && !facts.Apt && time.Now().Before(deadline); size *= 4 {
		batch := left[:min(size, len(left))]
		left = left[len(batch):]
		var request strings.Builder
		for _, values := range batch {
			request.WriteString(list(values))
		}
		result, err := w.run(ctx, w.request()+request.String(), "twin", "watch")
		if err != nil {
			return err
		}
		pairs := parseSights(result.Output)
		if len(pairs) == 0 {
			pairs = [][2]sight{{{failure: "it " + result.Ending()}}}
		}
		for i := 0; i < min(len(pairs), len(batch)) && !facts.Apt; i++ {
			facts.Tries++
			if failure := pairs[i][0].failure; failure == "" {
				w.consider(w.withFillersSucceeding(ctx, batch[i], pairs[i]))
			} else {
				facts.Failed++
				if failures[failure]++; failures[failure] > failures[facts.Failure] || facts.Failure == "" {
					facts.Failure = failure
				}
			}
		}
	}
	return nil
}

// withFillersSucceeding returns another try if this one leaves the object only because a stub filled it and then
// reported failure. Projects differ in whether 0 or 1 is success, so the other result is tried.
func (w *prover) withFillersSucceeding(ctx context.Context, values []int64, pair [2]sight) ([]int64, [2]sight) {
	everyPath := slices.Contains([]zeroize.Category{zeroize.MissingSourceZeroize, zeroize.SecretCopy, zeroize.PartialWipe, zeroize.InsecureHeapAlloc}, w.target.Category)
	if _, apt := choose(w.target, w.size(), pair); !apt || !everyPath {
		return values, pair
	}
	for _, slot := range w.args.fillers {
		other := slices.Clone(values)
		other[slot] = 1 - other[slot]
		// An error here comes again in the next run.
		result, _ := w.run(ctx, w.request()+list(other), "twin", "watch")
		for _, seen := range parseSights(result.Output) {
			if pieces, apt := choose(w.target, w.size(), seen); len(pieces) > 0 && !apt {
				return other, seen
			}
		}
	}
	return values, pair
}

// consider keeps the first try that fills the object, unless a later one is apt.
func (w *prover) consider(values []int64, pair [2]sight) {
	pieces, apt := choose(w.target, w.size(), pair)
	if len(pieces) == 0 || len(w.record.Windows) > 0 && !apt {
		return
	}
	s, place := pair[0], Stack
	switch c := w.target.Category; {
	case c == zeroize.RegisterSpill, c == zeroize.StackRetention:
		place = Spilled
	case s.block >= 0:
		place = Heap
	}
	w.args.chosen, w.record = values, record{Place: place, Outputs: s.outputs, OwnBlock: s.block, Windows: pieces}
	facts := &w.proof.Facts
	facts.Windows, facts.Place, facts.Apt, facts.Alive = len(pieces), place, apt, place == Heap && !s.given && !s.freed
}

// countOtherCopies wipes the object by force and counts what is left of its value. On the heap the twin can do
// that. On the stack it takes a build that is like the real one, since the twin's own calls cover what others leave.
func (w *prover) countOtherCopies(ctx context.Context) error {
	r, program := &w.record, "twin"
	if len(r.Windows) == 0 {
		return nil
	}
	if r.Place != Heap {
		program = "forced"
		if err := w.buildProbe(ctx, program, w.target.Level, (*object).forced); err != nil {
			return err
		}
	}
	request := w.request() + list(w.args.chosen) + fmt.Sprintln(int(r.Place), len(r.Windows))
	for _, p := range r.Windows {
		request += fmt.Sprintln(p.Offset, int64(p.Value), 0)
	}
	result, err := w.run(ctx, request, program, "count")
	counts := strings.Fields(result.Output)
	if err != nil || !result.Exited(0) || len(counts) < len(r.Windows) {
		w.proof.Facts.Unattributed = cmp.Or(strings.TrimSpace(result.Output), "it "+result.Ending())
		return err
	}
	r.Windows = slices.Clone(r.Windows)
	for i, count := range counts[len(counts)-len(r.Windows):] {
		r.Windows[i].OtherCopies, _ = strconv.ParseUint(count, 10, 64)
	}
	return nil
}
