package timesort

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/simctl/simctl/internal/units"
)

func TestStableEqualsASortThatCompares(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var items, spare []Item[int]
	for round := range 500 {
		items = items[:0]
		from, span := units.Time(rng.Int64N(2000)-1000), int64(1)<<rng.IntN(63)
		for i := range rng.IntN(few << rng.IntN(6)) {
			items = append(items, Item[int]{from + units.Time(rng.Int64N(span)), i})
		}
		if round%7 == 0 {
			items = append(items, Item[int]{units.Never, -1})
		}
		want := slices.Clone(items)
		slices.SortStableFunc(want, func(a, b Item[int]) int { return cmp.Compare(a.At, b.At) })
		if items, spare = Stable(items, spare); !slices.Equal(items, want) {
			t.Fatalf("round %d: got %v, want %v", round, items, want)
		}
	}
}
