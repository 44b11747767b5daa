package binarytest

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// conversation is one run of the program over --jsonl, answered by a fixed rule.
type conversation struct {
	// asked lists the pairs in order. A pair is acknowledged once a further line has been printed.
	asked        []string
	acknowledged int
	// lasted is the time from each answer to the next line; the last answer is followed by the writing.
	lasted []time.Duration
	killed bool
}

// converse answers every question. If killAfter is an answer's index, SIGKILL follows that answer by the delay.
func converse(t *testing.T, dir string, killAfter int, delay time.Duration) conversation {
	t.Helper()
	cmd := command(dir, "campaigns", "--jsonl", "--yes")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	var c conversation
	var sent time.Time
	for lines := bufio.NewReader(stdout); ; {
		line, err := lines.ReadBytes('\n')
		var q struct{ Kind, A, B string }
		if err != nil || json.Unmarshal(line, &q) != nil {
			break
		}
		if c.acknowledged = len(c.asked); c.acknowledged > 0 {
			c.lasted = append(c.lasted, time.Since(sent))
		}
		if q.Kind != "pair" {
			continue
		}
		c.asked = append(c.asked, q.A+" "+q.B)
		if killAfter >= 0 && len(c.asked) > killAfter+1 {
			continue
		}
		answer := []string{"merge", "distinct", "related"}[(q.A[len(q.A)-1]+q.B[len(q.B)-1])%3]
		sent = time.Now()
		fmt.Fprintf(stdin, `{"answer": %q}`+"\n", answer)
		if len(c.asked) == killAfter+1 {
			for time.Since(sent) < delay {
				// Sleeping is too coarse to land inside a write.
				continue
			}
			_ = cmd.Process.Kill()
		}
	}
	err := cmd.Wait()
	if c.killed = !cmd.ProcessState.Exited(); err != nil && !c.killed {
		t.Fatalf("%v\n%s", err, stderr.String())
	}
	return c
}

func TestSIGKILLLosesNothing(t *testing.T) {
	kills := 200
	if testing.Short() || os.Getenv("CI") == "" {
		kills = 10
	}
	// Earlier reports lie in the folder, so that writing has files to replace and to remove.
	earlier := project(t)
	wantEnd(t, command(earlier, "campaigns", "--yes", "--allow-open"), 0)
	fresh := func() string {
		dir := filepath.Join(t.TempDir(), "project")
		if err := os.CopyFS(dir, os.DirFS(earlier)); err != nil {
			t.Fatal(err)
		}
		return dir
	}
	undisturbed := fresh()
	whole := converse(t, undisturbed, -1, 0)
	before, want := reports(t, earlier), reports(t, undisturbed)
	if len(whole.asked) < 3 || maps.Equal(before, want) {
		t.Fatalf("the samples ask %d questions, which change nothing", len(whole.asked))
	}

	random := rand.New(rand.NewPCG(1, 2))
	midWrite := 0
	for done := 0; done < kills; {
		at := len(whole.asked) - 1
		if done%2 == 0 {
			at = random.IntN(at)
		}
		dir := fresh()
		first := converse(t, dir, at, time.Duration(random.Float64()*random.Float64()*2*float64(whole.lasted[at])))
		if !first.killed {
			continue
		}
		done++
		left := reports(t, dir)
		if !maps.Equal(left, before) && !maps.Equal(left, want) {
			midWrite++
		}
		wantWhole(t, left, before, want)
		second := converse(t, dir, -1, 0)
		if kept := len(whole.asked) - len(second.asked); kept < first.acknowledged {
			t.Fatalf("%d answers were acknowledged, but %d kept", first.acknowledged, kept)
		}
		if diff := cmp.Diff(want, reports(t, dir)); diff != "" {
			t.Fatalf("after a kill at answer %d the reports differ:\n%s", at, diff)
		}
	}
	t.Logf("%d kills, %d of them with the writing under way", kills, midWrite)
}

// wantWhole checks that each file is as it was before the run, or as it is after one.
func wantWhole(t *testing.T, left, before, want map[string]string) {
	t.Helper()
	for path, content := range left {
		if !strings.HasPrefix(path, ".auditdesk-") && content != before[path] && content != want[path] {
			t.Fatalf("%s is half written:\n%s", path, content)
		}
	}
}
