package campaigns

import (
	"slices"
	"testing"
)

func TestParseCents(t *testing.T) {
	for typed, want := range map[string]string{
		"100000": "$100,000.00", "$1,250,000": "$1,250,000.00", "$ 999.5": "$999.50",
		"0.07": "$0.07", "25_000": "$25,000.00", "-5": "−$5.00",
	} {
		if got, err := ParseCents(typed); err != nil || got.String() != want {
			t.Errorf("%q gives %v, %v; want %s", typed, got, err, want)
		}
	}
	for _, typed := range []string{"", "1.000", "1,50", "1.000,50", "0,500", "1e5", "NaN", "10k", "99999999999999999999"} {
		if got, err := ParseCents(typed); err == nil {
			t.Errorf("%q is taken as %v", typed, got)
		}
	}
}

func FuzzParseCents(f *testing.F) {
	f.Add("$1,234.5")
	f.Fuzz(func(t *testing.T, typed string) {
		cents, err := ParseCents(typed)
		if err != nil || max(cents, -cents) > MaxPot {
			return
		}
		if again, err := ParseCents(cents.Plain()); err != nil || again != cents {
			t.Errorf("%q gives %d, then %d, %v", typed, cents, again, err)
		}
	})
}

func TestCommits(t *testing.T) {
	var campaigns []*Campaign
	for _, commit := range []string{"4f2a9c1", "", "4F2A9C1d0e", "v1", "v1.1", "v1"} {
		campaigns = append(campaigns, &Campaign{Commit: commit})
	}
	if got := Commits(campaigns); !slices.Equal(got, []string{"4f2a9c1", "v1", "v1.1"}) {
		t.Error(got)
	}
}
