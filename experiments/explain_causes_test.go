package experiments_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/sim"
)

// explain runs a study, and returns the story of its task x.
func explain(t *testing.T, experiment string, others files) *sim.Story {
	t.Helper()
	e := load(t, experiment, others)
	execute(t, e, experiments.Options{})
	told, err := experiments.Explain(t.Context(), e.Out, "", "x", experiments.DefaultRegistry())
	if err != nil {
		t.Fatal(err)
	}
	return told
}

func TestEachCauseAlone(t *testing.T) {
	const columns = "id,submit,duration,cores,tenant,priority,parents\n"
	for _, c := range []struct {
		name, settings, trace string
		hosts                 int // of four cores; by default one
		want                  string
	}{
		{name: "no room until a ends", trace: "a,0,100,4\nx,10,10,1", want: "10s-1m40s no_room"},
		{name: "the later parent", trace: "a,0,100,1\nb,0,30,1\nx,10,10,1,,,a b", want: "10s-1m40s parents a"},
		{name: "b is blocked until a ends, and leaves a core", trace: "a,0,100,2\nb,0,50,3\nx,10,10,1", want: "10s-1m40s task_ahead b"},
		{
			name: "a higher priority takes the room at once", settings: "scheduler: {queue: priority}",
			trace: "x,0,10,4,,0\na,0,100,4,,9", want: "0s-1m40s task_ahead a",
		},
		{
			// Two cores are free, but x would outlast a, and b needs all four.
			name: "it would delay b", settings: "scheduler: {backfill: easy}",
			trace: "a,0,100,2\nb,0,0,4\nx,10,200,2", want: "10s-1m40s reservation b at 1m40s",
		},
		{
			name: "the reservation holds it, also while a shorter task has the room", settings: "scheduler: {backfill: easy}",
			trace: "a,0,100,2\nb,0,0,4\nx,0,200,2\nd,0,50,2", want: "0s-1m40s reservation b at 1m40s",
		},
		{
			name: "backfilling looks at b alone", settings: "scheduler: {backfill: {name: greedy, depth: 1}}",
			trace: "a,0,100,3\nh,0,0,4\nb,0,0,4\nx,10,10,1", want: "10s-1m40s task_ahead h",
		},
		{
			name: "one task at a time", settings: "tenants: {p: {limit: {tasks: 1}}}",
			trace: "a,0,100,1,p\nx,10,10,1,p", want: "10s-1m40s quota: p had 1 of the 1 running tasks that its limit allows",
		},
		{
			name: "one isolated host of two", settings: "scheduler: {queue: pools}\ntenants: {p: {isolated_hosts: 1}}", hosts: 2,
			trace: "a,0,100,1,p\nx,10,10,1,p", want: "10s-1m40s quota: p needed more hosts than its isolated_hosts (1)",
		},
		{
			name: "each tenant has its half", settings: "scheduler: {queue: drf}",
			trace: "a,0,100,2,p\nb,0,100,2,q\nx,10,10,2,q", want: "10s-1m40s share a: q held 50% of the cluster, or 100% with this task; its fair share was 50%",
		},
		{
			name: "p is within its guarantee, and q has none", settings: "scheduler: {queue: guarantees}\ntenants: {p: {guarantee: {cores: 4}}}",
			trace: "a,0,100,4,p\nx,10,10,2,q", want: "10s-1m40s share a: q held 0% of the cluster, or 50% with this task",
		},
		{
			name: "q has used the cluster, and p has not", settings: "scheduler: {queue: fairshare}",
			trace: "a,0,10,4,q\nx,10,10,4,q\nb,10,90,4,p", want: "10s-1m40s share b: q held 0% of the cluster, or 100% with this task",
		},
		{name: "a pass each minute", settings: "scheduler: {period: 1m}", trace: "a,0,100,1\nx,10,10,1", want: "10s-1m next_pass"},
		{
			name: "room comes between passes", settings: "scheduler: {period: 1m}",
			trace: "a,0,100,4\nx,10,10,1", want: "10s-1m40s no_room; 1m40s-2m next_pass",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			trace := columns
			for row := range strings.Lines(c.trace) {
				row = strings.TrimSpace(row)
				trace += row + strings.Repeat(",", 6-strings.Count(row, ",")) + "\n"
			}
			hosts := withHosts("cores: 4", "memory: 8GiB", fmt.Sprint("count: ", max(1, c.hosts)))
			if got := spellHolds(explain(t, hosts+"\n"+c.settings, files{"trace.csv": trace})); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

// The hosts idle at 200 W, and a core costs 50 W.
func TestPowerCapAlone(t *testing.T) {
	for _, queue := range []string{"fifo", "drf", "guarantees", "pools", "slurm", "srtf"} {
		told := explain(t, `
topology: {clusters: {pue: 1.5, power_cap: 600W, hosts: {name: h, count: 2, cores: 4, memory: 8GiB, power: {idle: 100W, max: 300W}}}}
workload: trace.csv
scheduler: {queue: `+queue+`}`, files{"trace.csv": "id,submit,duration,cores\na,0,100,3\nx,10,200,2\n"})
		const want = "The cap was 600 W, and the cluster could draw 525 W, or 675 W with this task"
		if first := told.Holds[0]; first.Cause != "power_cap" || first.Detail != want {
			t.Errorf("under %s, got %s: %s", queue, spellHolds(told), first.Detail)
		}
	}
}

// At hour 0, 900 g/kWh is above both of the next two hours. At hour 1, 100 is under both.
func TestCarbonAlone(t *testing.T) {
	told := explain(t, `
topology: {clusters: {carbon: carbon.csv, hosts: {name: h, cores: 4, memory: 8GiB}}}
workload: {path: trace.csv, start: 2024-01-01T00:00:00Z}
scheduler: {defer: {short: 0.5, forecast: 3}}`, files{
		"trace.csv": "id,submit,duration,cores,deferrable,deadline\nx,0,10,1,true,10h\n",
		"carbon.csv": "timestamp,carbon_intensity\n2024-01-01T00:00:00Z,900\n2024-01-01T01:00:00Z,100\n" +
			"2024-01-01T02:00:00Z,300\n2024-01-01T03:00:00Z,300\n2024-01-01T04:00:00Z,300\n",
	})
	if got, want := spellHolds(told), "0s-1h carbon"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// onTheMinute is a queue that starts tasks only at whole minutes, and is no Explainer.
type onTheMinute struct{ waiting []*scheduler.Task }

func (q *onTheMinute) Add(t *scheduler.Task) { q.waiting = append(q.waiting, t) }

func (q *onTheMinute) Remove(t *scheduler.Task) {
	q.waiting = slices.DeleteFunc(q.waiting, func(w *scheduler.Task) bool { return w == t })
}

func (q *onTheMinute) Pass(p *scheduler.Plan) scheduler.Time {
	if p.Now()%scheduler.Minute == 0 {
		q.waiting = slices.DeleteFunc(q.waiting, func(t *scheduler.Task) bool { return p.Place(t, nil) })
	}
	return (p.Now()/scheduler.Minute + 1) * scheduler.Minute
}

// withWords is onTheMinute with a cause of its own.
type withWords struct{ onTheMinute }

func (*withWords) ByShare(_, _ *scheduler.Task) bool { return false }

func (*withWords) Explain(p *scheduler.Plan, _ *scheduler.Task) scheduler.Hold {
	return scheduler.Hold{Cause: "odd_time", Reason: "tasks start only on the minute", Detail: "The clock showed " + p.Now().String()}
}

func TestAPluginQueuesOwnRuleAlone(t *testing.T) {
	if got, want := spellHolds(explainUnder(t, new(onTheMinute))), "10s-1m queue"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAPluginQueuesOwnWords(t *testing.T) {
	text := explainUnder(t, new(withWords)).Text()
	for _, want := range []string{"odd time  50s  100", "Waited 50s: tasks start only on the minute.\n", " The clock showed 10s.\n"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
}

// explainUnder tells of a task that is ready after 10 seconds. The run leaves the queue empty for the replay.
func explainUnder(t *testing.T, queue scheduler.Queue) *sim.Story {
	registry := experiments.DefaultRegistry()
	err := registry.Add(scheduler.QueuePlugin("minutes", "", scheduler.NoOptions{},
		func(scheduler.NoOptions, scheduler.Rules) (scheduler.Queue, error) { return queue, nil }))
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for name, text := range (files{
		"e.yaml":    withHosts("cores: 4", "memory: 8GiB") + "\nscheduler: {queue: minutes}",
		"trace.csv": "id,submit,duration,cores\na,0,100,1\nx,10,10,1\n",
	}) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	e, err := experiments.Load(t.Context(), filepath.Join(dir, "e.yaml"), registry)
	if err != nil {
		t.Fatal(err)
	}
	execute(t, e, experiments.Options{})
	told, err := experiments.Explain(t.Context(), e.Out, "", "x", registry)
	if err != nil {
		t.Fatal(err)
	}
	return told
}

func spellHolds(s *sim.Story) string {
	var holds []string
	for _, h := range s.Holds {
		text := fmt.Sprintf("%v-%v %s", h.Start, h.End, h.Cause)
		if h.By != nil {
			text += " " + h.By.Task
		}
		if h.ReservedAt != nil {
			text += " at " + h.ReservedAt.String()
		}
		if h.Detail != "" {
			text += ": " + h.Detail
		}
		holds = append(holds, text)
	}
	return strings.Join(holds, "; ")
}

// Each of the first seven hosts fails one check. The others have 8, 4 and 6 cores, which scale to
// 1, 0 and 0.5, and 16, 64 and 28 GiB, which scale to 0, 1 and 0.25. At 3 to 1 that makes 3, 1 and 1.75.
func TestFilterCountsAndScores(t *testing.T) {
	told := explain(t, `
workload: trace.csv
failures: {at: 0s, hosts: [down-0]}
scheduler:
  placement: {filters: [VCpuCapacity], weighers: [{name: VCpu, multiplier: 3}, Ram]}
topology:
  clusters:
    hosts:
    - {name: down, cores: 8, memory: 16GiB, gpus: 1, labels: {disk: ssd}}
    - {name: hdd, count: 2, cores: 1, memory: 16GiB, gpus: 1, labels: {disk: hdd}}
    - {name: narrow, cores: 1, memory: 1GiB, gpus: 1, labels: {disk: ssd}}
    - {name: small, cores: 8, memory: 1GiB, gpus: 1, labels: {disk: ssd}}
    - {name: blind, cores: 8, memory: 16GiB, labels: {disk: ssd}}
    - {name: slow, cores: 8, speed: 1GHz, memory: 16GiB, gpus: 1, labels: {disk: ssd}}
    - {name: b, cores: 4, memory: 64GiB, gpus: 1, labels: {disk: ssd}}
    - {name: a, cores: 8, memory: 16GiB, gpus: 1, labels: {disk: ssd}}
    - {name: c, cores: 6, memory: 28GiB, gpus: 1, labels: {disk: ssd}}`,
		files{"trace.csv": "id,submit,duration,cores,memory,gpus,selector,speed\nx,0,10,2,4GiB,1,disk=ssd,2GHz\n"})

	candidate := func(host string, score, cores, coresScaled, gib, memoryScaled float64) string {
		return fmt.Sprintf(`{"host": %q, "score": %v, "weighers": [{"weigher": "VCpu", "raw": %v, "scaled": %v, "multiplier": 3},
			{"weigher": "Ram", "raw": %v, "scaled": %v, "multiplier": 1}]}`, host, score, cores, coresScaled, gib*1024, memoryScaled)
	}
	var want sim.Story
	err := json.Unmarshal(fmt.Appendf(nil, `{"attempts": [{"choices": [{"host": "a-0", "rule": "score", "total": 10, "left": 3, "removed": [
		{"filter": "Compute", "hosts": 1}, {"filter": "Labels", "hosts": 2}, {"filter": "VCpu", "hosts": 1},
		{"filter": "Ram", "hosts": 1}, {"filter": "VGpu", "hosts": 1}, {"filter": "VCpuCapacity", "hosts": 1}], "best": [%s, %s, %s]}]}]}`,
		candidate("a-0", 3, 8, 1, 16, 0), candidate("c-0", 1.75, 6, 0.5, 28, 0.25), candidate("b-0", 1, 4, 0, 64, 1)), &want)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want.Attempts[0].Choices, told.Attempts[0].Choices, cmpopts.EquateApprox(0, 1e-12)); diff != "" {
		t.Error(diff)
	}
}
