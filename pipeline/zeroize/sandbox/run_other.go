//go:build !linux || !amd64

package sandbox

import (
	"context"
	"errors"
)

// Available returns the reason why programs cannot be confined here, or nil.
func Available(context.Context) error {
	return errors.New("confining a program needs Linux on x86-64")
}

// Run starts nothing on this system.
func Run(ctx context.Context, _ Command) (Result, error) { return Result{}, Available(ctx) }
