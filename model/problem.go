package model

import (
	"errors"
	"fmt"
)

// Problem is bad input or a failed operation, told so that the user can mend it.
type Problem struct {
	File   string
	Cause  string
	Remedy string
	// Err is the underlying error, if any, for errors.Is. It is not printed.
	Err error
}

func (p *Problem) Error() string {
	message := p.Cause
	if p.File != "" {
		message = p.File + ": " + message
	}
	if p.Remedy != "" {
		message += ". " + p.Remedy
	}
	return message
}

func (p *Problem) Unwrap() error { return p.Err }

// ErrNewer marks a file that a later release wrote, and that must be left alone.
var ErrNewer = errors.New("written by a newer auditdesk")

// Newer refuses a file in a format that this release does not know yet.
func Newer(file string, format int) *Problem {
	return &Problem{
		File:   file,
		Cause:  fmt.Sprintf("was written by a newer auditdesk (format %d)", format),
		Remedy: "Upgrade auditdesk; the file was left as it is",
		Err:    ErrNewer,
	}
}

// Cause returns what went wrong, without the file and the remedy of a Problem.
func Cause(err error) string {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem.Cause
	}
	return err.Error()
}
