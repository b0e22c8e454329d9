package columns

import (
	"slices"
	"strings"

	pq "github.com/simctl/simctl/internal/parquetout"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/sim"
)

// Tasks returns the columns of the table with a row for each task.
func (r *Run) Tasks() []pq.Column[sim.TaskRecord] {
	type row = sim.TaskRecord
	anyCarbon := r.top.HasCarbon()
	hasCarbon := func(t *row) bool {
		return anyCarbon && (t.Host == sim.NoHost || t.CarbonGrams > 0 || r.hostHasCarbon(t.Host))
	}
	return r.withKept([]pq.Column[row]{
		runColumn[row](r),
		pq.Text("task_id", "The task's id in the trace.", func(t *row) string { return t.Task.ID }),
		pq.Enum("tenant", "Whose task it is.", r.trace.Tenants, func(t *row) int32 { return t.Task.Tenant }),
		pq.Int("priority", "", "Larger is more important.", func(t *row) int64 { return t.Task.Priority }),
		pq.Int("replicas", "", "Pieces that start and stop together.", func(t *row) int32 { return t.Task.Replicas }),
		pq.Float("cores", "cores", "Cores asked for each replica.", func(t *row) float64 { return t.Task.Request.Cores.Float() }),
		pq.Int("memory_mib", "MiB", "Memory asked for each replica.", func(t *row) units.MiB { return t.Task.Request.Memory }),
		pq.Float("gpus", "GPUs", "GPUs asked for each replica.", func(t *row) float64 { return t.Task.Request.GPUs.Float() }),
		textOrNull("selector", "The labels that its hosts must have; null if any host will do.",
			func(t *row) string { return t.Task.Selector.String() }),
		pq.Int("duration_ms", "ms", "The length of its work.", func(t *row) units.Time { return t.Task.Duration }),
		pq.Int("estimate_ms", "ms", "The length that the scheduler was told.", func(t *row) units.Time { return t.Task.Estimate }),

		pq.Enum("state", "How it ended: completed, rejected, failed, expired, skipped, timed_out, cancelled or unfinished.",
			namesTo(sim.Cancelled), func(t *row) int32 { return int32(t.State) }),
		textOrNull("reason", "Why it did not complete; null if it did.", func(t *row) string { return t.Reason }),
		pq.Int("submit_ms", "ms", "When it was submitted.", func(t *row) units.Time { return t.Task.Submit }),
		timeOrNull("ready_ms", "When it became ready to run; null if it never did.", func(t *row) units.Time { return t.Ready }),
		timeOrNull("start_ms", "When its first attempt started; null if it never ran.", func(t *row) units.Time { return t.Start }),
		timeOrNull("finish_ms", "When it reached its state.", func(t *row) units.Time { return t.Finish }),
		timeOrNull("wait_ms", "All its time in the queue.", func(t *row) units.Time { return t.Wait }),
		pq.Int("run_ms", "ms", "The length of all its attempts.", func(t *row) units.Time { return t.Run }),
		pq.Int("lost_ms", "ms", "Work undone by failures and preemptions.", func(t *row) units.Time { return t.Lost }),
		pq.Float("slowdown", "", "max(1, (finish - ready) / max(duration, 10 s)), the duration being at the paces that it had; null unless it completed.",
			(*row).Slowdown).When(func(t *row) bool { return t.State == sim.Completed }),

		pq.Int("attempts", "", "Times that it started.", func(t *row) int32 { return t.Attempts }),
		pq.Int("task_failures", "", "Times that a host failure interrupted it.", func(t *row) int32 { return t.Failures }),
		pq.Int("preemptions", "", "Times that it was preempted.", func(t *row) int32 { return t.Preemptions }),
		pq.Enum("host", "The host of its last attempt's first replica; null if it never ran.",
			r.hostNames, func(t *row) int32 { return t.Host }).When(func(t *row) bool { return t.Host != sim.NoHost }),
		pq.Float("energy_j", "J", "Its share of its hosts' energy, by allocated cores.", func(t *row) float64 { return t.Joules }),
		pq.Float("carbon_g", "g", "Carbon emitted for that energy; null where no intensity is known.",
			func(t *row) float64 { return t.CarbonGrams }).When(hasCarbon),
		timeOrNull("deadline_ms", "When it was to be finished; null if it has no deadline.",
			func(t *row) units.Time { return t.Task.Deadline }),
		timeOrNull("recorded_wait_ms", "What it waited in the real system; null if the trace does not say.",
			func(t *row) units.Time { return t.Task.RecordedWait }),
	})
}

// withKept adds the columns that the user has kept of the trace. One that is named like
// another, in any letter case, gets "trace." in front.
func (r *Run) withKept(columns []pq.Column[sim.TaskRecord]) []pq.Column[sim.TaskRecord] {
	for i, name := range r.trace.KeptColumns {
		for slices.ContainsFunc(columns, func(c pq.Column[sim.TaskRecord]) bool { return strings.EqualFold(c.Name, name) }) {
			name = "trace." + name
		}
		columns = append(columns, textOrNull(name, "Kept from the trace; null where that is empty.",
			func(t *sim.TaskRecord) string { return t.Task.Kept[i] }))
	}
	return columns
}

// Attempts returns the columns of the table with a row for each attempt and host.
func (r *Run) Attempts() []pq.Column[sim.AttemptRecord] {
	type row = sim.AttemptRecord
	return []pq.Column[row]{
		runColumn[row](r),
		pq.Text("task_id", "The task's id in the trace.", func(a *row) string { return a.Task.ID }),
		pq.Int("attempt", "", "Which of the task's attempts, from 1.", func(a *row) int32 { return a.Attempt }),
		pq.Enum("host", "The host's name.", r.hostNames, func(a *row) int32 { return a.Host }),
		pq.Int("replicas", "", "The task's replicas on this host.", func(a *row) int32 { return a.Replicas }),
		pq.Int("start_ms", "ms", "When the attempt started.", func(a *row) units.Time { return a.Start }),
		pq.Int("end_ms", "ms", "When it ended, or the run did.", func(a *row) units.Time { return a.End }),
		pq.Enum("outcome", "How it ended: completed, failed, preempted, paused, timed_out or unfinished.",
			namesTo(sim.AttemptTimedOut), func(a *row) int32 { return int32(a.Outcome) }),
		textOrNull("devices", "The numbers of the host's GPUs that it had, from 0, such as 0,3; null if it had none, or a replica over 1,024.",
			func(a *row) string { return a.Devices }),
		pq.Int("lost_ms", "ms", "Work undone by the failure or preemption that ended it; the same for each of its hosts.", func(a *row) units.Time { return a.Lost }),
	}
}
