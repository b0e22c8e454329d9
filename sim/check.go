package sim

import (
	"errors"
	"fmt"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/trace"
)

// Check returns an error if cfg lacks a part, or its parts do not go together. Run calls it too.
func (cfg *Config) Check() error {
	if err := cfg.checkParts(); err != nil {
		return err
	}
	if err := cfg.Policy.Check(); err != nil {
		return input.Place{}.Wrap(err)
	}
	if err := cfg.checkPowerCaps(); err != nil {
		return err
	}
	return cfg.checkSignals(cfg.latestEnd())
}

// checkParts finds the slips in a Config that a program has put together. One from files has none.
func (cfg *Config) checkParts() error {
	switch {
	case cfg.Topology == nil || cfg.Trace == nil:
		return errors.New("a Config needs a Topology and a Trace")
	case cfg.Policy.Queue.Plugin.Kind != scheduler.KindQueue:
		return errors.New("a Config needs a Policy.Queue, such as fifo.Plugin().Choose()")
	}
	for i, c := range cfg.Topology.Clusters {
		if p := c.Price; p != nil && len(p.PerKWh) != max(len(p.UnixMilli), len(p.Daily), 1) {
			return fmt.Errorf("Topology.Clusters[%d] needs a Price with one PerKWh for each of its times", i)
		}
	}
	for i, h := range cfg.Topology.Hosts {
		switch {
		case h.Spec == nil || h.Capacity.Cores <= 0 || h.Speed <= 0:
			return fmt.Errorf("Topology.Hosts[%d] needs a Spec with cores and a Speed", i)
		case h.Cluster < 0 || h.Cluster >= len(cfg.Topology.Clusters):
			return fmt.Errorf("Topology.Hosts[%d] has a Cluster that is not in Topology.Clusters", i)
		}
	}
	taken := make([]bool, len(cfg.Trace.Tasks)) // by row
	for i := range cfg.Trace.Tasks {
		if want := taskLacks(cfg.Trace, i, taken); want != "" {
			return fmt.Errorf("Trace.Tasks[%d] needs %s", i, want)
		}
	}
	return nil
}

// taskLacks returns what a task needs and does not have, or else takes its row.
func taskLacks(tr *trace.Trace, i int, taken []bool) string {
	t := &tr.Tasks[i]
	switch {
	case t.Details == nil:
		return "Details, such as trace.NoDetails"
	case t.Row < 0 || int(t.Row) >= len(taken) || taken[t.Row]:
		return "a Row of its own, below the number of tasks"
	case t.Submit < 0 || t.Submit < tr.Tasks[max(i-1, 0)].Submit:
		return "a Submit that is not before zero or the previous task's"
	case t.Replicas < 1 || t.Request.Cores <= 0 || t.Duration < 0:
		return "Replicas, a Request for cores, and a Duration that is not negative"
	case t.Tenant < 0 || int(t.Tenant) >= len(tr.Tenants):
		return "a Tenant that is in Trace.Tenants"
	case t.Fragments.From > t.Fragments.To || int(t.Fragments.To) > len(tr.Fragments):
		return "Fragments that are in Trace.Fragments"
	}
	taken[t.Row] = true
	return ""
}

// Rejections counts, by reason, the tasks that cfg could never start even with every host up.
func Rejections(cfg Config) (map[string]int, error) {
	if err := cfg.checkParts(); err != nil {
		return nil, err
	}
	counts, pool := map[string]int{}, newTaskPool(&cfg)
	s, err := cfg.newScheduler(pool.tenants, scheduler.Driver{})
	if err != nil {
		return nil, err
	}
	for i := range cfg.Trace.Tasks {
		source := &cfg.Trace.Tasks[i]
		t := pool.get(source.Submit, source)
		if reason := s.Refusal(source.Submit, &t.Task); reason != "" {
			counts[reason]++
		}
		pool.put(t)
	}
	if err := errors.Join(s.Err(), s.Close()); err != nil {
		return nil, err
	}
	return counts, nil
}
