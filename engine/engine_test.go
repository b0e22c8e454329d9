package engine

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/simctl/simctl/internal/units"
)

const lastPhase Phase = 255

func expectDue(t *testing.T, e *Engine[string], phase Phase, want ...string) {
	t.Helper()
	var got []string
	for event, ok := e.Due(phase); ok; event, ok = e.Due(phase) {
		got = append(got, event)
	}
	if !slices.Equal(got, want) {
		t.Errorf("due at %v in phase %d: %q, want %q", e.Now(), phase, got, want)
	}
}

func TestEventsComeByTimeThenPhaseThenSchedulingOrder(t *testing.T) {
	var e Engine[string]
	e.Schedule(20, 0, "later")
	e.Schedule(10, lastPhase, "fail")
	e.Schedule(10, 0, "finish a")
	e.Schedule(10, 1, "restart")
	e.Schedule(10, 0, "finish b")
	expectDue(t, &e, lastPhase)

	e.Advance(e.Next())
	expectDue(t, &e, 0, "finish a", "finish b")
	expectDue(t, &e, lastPhase, "restart", "fail")
	e.Advance(e.Next())
	expectDue(t, &e, 0, "later")
	if e.Now() != 20 || e.Next() != units.Never {
		t.Errorf("now %v and next %v, want 20ms and never", e.Now(), e.Next())
	}
}

func TestAnEventInThePastIsDueInAnyPhase(t *testing.T) {
	var e Engine[string]
	e.Advance(10)
	e.Schedule(5, lastPhase, "overdue")
	expectDue(t, &e, 0, "overdue")
}

func TestTheHeapAgreesWithASortedList(t *testing.T) {
	type event struct {
		at    units.Time
		phase Phase
		id    int
	}
	order := func(a, b event) int {
		return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.phase, b.phase), cmp.Compare(a.id, b.id))
	}
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 0))
		var e Engine[event]
		var list []event
		for id := 0; id < 1000 || len(list) > 0; id++ {
			if id < 1000 && (len(list) == 0 || rng.IntN(3) > 0) {
				added := event{e.Now() + units.Time(rng.IntN(1<<seed)), Phase(rng.IntN(4)), id}
				e.Schedule(added.at, added.phase, added)
				list = append(list, added)
				slices.SortFunc(list, order)
				continue
			}
			e.Advance(e.Next())
			if got, ok := e.Due(lastPhase); !ok || got != list[0] {
				t.Fatalf("seed %d: got %v (%t), want %v", seed, got, ok, list[0])
			}
			list = list[1:]
		}
	}
}

// BenchmarkHeap takes one event and schedules another, with a steady number pending.
func BenchmarkHeap(b *testing.B) {
	for _, pending := range []int{1_000, 100_000, 1_000_000} {
		b.Run(fmt.Sprint("pending=", pending), func(b *testing.B) {
			rng := rand.New(rand.NewPCG(1, 0))
			var e Engine[int]
			for i := range pending {
				e.Schedule(units.Time(rng.Int64N(int64(units.Hour))), 0, i)
			}
			b.ReportAllocs()
			for b.Loop() {
				e.Advance(e.Next())
				event, _ := e.Due(0)
				e.Schedule(e.Now()+units.Time(rng.Int64N(int64(units.Hour))), 0, event)
			}
		})
	}
}
