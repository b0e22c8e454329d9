package spec

import (
	"fmt"
	"slices"

	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/topology"
	"github.com/simctl/simctl/trace"
)

// effects finds the settings that cannot change a run, given its tasks and hosts. Where there is
// doubt a setting counts as used. What shows without the tasks is noted as the settings are decoded.
type effects struct {
	settings.Decoder // for its Effects
	*Run
	hosts   *topology.Topology
	tasks   *trace.Trace
	builtIn *scheduler.Registry
}

func (e *effects) note(used bool, place input.Place, whyNot string) {
	e.WarnUnless(used, place, "this setting has no effect, since %s", whyNot)
}

// given is note for a key that may be absent. Only then does it ask used, which may look at every task.
func (e *effects) given(s settings.Source, key string, used func() bool, whyNot string) {
	if s.Has(key) {
		e.note(used(), s.At(key), whyNot)
	}
}

func (e *effects) noteAll() {
	if len(e.tasks.Tasks) == 0 {
		return
	}
	e.noteSpeeds()
	e.notePace()
	e.noteContention()
	e.noteFilters()
	e.noteQueue()
	e.noteTenants()
}

// some returns the question whether any task is like that.
func (e *effects) some(like func(*trace.Task) bool) func() bool {
	return func() bool {
		for i := range e.tasks.Tasks {
			if like(&e.tasks.Tasks[i]) {
				return true
			}
		}
		return false
	}
}

// asks returns the question whether any task asks for a resource.
func (e *effects) asks(resource string) func() bool {
	return e.some(func(t *trace.Task) bool {
		return resource == "cores" || resource == "memory" && t.Request.Memory > 0 || resource == "gpus" && t.Request.GPUs > 0
	})
}

// isBuiltIn reports whether a plug-in is one of simctl's own. Any other may read anything.
func (e *effects) isBuiltIn(c scheduler.Choice) bool {
	_, err := e.builtIn.Find(c.Plugin.Kind, c.Plugin.Name)
	return err == nil
}

func (e *effects) allBuiltIn() bool {
	p := &e.Scheduler.Placement
	return e.isBuiltIn(e.Scheduler.Queue.choice) &&
		!slices.ContainsFunc(p.Filters, func(f Filter) bool { return !e.isBuiltIn(f.choice) }) &&
		!slices.ContainsFunc(p.Weighers, func(w Weigher) bool { return !e.isBuiltIn(w.choice) })
}

// noteSpeeds lets the first group that gives a speed stand for all.
func (e *effects) noteSpeeds() {
	var groups []HostGroup
	for _, c := range e.Topology.Clusters {
		groups = append(groups, c.Hosts...)
	}
	if i := slices.IndexFunc(groups, func(g HostGroup) bool { return g.Has("speed") }); i >= 0 {
		weighed := slices.ContainsFunc(e.Scheduler.Placement.Weighers, func(w Weigher) bool { return w.Name.Name == "VCpuCapacity" })
		e.note(len(e.tasks.Fragments) > 0 || weighed || !e.allBuiltIn() || e.some(asksSpeed)(), groups[i].At("speed"),
			"the workload has no fragments and no task asks for a speed; a task takes its recorded time on any core, and only pace shortens it")
	}
	noted := false
	for _, g := range groups {
		switch {
		case !g.Has("gpu_speed"):
		case !g.hasGPUs():
			e.note(false, g.At("gpu_speed"), "these hosts have no GPUs")
		case !noted:
			e.note(e.tasks.GPUUsage != nil || !e.allBuiltIn(), g.At("gpu_speed"), "the workload has no fragments with GPU usage to set against it")
			noted = true
		}
	}
}

func asksSpeed(t *trace.Task) bool { return t.Speed > 0 }

// overcommitted has the resource that each of these filters may give out more than once.
var overcommitted = map[string]string{"VCpu": "cores", "Ram": "memory", "VGpu": "gpus"}

// option returns the value of a plug-in's option, or the zero value if it has none like that.
func option[T any](c settings.Choice, key string) (value T) {
	for _, f := range settings.Fields(c.Options) {
		if f.Key == key {
			value, _ = f.Value.Interface().(T)
		}
	}
	return value
}

func (e *effects) noteContention() {
	if e.Contention != "slow" {
		return
	}
	overloads := func(f Filter) bool {
		ratio := option[float64](f.Name, "ratio")
		return ratio > 1 && (f.Name.Name == "VGpu" && e.asks("gpus")() ||
			f.Name.Name == "VCpu" && e.some(func(t *trace.Task) bool { return t.Utilization*ratio > 1 })())
	}
	e.note(len(e.tasks.Fragments) > 0 || !e.allBuiltIn() || slices.ContainsFunc(e.Scheduler.Placement.Filters, overloads), e.contentionAt,
		"no host can be overloaded; that takes fragments, or a ratio in the filter VCpu or VGpu that lets tasks demand more than there is")
}

