package scheduler

import (
	"errors"
	"fmt"
)

// A Policy describes a scheduler. It is immutable, and runs may share it.
type Policy struct {
	Placement Placement
	Queue     Choice
	Rules     Rules

	// Period puts each pass off to the next multiple of it. Zero: a pass follows at once.
	Period Time
	// MaxWait ends a task that has waited so long in one stretch. Nil: no limit.
	MaxWait *Time
	// Windows reserve hosts, under any queue.
	Windows []Window
}

// Check returns an error, in words for the user, if the queue cannot follow the rules.
func (p *Policy) Check() error {
	var plugins instances
	queue, err := plugins.build(p.Queue, p.Rules)
	if err != nil {
		return err
	}
	if _, books := queue.(Booker); !books && p.Rules.Backfill == BackfillConservative {
		err = fmt.Errorf("the queue %s cannot backfill by conservative, since it books no hosts; use greedy or none", p.Queue.Plugin.Name)
	}
	return errors.Join(err, plugins.err(), plugins.close())
}

// Placement says where a replica goes: among the hosts that fit it and pass every
// filter, to the one whose weighers' terms have the highest sum.
type Placement struct {
	Filters  []Choice
	Weighers []Term // none: the first host in the topology
	// SubsetSize, if above 1, draws uniformly among that many best hosts.
	SubsetSize int
	// Random draws uniformly among all hosts, in place of Weighers and SubsetSize.
	Random bool
	// RandomDevice draws the GPU for a fraction uniformly among those with room, in place of any weigher's choice.
	RandomDevice bool
	Locality     Locality
}

// A Term is one weigher's part in a host's score.
type Term struct {
	Weigher    Choice
	Multiplier float64
	// Unscaled uses the raw value. Otherwise it is first scaled to [0, 1] over the
	// hosts that are eligible.
	Unscaled bool
}

// Rules are the settings that queue disciplines have in common.
type Rules struct {
	Backfill Backfill
	// Depth bounds the waiting tasks that a pass looks at behind a blocked one. Zero: no bound.
	Depth int
	// MaxSkips has a task stop the pass under BackfillGreedy, once later tasks have started ahead
	// of it in that many passes. Zero: it never does.
	MaxSkips int
	// PartitionBy names a label. Each value that selectors give it has its own blocked task.
	PartitionBy string
	// Preemption lets the discipline take running tasks off their hosts.
	Preemption bool
	// Defer, if not nil, keeps tasks from the discipline, which need know nothing of it.
	Defer *Deferral
}

// A Deferral holds back each deferrable task that has a deadline while carbon is not low, at
// the longest until its deadline less its estimate.
type Deferral struct {
	Short, Long Threshold // for an estimate under two hours, and for the others
	// Pause also takes such tasks off their hosts, with their work kept, while carbon is above it.
	Pause *Threshold
	// ByPrice has the price stand in for carbon.
	ByPrice bool
}

// A Threshold is a carbon intensity that moves with the carbon trace. Sizes count its rows.
type Threshold struct {
	// With a Forecast, it is that which a Share of the Forecast - 1 rows to come are under.
	Share    float64
	Forecast int
	// With none, it is the mean of the last Window rows.
	Window int
}

// Partition names the part of the queue that a task is in.
func (r *Rules) Partition(t *Task) string { return t.Selector.Choice(r.PartitionBy) }

// Backfill says what a pass does behind the first task that does not fit, the blocked one.
type Backfill uint8

// The kinds of backfilling.
const (
	BackfillNone         Backfill = iota // the pass stops
	BackfillGreedy                       // every later task that fits starts
	BackfillEasy                         // as greedy, unless by the estimates that would delay the blocked task
	BackfillConservative                 // as greedy, unless by the estimates that would delay any earlier task
)

func (b Backfill) String() string { return [...]string{"none", "greedy", "easy", "conservative"}[b] }
