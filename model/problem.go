package model

import "errors"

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

// Cause returns what went wrong, without the file and the remedy of a Problem.
func Cause(err error) string {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem.Cause
	}
	return err.Error()
}