func (e *effects) noteFilters() {
	for _, f := range e.Scheduler.Placement.Filters {
		if !f.listed {
			continue
		}
		switch name := f.Name.Name; name {
		case "Ram", "VGpu":
			if option[float64](f.Name, "ratio") != 1 {
				e.given(f.Source, "ratio", e.asks(overcommitted[name]), "no task asks for "+overcommitted[name])
			}
		case "SameHost", "DifferentHost", "DifferentRack":
			grouped := e.some(func(t *trace.Task) bool { return t.Replicas > 1 || t.AffinityGroup != "" })
			e.note(grouped(), f.Place(), "no task has an affinity_group or several replicas")
		case "VCpuCapacity":
			e.note(e.some(asksSpeed)(), f.Place(), "no task asks for a speed")
		}
	}
}

func (e *effects) noteQueue() {
	s, first := &e.Scheduler, &e.tasks.Tasks[0]
	switch q := &s.Queue; q.Name.Name {
	case "drf":
		asked := func() bool {
			return slices.ContainsFunc(option[[]string](q.Name, "resources"), func(resource string) bool { return e.asks(resource)() })
		}
		e.given(q.Source, "resources", asked, "no task asks for any of these, so every tenant's share stays zero")
	case "las":
		e.WarnUnless(e.asks("gpus")(), s.At("queue"), "las counts GPU time and no task asks for GPUs, so none is ever demoted")
	case "srtf":
		if option[string](q.Name, "by") == "gpu_time" {
			e.WarnUnless(e.asks("gpus")(), q.At("by"), "no task asks for GPUs, so all rank alike and go by arrival")
		}
	case "slurm":
		e.noteSlurm()
	case "fairshare":
		e.given(q.Source, "half_life", e.severalTenants, "the workload has one tenant")
	}
	switch {
	case !s.Preemption:
	case s.Queue.Name.Name == "priority" && !e.some(func(t *trace.Task) bool { return t.Priority != first.Priority })():
		e.given(s.Source, "preemption", never, "all tasks have the same priority")
	default:
		e.given(s.Source, "preemption", e.some(func(t *trace.Task) bool { return t.Preemptible }), "no task is preemptible")
	}
	if s.MaxWait != nil && e.Until != nil {
		e.note(*s.MaxWait < *e.Until, s.At("max_wait"), "until ends the run before any task has waited so long")
	} else if s.MaxWait != nil {
		e.note(true, s.At("max_wait"), "")
	}
	if s.deferral != nil {
		e.WarnUnless(e.some(func(t *trace.Task) bool { return t.Deferrable && t.Deadline != units.Never })(), s.At("defer"),
			"deferral has no effect, since no task is deferrable and has a deadline; see workload.override.deferrable and workload.deadline_factor")
	}
}

// unkeptJobs warns of what jobs ask for and only the queue slurm keeps.
func (e *effects) unkeptJobs() []string {
	q := &e.Scheduler.Queue
	if q.Name.Name == "slurm" || !e.isBuiltIn(q.choice) {
		return nil
	}
	n := 0
	for i := range e.tasks.Tasks {
		if j := e.tasks.Tasks[i].Job; j != nil && (j.Exclusive || j.Hosts > 0) {
			n++
		}
	}
	if n == 0 {
		return nil
	}
	return []string{fmt.Sprintf("only the queue slurm gives a task exclusive hosts, or a set number of them; here tasks share hosts, and take any number; such tasks: %d", n)}
}

func never() bool { return false }

func (e *effects) severalTenants() bool {
	return e.some(func(t *trace.Task) bool { return t.Tenant != e.tasks.Tasks[0].Tenant })()
}

func (e *effects) noteTenants() {
	queue := e.Scheduler.Queue.choice
	for _, name := range e.Tenants.names() {
		tenant, index := e.Tenants[name], int32(slices.Index(e.tasks.Tenants, name))
		if index < 0 {
			continue
		}
		if queue.Plugin.Traits.Weight && e.isBuiltIn(queue) {
			e.given(tenant.Source, "weight", e.severalTenants, "the workload has one tenant")
		}
		if l := tenant.Limit; l != nil {
			e.given(l.Source, "memory", e.some(func(t *trace.Task) bool { return t.Tenant == index && t.Request.Memory > 0 }), "no task of the tenant asks for memory")
			e.given(l.Source, "gpus", e.some(func(t *trace.Task) bool { return t.Tenant == index && t.Request.GPUs > 0 }), "no task of the tenant asks for GPUs")
		}
	}
}
