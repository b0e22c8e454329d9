package drf

import (
	"slices"

	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/scheduler/internal/hosttree"
	"github.com/simctl/simctl/scheduler/internal/tiers"
)

// levels knows, from one round to the next, what the hosts would be without the jobs that yield to a priority.
// It takes no account of evictions.
type levels struct {
	plan  *scheduler.Plan
	watch *scheduler.Watch
	all   []*level
	other level // stands in for any priority that has none

	tiers   tiers.Index // finds hosts for other
	scratch prospect
}

// A level has the hosts' prospects at one priority.
type level struct {
	*levels
	priority  int64
	prospects []prospect // by host
	tree      *hosttree.Tree
	stale     []*scheduler.HostView
	isStale   []bool // by host
}

// A sorted level must hear of every change, so only so many priorities get one.
const mostLevels = 16

// changed is for a job that has begun or ceased to yield, which the plan cannot know.
func (ls *levels) changed(j *job) {
	for h := range j.task.Hosts() {
		ls.mark(h)
	}
}

func (ls *levels) mark(h *scheduler.HostView) {
	for _, l := range ls.all {
		l.mark(h)
	}
}

func (l *level) mark(h *scheduler.HostView) {
	if !l.isStale[h.Index()] {
		l.isStale[h.Index()], l.stale = true, append(l.stale, h)
	}
}

// of returns the level of a priority, which is valid until the plan changes or another is asked for.
func (ls *levels) of(p *scheduler.Plan, priority int64) *level {
	if ls.plan == nil {
		ls.plan, ls.watch = p, p.Watch()
	}
	i := slices.IndexFunc(ls.all, func(l *level) bool { return l.priority == priority })
	switch {
	case i < 0 && len(ls.all) == mostLevels:
		ls.other = level{levels: ls, priority: priority}
		return &ls.other
	case i < 0:
		i, ls.all = len(ls.all), append(ls.all, ls.newLevel(priority))
	}
	for _, h := range ls.watch.Changed() {
		ls.mark(h)
	}
	l := ls.all[i]
	for _, h := range l.stale {
		l.file(without(p, h, l.frees))
	}
	l.stale = l.stale[:0]
	return l
}

func (ls *levels) newLevel(priority int64) *level {
	hosts := ls.plan.Hosts()
	l := &level{
		levels: ls, priority: priority,
		prospects: make([]prospect, len(hosts)), tree: hosttree.New(len(hosts)), isStale: make([]bool, len(hosts)),
	}
	for i := range hosts {
		l.mark(&hosts[i])
	}
	return l
}

// sorted reports whether the level keeps its prospects, in the order in which a placement by key prefers them.
func (l *level) sorted() bool { return l.tree != nil }

func (l *level) frees(t *scheduler.Task) bool { return t.Priority < l.priority && jobOf(t).yields }

func (l *level) prospectOf(h *scheduler.HostView) prospect {
	if l.sorted() {
		return l.prospects[h.Index()]
	}
	return without(l.plan, h, l.frees)
}

// walk visits the prospects whose reach covers a request, until visit returns false.
func (l *level) walk(request scheduler.Resources, visit func(*prospect) bool) {
	if l.sorted() {
		l.tree.Walk(request, func(host int32) bool { return visit(&l.prospects[host]) })
		return
	}
	l.tiers.Walk(l.plan, request, l.priority, func(h *scheduler.HostView, _ tiers.Loss) bool {
		l.scratch = l.prospectOf(h)
		return !reach(&l.scratch).Covers(request) || visit(&l.scratch)
	})
}

func (l *level) file(p prospect) {
	i := p.Host.Index()
	if l.isStale[i] = false; l.prospects[i] == p {
		return
	}
	if l.prospects[i] = p; p.Host.Up() {
		l.tree.Set(int32(i), p.Key, reach(&p))
	} else {
		l.tree.Delete(int32(i))
	}
}
