package lines

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"strings"

	"auditdesk/model"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/session"
	"auditdesk/ui/app/flow"
)

const maxAnswerLine = 1 << 20

// questionLine holds the fields that every question has, beside those of its kind.
type questionLine struct {
	Kind       string   `json:"kind"`
	Required   bool     `json:"required"`
	Answers    []string `json:"answers"`
	AskedAgain string   `json:"asked_again,omitempty"`
	// Error says why the last line was not taken as an answer.
	Error string `json:"error,omitempty"`
}

type answerLine struct {
	Answer  string   `json:"answer"`
	Note    string   `json:"note"`
	Members []string `json:"members"`
}

type doneLine struct {
	Kind  string   `json:"kind"`
	Files []string `json:"files"`
	Open  []string `json:"open,omitempty"`
}

// peer is the program at the other end of --jsonl.
type peer struct {
	in    *bufio.Scanner
	out   io.Writer
	ended bool
}

func newPeer(in io.Reader, out io.Writer) *peer {
	scanner := bufio.NewScanner(in)
	scanner.Buffer(nil, maxAnswerLine)
	return &peer{in: scanner, out: out}
}

// interview asks a step's open questions. It returns the step to go to: an earlier one after an undo.
func (p *peer) interview(ctx context.Context, run *flow.Run, index int, passed map[string]bool) (int, error) {
	step := run.Steps[index]
	var refusal error
	for step.Queue != nil && !p.ended {
		q, ok := step.Queue.Next(func(key string) bool { return passed[key] })
		if !ok {
			break
		}
		if err := p.ask(step, q, refusal); err != nil {
			return 0, err
		}
		line, err := p.read(ctx)
		if err != nil || p.ended {
			return index + 1, err
		}
		var owner int
		owner, refusal = take(ctx, run, step, q, line, passed)
		if cannotSave(refusal) {
			return 0, refusal
		}
		if owner >= 0 && owner < index {
			return owner, nil
		}
	}
	return index + 1, nil
}

// cannotSave tells a failure of the disk, which ends the run, from an answer that can be given again.
func cannotSave(err error) bool {
	_, ok := errors.AsType[*fs.PathError](err)
	return ok
}

// take acts on one line. After an undo it returns the step that the undone answer belongs to, else -1.
func take(
	ctx context.Context,
	run *flow.Run,
	step flow.Step,
	q model.Question,
	line string,
	passed map[string]bool,
) (owner int, err error) {
	var reply answerLine
	if err := json.Unmarshal([]byte(line), &reply); err != nil {
		return -1, fmt.Errorf(`expected {"answer": "…", "note": "…"}: %w`, err)
	}
	switch strings.ToLower(strings.TrimSpace(reply.Answer)) {
	case model.Undo:
		undone, owner, err := run.Undo(ctx)
		for _, d := range undone {
			delete(passed, d.Key())
		}
		return owner, err
	case model.Skip:
		passed[q.Key()] = true
	}
	return -1, run.Answer(ctx, step.Step, q, session.Reply{Answer: reply.Answer, Note: reply.Note, Members: reply.Members})
}

func (p *peer) ask(step flow.Step, q model.Question, refusal error) error {
	common := questionLine{Kind: q.Kind, Required: q.Required, Answers: q.Choices, AskedAgain: q.Reason}
	if refusal != nil {
		common.Error = refusal.Error()
	}
	line, err := fields(common)
	if err != nil || step.Line == nil {
		return errors.Join(err, p.print(line))
	}
	own, err := fields(step.Line(q))
	if err != nil {
		return err
	}
	maps.Copy(own, line)
	return p.print(own)
}

func fields(value any) (map[string]json.RawMessage, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	object := map[string]json.RawMessage{}
	return object, json.Unmarshal(data, &object)
}

func (p *peer) print(value any) error { return json.NewEncoder(p.out).Encode(value) }

// read returns the next line that is not blank. It waits in a goroutine so that a signal ends the wait.
func (p *peer) read(ctx context.Context) (string, error) {
	lines := make(chan string, 1)
	go func() {
		defer close(lines)
		for p.in.Scan() {
			if line := strings.TrimSpace(input.Text(p.in.Bytes())); line != "" {
				lines <- line
				return
			}
		}
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case line, ok := <-lines:
		p.ended = !ok
		if p.ended && p.in.Err() != nil {
			return "", &model.Problem{File: "standard input", Cause: p.in.Err().Error(), Remedy: "Send one answer a line, of at most 1 MiB"}
		}
		return line, nil
	}
}
