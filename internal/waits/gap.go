package waits

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/simctl/simctl/internal/format"
)

// FarApart begins the warning that a run's waits are not those that its trace recorded.
const FarApart = "Simulated and recorded waits are far apart"

// A Gap sets the mean wait of some tasks beside the one that was recorded for them, in seconds.
type Gap struct {
	Partition           string
	Tasks               int
	Simulated, Recorded float64
}

// Wide reports whether the simulated mean is off by more than a fifth, which is about twice what
// Slurm's differs by when it is given the same jobs again, and by more than 30 s, one cycle of its backfilling.
func (g Gap) Wide() bool { return math.Abs(g.Simulated-g.Recorded) > max(g.Recorded/5, 30) }

// String gives the error and its direction: "12% too short", or "40s too long" where a share would say little.
func (g Gap) String() string {
	off, direction := math.Abs(g.Simulated-g.Recorded), " too long"
	if g.Simulated < g.Recorded {
		direction = " too short"
	}
	switch share := off / g.Recorded; {
	case off < 0.0005: // Times are whole milliseconds.
		return "none"
	case g.Recorded < 1 || share >= 10:
		return format.Span(off) + direction
	case share < 0.01:
		return "under 1%"
	default:
		return fmt.Sprintf("%.0f%%%s", 100*share, direction)
	}
}

// Wide returns the wide gaps in words, those with the most tasks first, or "" if there is none.
func Wide(gaps []Gap) string {
	const most = 5
	wide := slices.DeleteFunc(slices.Clone(gaps), func(g Gap) bool { return !g.Wide() })
	slices.SortStableFunc(wide, func(a, b Gap) int { return b.Tasks - a.Tasks })
	var each []string
	for _, g := range wide[:min(len(wide), most)] {
		each = append(each, fmt.Sprintf("%s in %s (%s)", g, format.OneLine(cmp.Or(g.Partition, "no partition")), format.Count(g.Tasks, "task")))
	}
	if more := len(wide) - most; more > 0 {
		each = append(each, "and far off in "+format.Count(more, "other partition"))
	}
	return strings.Join(each, ", ")
}

// Warning returns what to tell the user of the gaps of a run's partitions, or "" if none is wide.
func Warning(gaps []Gap) string {
	how := Wide(gaps)
	if how == "" {
		return ""
	}
	if len(gaps) == 1 {
		how = gaps[0].String()
	}
	return FarApart + ": the simulated mean is " + how +
		", so this model is not yet the cluster that the trace came from. Unless it is meant to differ, check the hosts, the queue, backfilling and tenants' limits."
}
