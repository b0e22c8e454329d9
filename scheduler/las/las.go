// Package las is Tiresias' queue: the least attained service first, in a few levels. It needs no estimates.
//
// Each level is a list. A task joins the tail of the first, and drops to the tail of the next when its GPU time
// reaches a threshold. After each pass, a level's running tasks are ahead of its waiting ones.
package las

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/scheduler/internal/ranked"
	"github.com/simctl/simctl/scheduler/internal/tasktree"
)

type options struct {
	Thresholds []scheduler.Time `yaml:"thresholds" min:"1s" help:"the GPU times, rising, at which a task drops to the next level"`
}

// Validate checks the thresholds.
func (o options) Validate() error {
	if n := len(o.Thresholds); n == 0 || n >= mostLevels {
		return fmt.Errorf("found %d thresholds, want 1 to %d", n, mostLevels-1)
	}
	for i, threshold := range o.Thresholds[1:] {
		if threshold <= o.Thresholds[i] {
			return fmt.Errorf("the thresholds must rise, but %v follows %v", threshold, o.Thresholds[i])
		}
	}
	return nil
}

// Plugin describes the queue.
func Plugin() scheduler.Plugin {
	defaults := options{Thresholds: []scheduler.Time{3250 * scheduler.Second, 7200 * scheduler.Second}}
	return scheduler.QueuePlugin("las", "Tiresias' least attained GPU time first, suspending tasks that have had more", defaults,
		func(o options, rules scheduler.Rules) (scheduler.Queue, error) {
			rank := func(_ *scheduler.Plan, t *scheduler.Task) int64 { return jobOf(t).rank() }
			return &queue{Queue: ranked.New(rank), thresholds: o.Thresholds, head: middle, tail: middle},
				cmp.Or(o.Validate(), ranked.Check(rules, "las", "fifo"))
		}).WithRules(ranked.Rules).WithTraits(scheduler.Traits{Suspends: true})
}

// A rank is a level and a place in it. The places of running tasks count up from zero, and those of waiting ones both ways from the middle.
const (
	mostLevels = 1 << 10
	places     = 1 << 52
	middle     = places / 2
)

// A job is the queue's note on a task, for all its life.
type job struct {
	level int
	place int64
	ran   scheduler.Time // in the attempts that have ended
	// demotion is among the queue's while the task runs, with the time for its rank.
	demotion tasktree.Node[*scheduler.Task]
}

func jobOf(t *scheduler.Task) *job { return t.Note.(*job) }

func (j *job) rank() int64 { return int64(j.level)*places + j.place }

func byRank(a, b *scheduler.Task) int { return cmp.Compare(jobOf(a).rank(), jobOf(b).rank()) }

type queue struct {
	*ranked.Queue
	thresholds          []scheduler.Time
	running, head, tail int64 // the places last given out
	demotions           tasktree.Tree[*scheduler.Task]
	unsettled           []*scheduler.Task // started or demoted in this pass
}

// allowance returns how long a task may have run in all before it leaves its level, or Never.
// Tiresias counts whole seconds.
func (q *queue) allowance(t *scheduler.Task) scheduler.Time {
	level, gpus := jobOf(t).level, int64(t.Total().GPUs)
	if level == len(q.thresholds) || gpus == 0 {
		return scheduler.Never
	}
	seconds := (int64(q.thresholds[level]) + gpus - 1) / gpus // Both count thousandths.
	return scheduler.Time(seconds) * scheduler.Second
}

// demote takes a task that has run so long to the tail of the level that it has reached, if that is another.
func (q *queue) demote(t *scheduler.Task, ran scheduler.Time) {
	for j := jobOf(t); ran >= q.allowance(t); {
		q.tail++
		j.level, j.place = j.level+1, q.tail
	}
}

func (q *queue) Add(t *scheduler.Task) {
	if t.Note == nil {
		q.tail++
		t.Note = &job{place: q.tail}
	}
	j := jobOf(t)
	if q.demote(t, j.ran); j.place <= q.running {
		q.head--
		j.place = q.head
	}
	q.Queue.Add(t)
}

func (q *queue) Started(now scheduler.Time, t *scheduler.Task) {
	q.unsettled = append(q.unsettled, t)
	q.awaitDemotion(t)
	q.Queue.Started(now, t)
}

func (q *queue) awaitDemotion(t *scheduler.Task) {
	j, at := jobOf(t), q.allowance(t)
	if at != scheduler.Never {
		at += t.Start - j.ran
	}
	j.demotion.Key, j.demotion.Value = tasktree.Key{Rank: int64(at), Row: int64(t.Row)}, t
	q.demotions.Insert(&j.demotion)
}

func (q *queue) Stopped(now scheduler.Time, t *scheduler.Task) {
	j := jobOf(t)
	j.ran += now - t.Start
	q.demotions.Delete(&j.demotion)
}

func (q *queue) nextDemotion() (*scheduler.Task, scheduler.Time) {
	if n := q.demotions.Find(&tasktree.First, &tasktree.Key{Rank: math.MaxInt64}, nil); n != nil {
		return n.Value, scheduler.Time(n.Rank)
	}
	return nil, scheduler.Never
}

func (q *queue) Pass(p *scheduler.Plan) scheduler.Time {
	q.unsettled = q.unsettled[:0]
	for t, at := q.nextDemotion(); at <= p.Now(); t, at = q.nextDemotion() {
		q.demotions.Delete(&jobOf(t).demotion)
		q.unsettled = append(q.unsettled, t)
	}
	slices.SortFunc(q.unsettled, scheduler.ByArrival)
	for _, t := range q.unsettled {
		q.demote(t, jobOf(t).ran+p.Now()-t.Start)
		q.awaitDemotion(t)
		q.Demoted(t)
	}
	q.Queue.Pass(p)
	q.settle(p.Commit())
	_, wake := q.nextDemotion()
	return wake
}

// settle moves each level's running tasks ahead of its waiting ones, and otherwise keeps their order.
func (q *queue) settle(suspended []*scheduler.Task) {
	slices.SortFunc(q.unsettled, byRank)
	for _, t := range q.unsettled {
		if j := jobOf(t); t.Running() && j.place > q.running {
			q.running++
			j.place = q.running
		}
	}
	for _, t := range slices.Backward(slices.SortedFunc(slices.Values(suspended), byRank)) {
		q.Add(t)
	}
}
