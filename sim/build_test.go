package sim_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/google/go-cmp/cmp"

	"github.com/simctl/simctl/filters"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/scheduler/fifo"
	"github.com/simctl/simctl/sim"
	"github.com/simctl/simctl/sim/failure"
	"github.com/simctl/simctl/topology"
	"github.com/simctl/simctl/trace"
	"github.com/simctl/simctl/weighers"
)

const second = units.Second

// tb is what testing.T and rapid.T have in common.
type tb interface {
	Helper()
	Errorf(string, ...any)
	Fatalf(string, ...any)
}

// host returns the spec of a 1 GHz host that draws 100 W to 300 W.
func host(cores, gib int) *topology.Spec {
	return &topology.Spec{
		Capacity: units.Resources{Cores: units.Millicores(cores) * units.Core, Memory: units.MiB(gib) * units.GiB},
		Speed:    1000, Power: topology.Power{Idle: 100, Max: 300},
	}
}

// job returns a task of one replica at full utilization, with times in seconds.
func job(submit, duration float64, cores int) trace.Task {
	length := units.Time(duration * 1000)
	return trace.Task{
		Replicas: 1, Submit: units.Time(submit * 1000), Duration: length, Estimate: length,
		Request: units.Resources{Cores: units.Millicores(cores) * units.Core}, Utilization: 1,
		Preemptible: true, Details: trace.NoDetails,
	}
}

func down(host int, from, to units.Time) failure.Outage {
	return failure.Outage{Host: host, Start: from, End: to}
}

func plugin(kind scheduler.Kind, name string) scheduler.Plugin {
	all := slices.Concat(filters.Plugins(), weighers.Plugins())
	return all[slices.IndexFunc(all, func(p scheduler.Plugin) bool { return p.Kind == kind && p.Name == name })]
}

// overcommit is a filter that sets the ratio of cores.
type overcommit float64

func (o overcommit) Overcommit(r *scheduler.Ratios)                  { r.Cores = float64(o) }
func (overcommit) Keep(*scheduler.HostView, *scheduler.Request) bool { return true }

func (o overcommit) filters() []scheduler.Choice {
	build := func(scheduler.NoOptions) scheduler.Filter { return o }
	return []scheduler.Choice{scheduler.FilterPlugin("Overcommit", "", scheduler.NoOptions{}, build).Choose()}
}

// config returns an audited first-fit run. The tasks must be in order of submission.
func config(hosts []*topology.Spec, tasks ...trace.Task) sim.Config {
	topo := &topology.Topology{Clusters: []topology.Cluster{{Name: "main"}}}
	for i, spec := range hosts {
		topo.Hosts = append(topo.Hosts, topology.Host{Name: fmt.Sprint("h", i), Rack: "r", Spec: spec})
	}
	for i := range tasks {
		tasks[i].ID, tasks[i].Row = strconv.Itoa(i), int32(i)
	}
	return sim.Config{
		Topology: topo, Trace: &trace.Trace{Tasks: tasks, Tenants: []string{"default"}},
		Policy: scheduler.Policy{Queue: fifo.Plugin().Choose()}, MaxFailures: 10, Audit: true,
	}
}

func hosts(n int, spec *topology.Spec) []*topology.Spec {
	return slices.Repeat([]*topology.Spec{spec}, n)
}

// withFragments gives a task usage over time.
func withFragments(cfg *sim.Config, task int, fragments ...trace.Fragment) {
	tr := cfg.Trace
	t := &tr.Tasks[task]
	t.Fragments.From, t.Duration = uint32(len(tr.Fragments)), 0
	tr.Fragments = append(tr.Fragments, fragments...)
	t.Fragments.To = uint32(len(tr.Fragments))
	for _, f := range fragments {
		t.Duration += f.Duration
	}
	t.Estimate = t.Duration
}

// A result is everything that a run gave out.
type result struct {
	sim.Summary
	tasks                       []sim.TaskRecord // by row
	attempts                    []sim.AttemptRecord
	hosts                       []sim.HostRecord
	outages                     []sim.OutageRecord
	clusterSamples, hostSamples []sim.Sample
}

func collect[R any](list *[]R) func(*R) error {
	return func(r *R) error { *list = append(*list, *r); return nil }
}

func run(t tb, cfg sim.Config) *result {
	t.Helper()
	r := &result{}
	var err error
	r.Summary, err = sim.Run(context.Background(), cfg, sim.Sink{
		Task: collect(&r.tasks), Attempt: collect(&r.attempts), Host: collect(&r.hosts), Outage: collect(&r.outages),
		ClusterSample: collect(&r.clusterSamples), HostSample: collect(&r.hostSamples),
	})
	if err != nil {
		t.Fatalf("Run: %v", err)
	}
	slices.SortFunc(r.tasks, func(a, b sim.TaskRecord) int { return int(a.Task.Row - b.Task.Row) })
	return r
}

// wantEnds checks each task's state and the time at which it reached it, as in "completed 10s".
func (r *result) wantEnds(t tb, want ...string) {
	t.Helper()
	var got []string
	for _, task := range r.tasks {
		got = append(got, fmt.Sprintf("%v %gs", task.State, task.Finish.Seconds()))
	}
	equal(t, "ends", got, want)
}

func equal[T any](t tb, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func near(t tb, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-9*max(1, math.Abs(want))) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}
