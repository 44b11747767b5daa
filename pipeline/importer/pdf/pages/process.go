package pages

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"auditdesk/model"
)

// readerName is the name under which the program starts itself to read a PDF. WebAssembly that can be
// interrupted runs four times slower, while a process can be ended at any moment and gives its memory back.
const readerName = "auditdesk-pdf-reader"

// maxStall is how long the reader may take to start, or over one page.
const maxStall = 2 * time.Minute

var errStalled = errors.New("a page takes longer than the limit of two minutes")

// message is what the reader sends after each page, and at the end.
type message struct {
	Done, Total int
	Document    *Document
	Problem     *model.Problem
}

// Catching the name here serves every binary that imports the package, tests included.
func init() {
	if len(os.Args) != 1 || os.Args[0] != readerName {
		return
	}
	out := gob.NewEncoder(os.Stdout)
	send := func(m message) {
		if out.Encode(m) != nil {
			os.Exit(1)
		}
	}
	data, err := io.ReadAll(os.Stdin)
	if err != nil {
		os.Exit(1)
	}
	doc, err := read(data, func(done, total int) { send(message{Done: done, Total: total}) })
	send(message{Document: doc, Problem: explain(err)})
	os.Exit(0)
}

// Read takes a PDF's bytes. It calls progress after each page.
func Read(ctx context.Context, data []byte, progress func(done, total int)) (*Document, error) {
	if !bytes.Contains(data, []byte("endobj")) {
		return nil, damaged()
	}
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("starting the PDF reader: %w", err)
	}
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	reader := exec.CommandContext(running, self)
	reader.Args = []string{readerName}
	reader.Stdin = bytes.NewReader(data)
	out, err := reader.StdoutPipe()
	if err == nil {
		err = reader.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("starting the PDF reader: %w", err)
	}
	watchdog := time.AfterFunc(maxStall, func() { stop(errStalled) })
	defer watchdog.Stop()
	last := receive(out, func(done, total int) {
		watchdog.Reset(maxStall)
		progress(done, total)
	})
	err = reader.Wait()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case last.Problem != nil:
		return nil, last.Problem
	case last.Document != nil:
		return last.Document, nil
	case running.Err() != nil:
		return nil, explain(errStalled)
	}
	return nil, explain(fmt.Errorf("the reader stopped: %w", err))
}

// receive returns the reader's last message, which is empty if the reader died.
func receive(from io.Reader, progress func(done, total int)) message {
	in := gob.NewDecoder(from)
	for {
		var m message
		if in.Decode(&m) != nil {
			return message{}
		}
		if m.Document != nil || m.Problem != nil {
			return m
		}
		progress(m.Done, m.Total)
	}
}
