// Package sandbox runs a program that can write to one folder only, reads only what it is given and the system's
// libraries, has no network, and is bounded in time and memory.
// It needs no privileges: Landlock guards the files, and a seccomp filter the rest.
package sandbox

import (
	"fmt"
	"io"
	"strings"
	"time"
)

const (
	// MaxOutput bounds what is kept of a program's output.
	MaxOutput = 8 << 20
	// MaxFileSize bounds each file that a program writes.
	MaxFileSize = 1 << 30
	maxRefusals = 8
)

// Command is a program and its limits.
type Command struct {
	// Dir is the absolute path of the scratch folder. It is the program's home and temporary folder.
	Dir string
	// StartIn is its current folder, if that is not Dir.
	StartIn string
	// Readable are the absolute paths of further files and folders that it may read: the project and the toolchain.
	// A folder that holds the user's home is not granted.
	Readable []string
	Args     []string
	// Env is added to a bare environment, so that none of the user's tokens reaches the program.
	Env   []string
	Stdin string
	// Stdout, if set, takes standard output, which is then not part of Result.Output.
	Stdout io.Writer
	// Timeout is for all processes together, and Memory, in bytes, for each.
	Timeout time.Duration
	Memory  uint64
	// Processes bounds how many processes and threads may be started. 0 sets no bound.
	Processes int
}

// Result is how a program ended.
type Result struct {
	// ExitCode is nil after a signal or a time-out.
	ExitCode *int
	Signal   string
	TimedOut bool
	// Output is standard output and standard error together.
	Output string
	// Refused lists what the program tried and may not do, such as "write to /etc/motd".
	Refused []string
}

// Exited reports whether the program ended by itself with this code.
func (r Result) Exited(code int) bool { return r.ExitCode != nil && *r.ExitCode == code }

// Ending says how the program ended, as the rest of a sentence about it.
func (r Result) Ending() string {
	var ending string
	switch {
	case r.TimedOut:
		ending = "was stopped at the time limit"
	case r.ExitCode == nil:
		ending = "was ended by " + r.Signal
	default:
		ending = fmt.Sprintf("exited with %d", *r.ExitCode)
	}
	if len(r.Refused) > 0 {
		ending += ", and was refused when it tried to " + strings.Join(r.Refused, " and to ")
	}
	return ending
}

// head keeps the start of what is written to it. It never fails, so that a noisy program is not ended by a broken pipe.
type head struct{ text strings.Builder }

func (h *head) Write(p []byte) (int, error) {
	h.text.Write(p[:min(len(p), MaxOutput-h.text.Len())])
	return len(p), nil
}
