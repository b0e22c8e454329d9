package spec

import (
	"maps"
	"slices"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/label"
	"github.com/simctl/simctl/trace"
)

// withoutSlurm warns someone who tries an order of their own on a twin that more has changed than the order.
func (e *effects) withoutSlurm() []string {
	s := &e.Scheduler
	if !s.Queue.choice.Plugin.Traits.External || s.Has("backfill") || !e.some(func(t *trace.Task) bool { return t.Job != nil })() {
		return nil
	}
	return []string{"your order replaces all of the queue slurm, so nothing is backfilled, one partition blocks another, and Slurm's limits do not hold; " +
		"to come near it, set scheduler.backfill to easy and scheduler.partition_by to partition"}
}

// noteSlurm covers the options of the queue slurm. A site lists accounts, QOS and partitions that its log never
// shows, so only a name that --set or a sweep brings in is taken for a slip.
func (e *effects) noteSlurm() {
	q := &e.Scheduler.Queue
	e.given(q.Source, "weights", func() bool { return option[string](q.Name, "priority") != "basic" }, "priority is basic, and not multifactor")

	qos, partitions := map[string]bool{"normal": true}, map[string]bool{}
	for i := range e.tasks.Tasks {
		t := &e.tasks.Tasks[i]
		if t.Job != nil && t.Job.QOS != "" {
			qos[t.Job.QOS] = true
		}
		for _, name := range t.Selector.Values(label.Partition) {
			partitions[name] = true
		}
	}
	check := func(key, noun, referredBy string, used []string, referrers string) {
		for _, entry := range q.Entries(referrers) {
			if name := entry.Get(referredBy); name != nil {
				used = append(used, name.Text)
			}
		}
		for name, entry := range q.Entries(key) {
			if entry.IsEdited() {
				e.note(slices.Contains(used, name), entry.Place, "no task has the "+noun+" "+name+"; "+input.Suggest(name, used))
			}
		}
	}
	check("accounts", "account", "parent", append(slices.Clip(e.tasks.Tenants), "root"), "accounts")
	check("qos", "QOS", "qos", slices.Sorted(maps.Keys(qos)), "partitions")
	check("partitions", "partition", "", slices.Sorted(maps.Keys(partitions)), "")
}
