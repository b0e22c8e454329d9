package report

import (
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/simctl/simctl/internal/testenv"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/output/report/internal/chart"
)

const testEnd = 1000 // ms, so that a column's edge often falls between two of them

// randomRun has hosts of 4 cores, and attempts and outages at any times.
func randomRun(t *rapid.T) *run {
	r := &run{clock: newClock(testEnd)}
	for host := range rapid.Int32Range(1, 4).Draw(t, "hosts") {
		r.hosts.host, r.hosts.cores = append(r.hosts.host, host), append(r.hosts.cores, 4)
	}
	stretch := func() (start, end float64) {
		from := rapid.IntRange(0, testEnd).Draw(t, "start")
		return float64(from), float64(rapid.IntRange(from, testEnd).Draw(t, "end"))
	}
	a, o := &r.attempts, &r.outages
	for task := range rapid.Int32Range(0, 12).Draw(t, "attempts") {
		start, end := stretch()
		r.tasks.cores = append(r.tasks.cores, float64(rapid.IntRange(1, 4).Draw(t, "half cores"))/2)
		a.task, a.host = append(a.task, task), append(a.host, rapid.SampledFrom(r.hosts.host).Draw(t, "host"))
		a.start, a.end, a.replicas = append(a.start, start), append(a.end, end), append(a.replicas, float64(rapid.IntRange(1, 2).Draw(t, "replicas")))
	}
	for _, host := range r.hosts.host {
		if start, end := stretch(); rapid.Bool().Draw(t, "fails") && end > start {
			o.host, o.start, o.end = append(o.host, host), append(o.start, start), append(o.end, end)
		}
	}
	return r
}

func TestHeatEqualsEachCellsOverlaps(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		r := randomRun(t)
		hosts := len(r.hosts.host)
		rows := rapid.IntRange(1, hosts).Draw(t, "rows")
		for row, cells := range r.heat(rows) {
			for column, got := range cells {
				share := func(host int32, start, end float64) float64 {
					if int(host)*rows/hosts != row {
						return 0
					}
					return max(0, min(end, 2.5*float64(column+1))-max(start, 2.5*float64(column))) / 2.5
				}
				var capacity, held, down float64
				for _, host := range r.hosts.host {
					capacity += 4 * share(host, 0, testEnd)
				}
				for i, host := range r.attempts.host {
					held += r.attempts.replicas[i] * r.tasks.cores[i] * share(host, r.attempts.start[i], r.attempts.end[i])
				}
				for i, host := range r.outages.host {
					down += 4 * share(host, r.outages.start[i], r.outages.end[i])
				}
				want := held / capacity
				if down/capacity > 0.5-1e-9 {
					want = chart.Down
				}
				if math.Abs(got-want) > 1e-6 {
					t.Fatalf("row %d, column %d is %v, want %v", row, column, got, want)
				}
			}
		}
	})
}

func TestDowntimeEqualsACountAtEachMoment(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		r, want := randomRun(t), make([]float64, columns)
		peaks, stretches := r.downtime()
		for now := 0.25; now < testEnd; now += 0.5 {
			var down float64
			for i, start := range r.outages.start {
				if start < now && now < r.outages.end[i] {
					down++
				}
			}
			want[int(now/2.5)] = max(want[int(now/2.5)], down)
			if marked := slices.ContainsFunc(stretches, func(s [2]float64) bool { return s[0] < now && now < s[1] }); marked != (down > 0) {
				t.Fatalf("at %v ms %v hosts are down, and the marks are %v", now, down, stretches)
			}
		}
		if diff := cmp.Diff(want, peaks); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestGanttBoxesHoldTheirCoresAndDoNotOverlap(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		r := randomRun(t)
		a, drawn := &r.attempts, map[int]float64{}
		for _, host := range r.hosts.host {
			slots := r.slots(host)
			for i, s := range slots {
				drawn[s.attempt] += s.high - s.low
				for _, o := range slots[:i] {
					if a.start[s.attempt] < a.end[o.attempt] && a.start[o.attempt] < a.end[s.attempt] && s.low < o.high && o.low < s.high {
						t.Fatalf("%v overlaps %v", s, o)
					}
				}
			}
		}
		for i := range a.task {
			if want := a.replicas[i] * r.tasks.cores[i]; a.end[i] > a.start[i] && drawn[i] != want {
				t.Fatalf("attempt %d is drawn on %v cores, want %v", i, drawn[i], want)
			}
		}
	})
}

func TestTheParetoFrontIsWhatNothingBeats(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		all := make([]candidate, rapid.IntRange(0, 10).Draw(t, "settings"))
		for i := range all {
			at := chart.XY{X: float64(rapid.IntRange(0, 4).Draw(t, "wait")), Y: float64(rapid.IntRange(0, 4).Draw(t, "energy"))}
			all[i] = candidate{chart.Point{XY: at, Hollow: rapid.Bool().Draw(t, "completes fewer")}, i}
		}
		front := paretoFront(all)
		for _, c := range all {
			beaten := slices.ContainsFunc(all, func(o candidate) bool { return !o.Hollow && o.X <= c.X && o.Y <= c.Y && o.XY != c.XY })
			if slices.Contains(front, c) != (!beaten && !c.Hollow) {
				t.Fatalf("%v is misplaced: the front is %v", c, front)
			}
		}
	})
}

func TestEveryMetricHasWordsOfItsOwn(t *testing.T) {
	seen := map[string]bool{"": true}
	for _, m := range output.MetricColumns() {
		if words := quantities[m.Name]; seen[words] {
			t.Errorf("quantities has %q for %s", words, m.Name)
		}
		seen[quantities[m.Name]] = true
	}
}

func TestThinningKeepsPeaksAndMeans(t *testing.T) {
	s, values := sampling{clock: newClock(4 * columns)}, make([]float64, 4*columns)
	for i := range values {
		s.times = append(s.times, float64(i+1))
	}
	copy(values[40:], []float64{1, 9, 2, 4})
	low, mean, high := s.thin(values)
	if want := []chart.XY{{X: 42, Y: 1}, {X: 42, Y: 4}, {X: 42, Y: 9}}; len(mean) != columns ||
		!cmp.Equal(want, []chart.XY{low[10], mean[10], high[10]}, cmpopts.EquateApprox(0, 1e-9)) {
		t.Errorf("of %d columns, the eleventh has %v, %v and %v, want %v", len(mean), low[10], mean[10], high[10], want)
	}
}

func TestTheCumulativeCurveStepsAtEachWait(t *testing.T) {
	got := cumulative([]float64{8, 0, 2, 2}, func(wait float64) float64 { return wait / 16 })
	want := []chart.XY{{X: 0, Y: 25}, {X: 0.125, Y: 25}, {X: 0.125, Y: 75}, {X: 0.5, Y: 75}, {X: 0.5, Y: 100}, {X: 1, Y: 100}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
