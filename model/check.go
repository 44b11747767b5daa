package model

import "time"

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
