package github

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/cli/go-gh/v2/pkg/api"

	"auditdesk/model"
)

const (
	maxLimitRetries = 5
	maxFaultRetries = 3
	// maxPause is a little over the hour after which every documented limit has reset.
	maxPause = 65 * time.Minute
)

var (
	errElsewhere = errors.New("the reply points to another address than the API's, where the token may not go")
	errRedirects = errors.New("the redirects do not end")
)

// backoff counts the failures of one call.
type backoff struct{ limits, faults int }

// after returns how long to wait before trying again and why, or 0 to give up.
func (b *backoff) after(err error, creates bool, now time.Time) (time.Duration, string) {
	reply, answered := errors.AsType[*api.HTTPError](err)
	switch {
	case answered && limited(reply):
		pause := limitPause(reply.Headers, b.limits, now)
		b.limits++
		if b.limits > maxLimitRetries || pause > maxPause {
			return 0, ""
		}
		return pause, "GitHub's rate limit was reached"
	case answered && reply.StatusCode < http.StatusInternalServerError,
		errors.Is(err, errElsewhere), errors.Is(err, errRedirects), b.faults == maxFaultRetries:
		return 0, ""
	}
	pause := time.Second
	if creates {
		pause = Settle
	}
	pause <<= b.faults
	b.faults++
	if answered {
		return pause, fmt.Sprintf("GitHub answered %d", reply.StatusCode)
	}
	return pause, "GitHub's reply did not arrive"
}

// limited tells a rate limit from a 403 that means "not allowed".
func limited(e *api.HTTPError) bool {
	message := strings.ToLower(e.Message)
	return e.StatusCode == http.StatusTooManyRequests || e.StatusCode == http.StatusForbidden &&
		(e.Headers.Get("Retry-After") != "" || e.Headers.Get("X-Ratelimit-Remaining") == "0" ||
			strings.Contains(message, "rate limit") || strings.Contains(message, "abuse"))
}

func limitPause(header http.Header, earlier int, now time.Time) time.Duration {
	if seconds, err := strconv.ParseUint(header.Get("Retry-After"), 10, 32); err == nil {
		return max(time.Duration(seconds)*time.Second, time.Second)
	}
	reset, err := strconv.ParseUint(header.Get("X-Ratelimit-Reset"), 10, 33)
	if err != nil || header.Get("X-Ratelimit-Remaining") != "0" {
		return time.Minute << earlier
	}
	// The reset is by GitHub's clock, which ours may not agree with.
	if theirs, err := http.ParseTime(header.Get("Date")); err == nil {
		now = theirs
	}
	return max(time.Unix(int64(reset), 0).Sub(now), 0) + time.Second
}

// refusal is a status with which GitHub turned a request down.
type refusal int

func (r refusal) Error() string { return http.StatusText(int(r)) }

// Refused reports whether GitHub turned the request down, so that it had no effect.
func Refused(err error) bool {
	_, ok := errors.AsType[refusal](err)
	return ok
}

// Gone reports whether what was asked for does not exist, or is hidden from the token.
func Gone(err error) bool {
	return errors.Is(err, refusal(http.StatusNotFound)) || errors.Is(err, refusal(http.StatusGone))
}

// explain words a failure. It keeps nothing of the original error, which could hold the token.
func (c *Client) explain(doing string, err error) error {
	const resume = "publish again: what is done is kept"
	problem := &model.Problem{File: c.Target.String(), Remedy: "Check the connection and " + resume}
	cause := err.Error()
	if errors.Is(err, errElsewhere) || errors.Is(err, errRedirects) {
		problem.Remedy = "Check the repository's name and GITHUB_API_URL"
	}
	if reply, ok := errors.AsType[*api.HTTPError](err); ok {
		cause = fmt.Sprintf("GitHub answered %d (%s)", reply.StatusCode, strings.ReplaceAll(reply.Message, "\n", ": "))
		if reply.StatusCode < http.StatusInternalServerError {
			problem.Err = refusal(reply.StatusCode)
		}
		switch status := reply.StatusCode; {
		case limited(reply):
			problem.Remedy = "Wait for the rate limit to pass, then " + resume
		case status == http.StatusUnauthorized && c.token.variable != "":
			problem.Remedy = "The token in " + c.token.variable + " is wrong or has expired. Replace it, or unset it and " +
				c.Target.login()
		case status == http.StatusUnauthorized:
			problem.Remedy = "The login of gh has expired: " + c.Target.login()
		case status == http.StatusForbidden:
			problem.Remedy = "Give the token write access to the repository's issues, then " + resume
		case status == http.StatusNotFound:
			problem.Remedy = "Check the name, and that the token may see it: GitHub says the same of a private repository"
		case status == http.StatusGone:
			problem.Remedy = "If issues are turned off in the repository's settings, turn them on, then " + resume
		case status < http.StatusInternalServerError:
			problem.Remedy = "Mend what GitHub objects to, or leave that issue out, then " + resume
		default:
			problem.Remedy = "Wait a while, then " + resume
		}
	}
	problem.Cause = "could not " + doing + ": " + strings.ReplaceAll(cause, c.token.secret, "[token]")
	return problem
}

func invalid(err error) bool { return errors.Is(err, refusal(http.StatusUnprocessableEntity)) }

func notFound(err error) bool { return errors.Is(err, refusal(http.StatusNotFound)) }
