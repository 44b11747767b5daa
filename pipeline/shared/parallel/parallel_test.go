package parallel

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
)

func TestEveryIndexIsDoneOnce(t *testing.T) {
	counts := make([]int, 1000)
	For(len(counts), func(i int) { counts[i]++ })
	if slices.Min(counts) != 1 || slices.Max(counts) != 1 {
		t.Error(counts)
	}
}

func TestTheFirstErrorIsReturned(t *testing.T) {
	err := Try(t.Context(), 100, func(_ context.Context, i int) error { return map[int]error{7: io.EOF}[i] })
	if !errors.Is(err, io.EOF) {
		t.Error(err)
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := recover(); !strings.HasPrefix(fmt.Sprint(cause), "broken") {
			t.Errorf("recovered %v", cause)
		}
	}()
	For(4, func(int) { panic("broken") })
}
