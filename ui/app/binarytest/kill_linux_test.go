package binarytest

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"auditdesk/pipeline/publish/github/githubtest"
	"auditdesk/ui/app/uitest"
)

// scenario is a workflow on samples, run in one folder again and again, since some outputs name their place.
type scenario struct {
	samples, command string
	// earlier, if set, is run once beforehand, so that writing has files to replace and to remove.
	earlier string
	// answers are given in turn by a hash of the question, so that a question always gets the same one.
	answers []string
	dir     string
}

var scenarios = map[string]scenario{
	"campaigns": {
		samples: "demo/campaigns", command: "campaigns --yes", earlier: "campaigns --yes --allow-open",
		answers: []string{"merge", "distinct", "related"},
	},
	"import": {samples: "import", command: "import contest.md firm-a.md internal.csv scanners.sarif", answers: []string{"low"}},
	"zeroize": {
		samples: "zeroize/plugin-run", command: "zeroize assemble --workdir work", earlier: "zeroize assemble --workdir work --allow-open",
		answers: []string{"accept", "reject"},
	},
	"assess": {samples: "demo/assess/payouts", command: "assess", answers: []string{"partial", "missing"}},
}

// conversation is one run of the program over --jsonl.
type conversation struct {
	// An answer is acknowledged once a further line has been printed.
	answered, acknowledged int
	// lasted is the time to the next line, from the start and from each answer. The last answer is followed by the writing.
	lasted []time.Duration
	killed bool
}

const never = -1

// converse answers every question, unless SIGKILL comes the delay after so many answers.
func (s scenario) converse(t *testing.T, killAfter int, delay time.Duration) conversation {
	t.Helper()
	cmd := command(s.dir, strings.Fields(s.command+" --jsonl")...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	var c conversation
	for lines := bufio.NewReader(stdout); ; {
		sent := time.Now()
		if c.answered == killAfter {
			killAt(cmd, sent.Add(delay))
		}
		line, err := lines.ReadBytes('\n')
		var q struct{ Kind, A, B, Finding, Name string }
		if err != nil || json.Unmarshal(line, &q) != nil {
			break
		}
		c.acknowledged = c.answered
		c.lasted = append(c.lasted, time.Since(sent))
		if q.Kind == "done" || c.answered == killAfter {
			break
		}
		hash := crc32.ChecksumIEEE([]byte(fmt.Sprint(q)))
		fmt.Fprintf(stdin, `{"answer": %q}`+"\n", s.answers[int(hash)%len(s.answers)])
		c.answered++
	}
	err := cmd.Wait()
	c.killed = !cmd.ProcessState.Exited()
	if err != nil && !c.killed {
		t.Fatalf("%v\n%s", err, stderr.String())
	}
	return c
}

// killAt spins, as sleeping is too coarse to land inside a write.
func killAt(cmd *exec.Cmd, at time.Time) {
	for time.Now().Before(at) {
		continue
	}
	_ = cmd.Process.Kill()
}

// files reads the folder, all but the logs, whose lines have random ids.
func (s scenario) files(t *testing.T) map[string]string {
	files := uitest.Tree(t, s.dir)
	maps.DeleteFunc(files, func(path, _ string) bool { return filepath.Base(path) == "decisions.jsonl" })
	return files
}

func TestSIGKILLLosesNothing(t *testing.T) {
	kills := 200
	if os.Getenv("CI") == "" {
		kills = 6
	}
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) { s.survives(t, kills) })
	}
}

func (s scenario) survives(t *testing.T, kills int) {
	s.dir = uitest.Copy(t, strings.Split(s.samples, "/")...)
	if s.earlier != "" {
		wantEnd(t, command(s.dir, strings.Fields(s.earlier)...), 0)
	}
	saved := t.TempDir()
	if err := os.CopyFS(saved, os.DirFS(s.dir)); err != nil {
		t.Fatal(err)
	}
	before := s.files(t)
	whole := s.converse(t, never, 0)
	want := s.files(t)
	if whole.answered == 0 || maps.Equal(before, want) {
		t.Fatalf("the samples ask %d questions, which change nothing", whole.answered)
	}

	random := rand.New(rand.NewPCG(1, 2))
	midWrite := 0
	for done := 0; done < kills; {
		if err := errors.Join(os.RemoveAll(s.dir), os.CopyFS(s.dir, os.DirFS(saved))); err != nil {
			t.Fatal(err)
		}
		at := whole.answered
		if done%2 == 0 {
			at = random.IntN(at)
		}
		first := s.converse(t, at, time.Duration(random.Float64()*float64(whole.lasted[at])))
		if !first.killed {
			continue
		}
		done++
		left := s.files(t)
		if !maps.Equal(left, before) && !maps.Equal(left, want) {
			midWrite++
		}
		wantWhole(t, left, before, want)
		if kept := whole.answered - s.converse(t, never, 0).answered; kept < first.acknowledged {
			t.Fatalf("%d answers were acknowledged, but %d kept", first.acknowledged, kept)
		}
		if diff := cmp.Diff(want, s.files(t)); diff != "" {
			t.Fatalf("after a kill that followed %d answers the files differ:\n%s", at, diff)
		}
	}
	t.Logf("%d kills, %d of them with the writing under way", kills, midWrite)
}

// wantWhole checks that each file is as it was before the run, or as it is after one.
func wantWhole(t *testing.T, left, before, want map[string]string) {
	t.Helper()
	for path, content := range left {
		if !strings.Contains(path, ".auditdesk-") && content != before[path] && content != want[path] {
			t.Fatalf("%s is half written:\n%s", path, content)
		}
	}
}

// Each run is killed at its first write, which takes effect, so that no write is ever acknowledged.
func TestSIGKILLPublishesNothingTwice(t *testing.T) {
	dir := project(t)
	wantEnd(t, command(dir, "campaigns", "--yes", "--allow-open"), 0)
	server := githubtest.Start(t)
	var running atomic.Pointer[os.Process]
	server.Inject = func(request githubtest.Request) *githubtest.Fault {
		if request.Write() {
			_ = running.Load().Kill()
		}
		return nil
	}
	for kills := 0; ; kills++ {
		_ = server.Sleep(context.Background(), time.Minute)
		cmd := command(dir, "publish", "--repo", githubtest.Repo, "--confirm", "--issues", "U01,U02")
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		running.Store(cmd.Process)
		if cmd.Wait() == nil {
			break
		}
		if cmd.ProcessState.Exited() || kills > 20 {
			t.Fatalf("after %d kills: %v", kills, cmd.ProcessState)
		}
	}
	var got []string
	for _, issue := range server.Issues {
		name, _, _ := strings.Cut(issue.Title, ":")
		got = append(got, fmt.Sprintf("%s, with %d sub-issues", name, len(server.Children(issue.Number))))
	}
	slices.Sort(got)
	want := []string{"Cross-Audit Aggregation, with 2 sub-issues", "U01, with 0 sub-issues", "U02, with 0 sub-issues"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
