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
	// Reached is set if the twin took a path on which the finding's fault can show.
	Reached bool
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

// conclusion matches the last line of the real build:
//
//	Of 4 windows of 8 bytes: 4 left by the object, 0 only in other copies, 0 also under another seed. Outputs match
var conclusion = regexp.MustCompile(`(?m)^Of \d+ windows of 8 bytes: (\d+) left by the object, (\d+) only in other copies, ` +
	`(\d+) also under another seed. Outputs (\w+)`)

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

// search runs the twin on growing batches of tries, until one reaches the fault or the time for one run has passed.
func (p *prover) search(ctx context.Context) error {
	facts := &p.proof.Facts
	left := tries(p.args.slots, p.options.Tries)
	failures := map[string]int{}
	deadline := time.Now().Add(p.options.Timeout)
	for size := 1; len(left) > 0 && !facts.Reached && time.Now().Before(deadline); size *= 4 {
		batch := left[:min(size, len(left))]
		left = left[len(batch):]
		var request strings.Builder
		for _, values := range batch {
			request.WriteString(list(values))
		}
		result, err := p.run(ctx, p.request()+request.String(), "twin", "watch")
		if err != nil {
			return err
		}
		pairs := parseObservations(result.Output)
		if len(pairs) == 0 {
			pairs = []runPair{{{failure: "it " + result.Ending()}}}
		}
		for i := 0; i < min(len(pairs), len(batch)) && !facts.Reached; i++ {
			facts.Tries++
			if failure := pairs[i][0].failure; failure == "" {
				p.consider(p.withFillersSucceeding(ctx, batch[i], pairs[i]))
			} else {
				facts.countFailure(failure, failures)
			}
		}
	}
	return nil
}

// countFailure keeps the commonest reason.
func (f *Facts) countFailure(reason string, counts map[string]int) {
	f.Failed++
	counts[reason]++
	if counts[reason] > counts[f.Failure] {
		f.Failure = reason
	}
}

// withFillersSucceeding returns another try if this one leaves the object only because a stub filled it and then
// reported failure. Projects differ in whether 0 or 1 is success, so the other result is tried.
func (p *prover) withFillersSucceeding(ctx context.Context, values []int64, pair runPair) ([]int64, runPair) {
	if _, reached := choose(p.target, p.size(), pair); !reached || !OnEveryPath(p.target.Category) {
		return values, pair
	}
	for _, slot := range p.args.fillers {
		other := slices.Clone(values)
		other[slot] = 1 - other[slot]
		// An error here comes again in the next run.
		result, _ := p.run(ctx, p.request()+list(other), "twin", "watch")
		for _, seen := range parseObservations(result.Output) {
			if windows, reached := choose(p.target, p.size(), seen); len(windows) > 0 && !reached {
				return other, seen
			}
		}
	}
	return values, pair
}

// consider keeps the first try that fills the object, unless a later one reaches the fault.
func (p *prover) consider(values []int64, pair runPair) {
	windows, reached := choose(p.target, p.size(), pair)
	if len(windows) == 0 || len(p.record.Windows) > 0 && !reached {
		return
	}
	s, place := pair[0], Stack
	c := p.target.Category
	switch {
	case c == zeroize.RegisterSpill, c == zeroize.StackRetention:
		place = Spilled
	case s.block >= 0:
		place = Heap
	}
	p.args.chosen = values
	p.record = record{Place: place, Outputs: s.outputs, OwnBlock: s.block, Windows: windows}
	facts := &p.proof.Facts
	facts.Windows, facts.Place = len(windows), place
	facts.Reached = reached
	facts.Alive = place == Heap && !s.given && !s.freed
}

// countOtherCopies wipes the object by force and counts what is left of its value. On the heap the twin can do
// that. On the stack it takes a build that is like the real one, since the twin's own calls cover what others leave.
func (p *prover) countOtherCopies(ctx context.Context) error {
	r, program := &p.record, "twin"
	if len(r.Windows) == 0 {
		return nil
	}
	if r.Place != Heap {
		program = "forced"
		if err := p.buildProbe(ctx, program, p.target.Level, (*object).forced); err != nil {
			return err
		}
	}
	request := p.request() + list(p.args.chosen) + fmt.Sprintln(int(r.Place), len(r.Windows))
	for _, w := range r.Windows {
		request += fmt.Sprintln(w.Offset, int64(w.Value), 0)
	}
	result, err := p.run(ctx, request, program, "count")
	counts := strings.Fields(result.Output)
	if err != nil || !result.Exited(0) || len(counts) < len(r.Windows) {
		p.proof.Facts.Unattributed = cmp.Or(strings.TrimSpace(result.Output), "it "+result.Ending())
		return err
	}
	r.Windows = slices.Clone(r.Windows)
	for i, count := range counts[len(counts)-len(r.Windows):] {
		r.Windows[i].OtherCopies, _ = strconv.ParseUint(count, 10, 64)
	}
	return nil
}
