package experiments_test

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/internal/testenv"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/sim"
	"github.com/simctl/simctl/topology"
	"github.com/simctl/simctl/trace"
)

// repace returns a copy of a topology with other paces.
func repace(old *topology.Topology, pace func(*topology.Spec) float64) *topology.Topology {
	topo, specs := *old, map[*topology.Spec]*topology.Spec{}
	topo.Hosts = slices.Clone(old.Hosts)
	for i, h := range old.Hosts {
		if specs[h.Spec] == nil {
			spec := *h.Spec
			spec.Pace, specs[h.Spec] = pace(h.Spec), &spec
		}
		topo.Hosts[i].Spec = specs[h.Spec]
	}
	return &topo
}

// byPriorityAndGPUs stands for a table.
func byPriorityAndGPUs(t *trace.Task, host *topology.Spec) (pace, acrossHosts float64) {
	if t.Priority == 1 && host.Capacity.GPUs > 0 {
		return 2, 0.25
	}
	return 0, 0
}

// drawPacedRun has paces that are powers of two, so that no time is rounded.
func drawPacedRun(r *rapid.T, registry *scheduler.Registry, queue scheduler.Plugin) randomRun {
	run := drawRun(r, registry, queue)
	run.Topology = repace(run.Topology, func(*topology.Spec) float64 { return oneOf(r, "pace", 1, 2, 0.5) })
	run.Pace = sim.Pace{Table: byPriorityAndGPUs, AcrossHosts: oneOf(r, "across_hosts", 1, 0.5, 2), AcrossRacks: oneOf(r, "across_racks", 1, 0.5)}
	if !queue.Traits.PicksHosts {
		run.Policy.Placement.Locality = oneOf(r, "locality", scheduler.LocalityNone, scheduler.LocalityPrefer, scheduler.LocalityRequire)
	}
	return run
}

// paceOf works out an attempt's pace from its records, one for each host.
func (h *history) paceOf(records []sim.AttemptRecord) float64 {
	slowest, racks := math.Inf(1), map[string]bool{}
	for _, a := range records {
		host := h.Topology.Hosts[a.Host]
		pace, across := host.Pace, h.Pace.AcrossHosts
		if listed, own := byPriorityAndGPUs(a.Task, host.Spec); listed > 0 {
			pace, across = pace*listed, own
		}
		if len(records) > 1 {
			pace *= across
		}
		slowest, racks[host.Rack] = min(slowest, pace), true
	}
	if len(racks) > 1 {
		return slowest * h.Pace.AcrossRacks
	}
	return slowest
}

// With a free checkpoint after every millisecond nothing is lost, but for the fraction of one in each attempt.
func TestWorkDoneEqualsWorkAsked(t *testing.T) {
	registry := experiments.DefaultRegistry()
	for _, queue := range selfContainedQueues() {
		t.Run(queue.Name, func(t *testing.T) {
			resumed := 0
			testenv.Property(t, func(r *rapid.T) {
				h := history{T: r, randomRun: drawPacedRun(r, registry, queue)}
				h.Checkpoint = sim.Checkpoint{Interval: units.Millisecond}
				if h.Suspend != nil {
					h.Suspend = &sim.Suspend{} // at no cost
				}
				h.Topology = repace(h.Topology, func(s *topology.Spec) float64 { return s.Pace * 1.3 })
				h.run()
				attempts := map[[2]int32][]sim.AttemptRecord{}
				for _, a := range h.attempts {
					key := [2]int32{a.Task.Row, a.Attempt}
					attempts[key] = append(attempts[key], a)
				}
				for _, task := range h.tasks {
					if task.State != sim.Completed {
						continue
					}
					var done, pace float64
					for n := range task.Attempts {
						records := attempts[[2]int32{task.Task.Row, n + 1}]
						pace = h.paceOf(records)
						done += pace * float64(records[0].End-records[0].Start)
					}
					if over := done - float64(task.Task.Duration); over < -1e-3 || over > pace+float64(task.Attempts-1) {
						r.Fatalf("task %s did %g ms of work, but asked for %v", task.Task.ID, done, task.Task.Duration)
					}
					resumed += int(task.Attempts - 1)
				}
			})
			if resumed == 0 {
				t.Error("no task took several attempts")
			}
		})
	}
}

func TestDoublingEveryPaceEqualsHalvingEveryDurationAndEstimate(t *testing.T) {
	registry := experiments.DefaultRegistry()
	for _, queue := range selfContainedQueues() {
		t.Run(queue.Name, func(t *testing.T) {
			testenv.Property(t, func(r *rapid.T) {
				halved := history{T: r, randomRun: drawPacedRun(r, registry, queue)}
				halved.Failures.Renewals = nil // They come at any millisecond, and saved work is rounded to one.
				doubled, whole := halved, *halved.Trace
				whole.Tasks = slices.Clone(whole.Tasks)
				for i := range whole.Tasks {
					whole.Tasks[i].Duration *= 2
					whole.Tasks[i].Estimate *= 2
				}
				doubled.Trace, doubled.Topology = &whole, repace(halved.Topology, func(s *topology.Spec) float64 { return 2 * s.Pace })
				halved.run()
				doubled.run()
				for i, want := range halved.tasks {
					got := doubled.tasks[i]
					if got.Task = want.Task; !reflect.DeepEqual(got, want) {
						r.Fatalf("task %s: got %+v, want %+v", want.Task.ID, got, want)
					}
				}
				if got, want := doubled.summary.SlowdownMean, halved.summary.SlowdownMean; got != want {
					r.Fatalf("the mean slowdown is %g, want %g", got, want)
				}
			})
		})
	}
}

func TestThePaceTableDecidesTheRunID(t *testing.T) {
	const experiment = "workload: trace.csv\ntopology: {clusters: {hosts: {name: h, cores: 1, memory: 1GiB, labels: {model: k80}}}}\n"
	id := func(more, table string, sets ...string) string {
		return load(t, experiment+more, files{"trace.csv": "submit,duration,cores,model\n0,9,1,a\n", "p.csv": table}, sets...).Runs[0].ID
	}
	if id("pace: p.csv", "model,k80\na,2\n") == id("pace: p.csv", "model,k80\na,3\n") {
		t.Error("two tables give one id")
	}
	if id("", "") != id("pace: none", "", "topology.clusters.hosts.pace=1", "scheduler.placement.locality=any") {
		t.Error("the defaults change the id")
	}
}

func TestExplainSaysThatAGangWaitsToBeTogether(t *testing.T) {
	e := load(t, "workload: trace.csv\ntopology: {clusters: {hosts: {name: h, count: 2, cores: 4, memory: 8GiB}}}\n"+
		"scheduler: {placement: {name: ProvisionedCores, locality: require}}",
		files{"trace.csv": "id,submit,duration,cores,replicas\nA,0,50,2,1\nB,0,90,2,1\nG,0,10,1,4\n"})
	story, _, err := sim.Explain(t.Context(), configOf(t, e.Runs[0]), 2)
	if err != nil {
		t.Fatal(err)
	}
	text := strings.Join(strings.Fields(story.Text()), " ")
	for _, want := range []string{"Waited 50s: there was room, but not close enough together", "2 hosts in 1 rack, and waited for 1 host in 1 rack"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in %s", want, text)
		}
	}
}
