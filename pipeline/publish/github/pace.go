package github

import (
	"context"
	"slices"
	"time"
)

// Clock is the time that pacing goes by.
type Clock interface {
	Now() time.Time
	// Sleep returns early, with the context's error, when that ends.
	Sleep(ctx context.Context, d time.Duration) error
}

// WallClock is the real Clock.
type WallClock struct{}

// Now implements Clock.
func (WallClock) Now() time.Time { return time.Now() }

// Sleep implements Clock.
func (WallClock) Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err()
}

const (
	// writeGap also keeps us under the limit of 80 writes a minute.
	writeGap      = time.Second
	writesPerHour = 500
	// Settle is how long GitHub may go on working at a request whose reply never came.
	Settle = 10 * time.Second
)

// pacer spaces writes out.
type pacer struct {
	// hourly is false for Enterprise Server, which has no such limit unless it says so.
	hourly bool
	// ended holds when each write ended, oldest first.
	ended []time.Time
}

// next returns when the next write may start.
func (p *pacer) next(now time.Time) time.Time {
	at := now
	if n := len(p.ended); n > 0 && p.ended[n-1].Add(writeGap).After(at) {
		at = p.ended[n-1].Add(writeGap)
	}
	if n := len(p.ended) - writesPerHour; p.hourly && n >= 0 && p.ended[n].Add(time.Hour).After(at) {
		at = p.ended[n].Add(time.Hour)
	}
	return at
}

// Recall tells the client of earlier runs' writes, which count towards the same limits.
func (c *Client) Recall(writes []time.Time) {
	if len(c.pacer.ended) > 0 {
		return
	}
	now := c.Clock.Now()
	c.pacer.ended = slices.DeleteFunc(slices.Clone(writes), func(at time.Time) bool { return at.After(now) })
	slices.SortFunc(c.pacer.ended, time.Time.Compare)
}

// Estimate says how long so many further writes will take, with the waits that the limits call for.
func (c *Client) Estimate(writes int) time.Duration {
	now := c.Clock.Now()
	recent := c.pacer.ended[max(0, len(c.pacer.ended)-writesPerHour):]
	trial := pacer{hourly: c.pacer.hourly, ended: slices.Clone(recent)}
	at := now
	for range writes {
		at = trial.next(at).Add(c.latency)
		trial.ended = append(trial.ended, at)
	}
	return at.Sub(now)
}

// wait sleeps, and says why if that is for long enough to be noticed.
func (c *Client) wait(ctx context.Context, d time.Duration, why string) error {
	if d > writeGap && c.Waiting != nil {
		c.Waiting(why, d)
	}
	return c.Clock.Sleep(ctx, d)
}
