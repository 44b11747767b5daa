package likeness_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/dedup/likeness"
	"auditdesk/pipeline/campaigns/dedup/tokens"
)

func index(t *testing.T, texts ...string) *likeness.Index {
	scanner, counter := tokens.NewScanner(), new(likeness.Counter)
	var bags []likeness.Bag
	for _, text := range texts {
		bags = append(bags, counter.Count(scanner.Scan(&campaigns.Finding{Text: "## Details\n" + text})))
	}
	x, err := likeness.NewIndex(t.Context(), bags)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

func TestLikenessIsACosine(t *testing.T) {
	// One word a line leaves wording as the only aspect. Among 4 texts, oracle is in 3 and price in 2; reward is in 1.
	x := index(t, "oracle\nprice", "oracles\nprices", "oracle\nreward", "vault")
	oracle, price, reward := 1+math.Log(5.0/3), 1+math.Log(5.0/2), 0.7*(1+math.Log(5))
	for other, want := range map[int]float64{1: 1, 2: oracle * oracle / math.Hypot(oracle, price) / math.Hypot(oracle, reward), 3: 0} {
		if got := x.Likeness(0, other).Float(); math.Abs(got-want) > 0.001 {
			t.Errorf("text %d: %.4f, want %.4f", other, got, want)
		}
	}
}

func TestCompareNamesWhatIsShared(t *testing.T) {
	x := index(t, "a/Pool.sol:10-20", "https://example.com/r/blob/main/b/Pool.sol#L18-L22", "Pool.sol:400")
	linked := func(other int) bool {
		return slices.ContainsFunc(x.Compare(0, other).Aspects, func(p likeness.Part) bool { return p.Aspect == likeness.LinkedLines })
	}
	if !linked(1) || linked(2) {
		t.Errorf("overlapping lines shared: %v; distant ones: %v", linked(1), linked(2))
	}
}

func TestNeighboursAreMutualExactAndFindTheCopies(t *testing.T) {
	// Three hundred texts have the same opening, more than the search reads for a term; each has one twin far away.
	const pairs = 150
	random := rand.New(rand.NewPCG(1, 1))
	texts := make([]string, 2*pairs)
	for i := range pairs {
		texts[i] = "the common opening"
		for range 20 {
			texts[i] += fmt.Sprintf(" w%d", random.IntN(2000))
		}
		texts[i+pairs] = texts[i] + " reworded"
	}
	x := index(t, texts...)
	near, err := x.Neighbours(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for a, neighbours := range near {
		if !slices.ContainsFunc(neighbours, func(n likeness.Neighbour) bool { return int(n.Text) == (a+pairs)%len(texts) }) {
			t.Fatalf("text %d lacks its twin", a)
		}
		for i, n := range neighbours {
			if n.Likeness != x.Likeness(a, int(n.Text)) || i > 0 && neighbours[i-1].Text >= n.Text || int(n.Text) == a ||
				!slices.Contains(near[n.Text], likeness.Neighbour{Text: int32(a), Likeness: n.Likeness}) {
				t.Fatalf("text %d, neighbour %+v", a, n)
			}
		}
	}
}
