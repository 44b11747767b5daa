// Package checks gathers the six checks that decide whether a PoC's result is verified.
package checks

import (
	"fmt"
	"slices"
	"strings"

	"auditdesk/model/zeroize"
)

// Check is a verdict with the fact behind it.
type Check struct {
	verdict zeroize.Verdict
	fact    string
}

// Pass is a check that holds.
func Pass(format string, args ...any) Check { return Check{zeroize.Pass, fmt.Sprintf(format, args...)} }

// Warn is a check that holds with a reservation.
func Warn(format string, args ...any) Check { return Check{zeroize.Warn, fmt.Sprintf(format, args...)} }

// Fail is a check that leaves the PoC unverified.
func Fail(format string, args ...any) Check { return Check{zeroize.Fail, fmt.Sprintf(format, args...)} }

// Six are the checks of one PoC.
type Six struct{ Function, Variable, Technique, Level, Exit, Plausibility Check }

// Review has a line of notes for each check, the failures first.
func (s Six) Review() zeroize.Review {
	review := zeroize.Review{Checks: zeroize.Checks{}}
	facts := map[zeroize.Verdict][]string{}
	add := func(name string, c Check) {
		review.Checks[name] = c.verdict
		facts[c.verdict] = append(facts[c.verdict], c.fact+".")
	}
	add(zeroize.CheckTargetFunction, s.Function)
	add(zeroize.CheckTargetVariable, s.Variable)
	add(zeroize.CheckTechnique, s.Technique)
	add(zeroize.CheckOptLevel, s.Level)
	add(zeroize.CheckExitCode, s.Exit)
	add(zeroize.CheckPlausibility, s.Plausibility)
	review.Verified = len(facts[zeroize.Fail]) == 0
	review.Notes = strings.Join(slices.Concat(facts[zeroize.Fail], facts[zeroize.Warn], facts[zeroize.Pass]), "\n")
	return review
}
