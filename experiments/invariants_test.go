package experiments_test

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/internal/testenv"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/sim"
	"github.com/simctl/simctl/trace"
)

func TestEveryQueueKeepsTheInvariants(t *testing.T) {
	registry := experiments.DefaultRegistry()
	for _, queue := range selfContainedQueues() {
		t.Run(queue.Name, func(t *testing.T) {
			preemptive, preemptions, failures := false, 0, 0
			testenv.Property(t, func(r *rapid.T) {
				h := history{T: r, randomRun: drawRun(r, registry, queue)}
				h.run()
				h.checkLives()
				for _, a := range h.attempts {
					h.checkHost(a)
					h.checkTenant(a)
				}
				if !h.Topology.HasSleep() { // The records do not show who had hosts that were waking.
					h.checkNoTaskThatFitsWaits()
				}
				preemptive = preemptive || h.Policy.Rules.Preemption
				preemptions, failures = preemptions+h.summary.Preemptions, failures+h.summary.TaskFailures
			})
			if failures == 0 || preemptive && preemptions == 0 {
				t.Errorf("the runs had %d failures and %d preemptions, so one of those went untested", failures, preemptions)
			}
		})
	}
}

// A history is a run's records, from which alone it is checked.
type history struct {
	*rapid.T
	randomRun
	summary  sim.Summary
	tasks    []sim.TaskRecord // by row
	attempts []sim.AttemptRecord
	outages  []sim.OutageRecord
}

func appendTo[R any](list *[]R) func(*R) error {
	return func(r *R) error { *list = append(*list, *r); return nil }
}

func (h *history) run() {
	// The runs take milliseconds; the limit only turns one that never ends into a failure.
	ctx, cancel := context.WithTimeout(h.Context(), 20*time.Second)
	defer cancel()
	var err error
	h.summary, err = sim.Run(ctx, h.Config, sim.Sink{Task: appendTo(&h.tasks), Attempt: appendTo(&h.attempts), Outage: appendTo(&h.outages)})
	if err != nil {
		h.Fatal(err)
	}
	slices.SortFunc(h.tasks, func(a, b sim.TaskRecord) int { return cmp.Compare(a.Task.Row, b.Task.Row) })
}

func (h *history) require(holds bool, task *trace.Task, what string) {
	if !holds {
		h.Helper()
		h.Fatalf("task %s: %s\n%+v", task.ID, what, h.tasks[task.Row])
	}
}

func (h *history) checkLives() {
	if len(h.tasks) != len(h.Trace.Tasks) {
		h.Fatalf("%d of %d tasks ended", len(h.tasks), len(h.Trace.Tasks))
	}
	states := h.summary.States
	for row, r := range h.tasks {
		h.require(int(r.Task.Row) == row, r.Task, "must end once")
		h.require(r.State != sim.Unfinished, r.Task, "must not be left unfinished")
		h.require(r.State == sim.Skipped || r.Wait+r.Run == r.Finish-r.Ready, r.Task, "must wait or run from ready to finish")
		for _, parent := range r.Task.Parents {
			p := h.tasks[parent]
			h.require(r.State == sim.Skipped || p.State == sim.Completed && p.Finish <= r.Ready, r.Task, "must follow its parents")
		}
		h.checkAttempts(r)
		states[r.State]--
	}
	if slices.ContainsFunc(states[:], func(n int) bool { return n != 0 }) {
		h.Fatalf("the summary's states differ from the tasks' by %v", states)
	}
}

// wholeAttempts returns one record for each of a task's attempts, whose replicas must have run together.
func (h *history) wholeAttempts(r sim.TaskRecord) []sim.AttemptRecord {
	whole := make([]sim.AttemptRecord, r.Attempts)
	for _, a := range h.attempts {
		if a.Task.Row != r.Task.Row {
			continue
		}
		w := &whole[a.Attempt-1]
		h.require(w.Replicas == 0 || w.Start == a.Start && w.End == a.End && w.Outcome == a.Outcome, r.Task, "must start and stop whole")
		a.Replicas += w.Replicas
		*w = a
	}
	return whole
}

