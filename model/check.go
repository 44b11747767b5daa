package model

import (
	"context"
	"errors"
	"strings"
	"time"
)

// CheckState is how far a preflight check has come.
type CheckState string

// The states of a check.
const (
	CheckRunning CheckState = "running"
	CheckPassed  CheckState = "passed"
	CheckWarned  CheckState = "warned"
	CheckFailed  CheckState = "failed"
)

// Check is one line of a preflight. A report takes the place of a running check of the same name.
type Check struct {
	Name   string     `json:"name"`
	State  CheckState `json:"state"`
	Detail string     `json:"detail,omitempty"`
	Remedy string     `json:"remedy,omitempty"`
}

// Running is a check that has begun.
func Running(name, detail string) Check {
	return Check{Name: name, State: CheckRunning, Detail: detail}
}

// Passed is a check that found nothing wrong.
func Passed(name, detail string) Check {
	return Check{Name: name, State: CheckPassed, Detail: detail}
}

// Warned is a check that lets the run go on, although the user should read it.
func Warned(name, detail, remedy string) Check {
	return Check{Name: name, State: CheckWarned, Detail: detail, Remedy: remedy}
}

// CheckOf words an error as a check, with the remedy of a Problem set apart.
func CheckOf(name string, state CheckState, err error) Check {
	check := Check{Name: name, State: state, Detail: err.Error()}
	if problem, ok := errors.AsType[*Problem](err); ok && problem.Remedy != "" {
		check.Detail = strings.TrimSuffix(check.Detail, ". "+problem.Remedy)
		check.Remedy = problem.Remedy
	}
	return check
}

// Work is slow work that shows progress. When ctx is cancelled it stops soon and keeps what is done.
type Work func(ctx context.Context, report func(Progress)) error

// Progress says how far slow work has come. A function that takes it may be called from any goroutine.
type Progress struct {
	Label string
	// Total is 0 where it is not known.
	Done, Total int
	// Left is an estimate of the time remaining, or 0.
	Left time.Duration
	// Log is a line that stays on screen, such as a unit that failed.
	Log string
}