func (h *history) checkAttempts(r sim.TaskRecord) {
	var saved, lost, ran units.Time
	outcomes, free := map[sim.Outcome]int32{}, r.Ready
	for _, a := range h.wholeAttempts(r) {
		h.require(a.Replicas == r.Task.Replicas, r.Task, "must run all its replicas")
		h.require(a.Start >= free, r.Task, "must be ready, and not running, to start")
		h.require(h.Policy.Period == 0 || a.Start%h.Policy.Period == 0 || h.Topology.HasSleep(), r.Task, "must start at a multiple of the period")
		outcomes[a.Outcome]++
		free, ran = a.End, ran+a.End-a.Start

		length := a.End - a.Start
		if h.Suspend != nil && saved > 0 {
			length = max(length-h.Suspend.Resume, 0)
		}
		worked, kept := h.progress(length)
		if h.Suspend != nil && a.Outcome == sim.AttemptPreempted {
			kept = worked
		}
		if a.Outcome == sim.AttemptCompleted {
			h.require(saved+worked == r.Task.Duration, r.Task, "must do its work exactly")
		} else {
			h.require(saved+worked <= r.Task.Duration, r.Task, "must not work beyond its end")
			saved, lost = saved+kept, lost+worked-kept
		}
		if a.Outcome == sim.AttemptPreempted {
			h.require(h.Policy.Rules.Preemption && r.Task.Preemptible, r.Task, "must not be preempted")
			h.require(h.Topology.HasSleep() || slices.ContainsFunc(h.attempts, func(b sim.AttemptRecord) bool { return b.Start == a.End && b.Task.Row != a.Task.Row }),
				r.Task, "must be preempted only as another starts")
		}
	}
	h.require(int(r.Preemptions) <= h.MaxPreemptions, r.Task, "must be safe at max_preemptions")
	h.require(r.Preemptions == outcomes[sim.AttemptPreempted] && r.Failures == outcomes[sim.AttemptFailed], r.Task, "must count its interruptions")
	h.require((r.State == sim.Completed) == (outcomes[sim.AttemptCompleted] == 1), r.Task, "must complete by one attempt")
	h.require((r.State == sim.Failed) == (int(r.Failures) == h.MaxFailures), r.Task, "must fail at max_failures")
	h.require(r.Run == ran && r.Lost == lost, r.Task, "must have the run and lost time of its attempts")
}

// progress returns the work that an attempt of this length did, and how much of it is in checkpoints.
func (h *history) progress(length units.Time) (worked, kept units.Time) {
	c := h.Checkpoint
	for c.Interval > 0 && length >= c.Interval+c.Duration {
		length, kept = length-c.Interval-c.Duration, kept+c.Interval
	}
	if c.Interval > 0 {
		length = min(length, c.Interval)
	}
	return kept + length, kept
}

// runningAt returns the stays that were under way when an instant was over.
func (h *history) runningAt(now units.Time) (stays []sim.AttemptRecord) {
	for _, a := range h.attempts {
		if a.Start <= now && now < a.End {
			stays = append(stays, a)
		}
	}
	return stays
}

// checkHost looks at a host as an attempt starts there, since only that adds to what it runs.
func (h *history) checkHost(start sim.AttemptRecord) {
	host := h.Topology.Hosts[start.Host]
	h.require(host.Capacity.Covers(start.Task.Request) && start.Task.Selector.Matches(host.Labels), start.Task, "must suit its host")
	h.require(!start.Task.DistinctHosts || start.Replicas == 1, start.Task, "must have a host for each replica")
	for _, w := range h.Policy.Windows { // Later attempts are expected to take less than the estimate.
		h.require(start.Attempt > 1 || !slices.Contains(w.Hosts, int(start.Host)) || slices.Contains(w.Tenants, h.Trace.Tenants[start.Task.Tenant]) ||
			start.Start >= w.End || start.Start+start.Task.Estimate <= w.Start, start.Task, "must keep out of a reservation")
	}
	for _, o := range h.outages {
		h.require(o.Host != start.Host || o.End <= start.Start || o.Start >= start.End, start.Task, "must not run on a host that is down")
	}
	var allocated units.Resources
	tasks, replicas, isolated := 0, 0, false
	for _, a := range h.runningAt(start.Start) {
		if a.Host == start.Host {
			allocated = allocated.Plus(a.Task.Request.Times(int(a.Replicas)))
			tasks, replicas, isolated = tasks+1, replicas+int(a.Replicas), isolated || h.terms(a.Task).IsolatedHosts != nil
		}
	}
	limit := host.Capacity
	limit.Cores *= h.coreRatio
	h.require(limit.Covers(allocated), start.Task, "must stay within its host's capacity")
	if h.Policy.Queue.Plugin.Name == "pools" {
		slots := reflect.ValueOf(h.Policy.Queue.Options).Elem().FieldByName("Slots").Int()
		h.require(int64(replicas) <= slots, start.Task, "must have a slot")
		h.require(!isolated || tasks == 1, start.Task, "must not share an isolated host")
	}
}

func (h *history) terms(t *trace.Task) scheduler.Terms { return h.Tenants[h.Trace.Tenants[t.Tenant]] }

func (h *history) checkTenant(start sim.AttemptRecord) {
	var allocated units.Resources
	tasks, hosts := map[int32]bool{}, map[int32]bool{}
	for _, a := range h.runningAt(start.Start) {
		if a.Task.Tenant == start.Task.Tenant {
			allocated, tasks[a.Task.Row], hosts[a.Host] = allocated.Plus(a.Task.Request.Times(int(a.Replicas))), true, true
		}
	}
	terms := h.terms(start.Task)
	h.require(terms.Limit == nil || len(tasks) <= terms.Limit.Tasks && terms.Limit.Covers(allocated), start.Task, "must stay within its tenant's limit")
	if h.Policy.Queue.Plugin.Name == "pools" && terms.IsolatedHosts != nil {
		h.require(len(hosts) <= *terms.IsolatedHosts, start.Task, "must stay within its tenant's hosts")
	}
}
