package experiments_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/output"
)

// A run's id stands for all its settings, so an edit is right if it gives the id of the file written out.
func TestKeysReachTheSettingThatIsMeant(t *testing.T) {
	const chance = base + "failures: {mtbf: 1d, mttr: 1h}"
	groups := func(a, b int) string {
		return fmt.Sprintf("workload: trace.csv\ntopology: {clusters: [{name: east, hosts: {name: a, count: %d, per_rack: 2, %s}}, "+
			"{name: west, hosts: {name: b, count: %d, %[2]s}}]}", a, sized, b)
	}
	dotted := func(text string) string { return strings.Replace(text, "name: h", "name: m5.large", 1) }
	for _, c := range []struct{ experiment, key, value, want string }{
		{base, "topology.clusters.west.hosts.b.count", "7", groups(3, 7)},
		{base, "topology.clusters.1.hosts.0.count", "7", groups(3, 7)},
		{base, "topology.clusters.east.hosts.count", "9", groups(9, 2)},
		{withHosts(sized), "topology.clusters.main.hosts.h.count", "2", withHosts(sized, "count: 2")},
		{withHosts(sized), "topology.clusters.hosts.count", "2", withHosts(sized, "count: 2")},
		{dotted(withHosts(sized)), "topology.clusters.hosts.m5.large.count", "2", dotted(withHosts(sized, "count: 2"))},
		{withHosts(sized), "topology.clusters.hosts.labels.k8s.io/zone", "a", withHosts(sized, "labels: {k8s.io/zone: a}")},
		{withHosts(sized, "power: sqrt"), "topology.clusters.hosts.power.idle", "9W", withHosts(sized, "power: {model: sqrt, idle: 9W}")},
		{base, "scheduler.placement", "best-fit", base + "scheduler: BestFit"},
		{base + "scheduler: BestFit", "scheduler.placement.subset_size", "2", base + "scheduler: {placement: {name: BestFit, subset_size: 2}}"},
		{base, "scheduler.placement.filters.VCpu.ratio", "2", base + "scheduler: {placement: {filters: {name: VCpu, ratio: 2}}}"},
		{
			base + "scheduler: {placement: {weighers: [Ram, VCpu]}}", "scheduler.placement.weighers.vcpu.multiplier", "-2",
			base + "scheduler: {placement: {weighers: [Ram, {name: VCpu, multiplier: -2}]}}",
		},
		{base, "workload.limit", "1", "topology: topology.yaml\nworkload: {path: trace.csv, limit: 1}"},
		{chance, "failures.mtbf", "2d", base + "failures: {mtbf: 2d, mttr: 1h}"},
		{chance, "failures.0.mtbf.mean", "2d", base + "failures: {mtbf: 2d, mttr: 1h}"},
		{chance, "failures", "none", base},
		{base, "failures", "{mtbf: 1d, mttr: 1h}", chance},
		{base + "until: 1h", "until", "null", base},
		{base, "output.warmup", "0", base},
		{base, "output.tables", "[tasks, hosts]", base + "output: {tables: [tasks, hosts]}"},
	} {
		want := load(t, c.want, nil).Runs[0].ID
		if load(t, c.experiment, nil, c.key+"="+c.value).Runs[0].ID != want {
			t.Errorf("--set %s=%s is not\n%s", c.key, c.value, c.want)
		}
		if load(t, fmt.Sprintf("%s\nsweep: {%s: [%s]}", c.experiment, c.key, c.value), nil).Runs[0].ID != want {
			t.Errorf("sweeping %s over %s is not\n%s", c.key, c.value, c.want)
		}
	}
}

func TestShorterKeysApplyFirst(t *testing.T) {
	want := load(t, base+"scheduler: {placement: {name: BestFit, subset_size: 2}}", nil).Runs[0].ID
	for i, e := range []*experiments.Experiment{
		load(t, base+"sweep: {scheduler.placement.subset_size: [2], scheduler: [BestFit]}", nil),
		load(t, base+"sweep: {scheduler.placement.subset_size: [2]}", nil, "scheduler=BestFit"),
		load(t, base+"sweep: {scheduler: [BestFit]}", nil, "scheduler.placement.subset_size=2"),
		load(t, base+"sweep: {kind: {x: {scheduler.placement.subset_size: 2, scheduler: Mem}}}", nil, "scheduler=BestFit"),
	} {
		if e.Runs[0].ID != want {
			t.Errorf("case %d gives other settings", i)
		}
	}
}

// listing spells each run as its cells in the summary, and its seed.
func listing(e *experiments.Experiment) string {
	var runs []string
	for _, run := range e.Runs {
		var text string
		for i, value := range run.Values {
			text += map[output.AxisKind]string{
				output.AxisText: value.Label, output.AxisNumber: fmt.Sprint("#", value.Number), output.AxisSeconds: fmt.Sprint(value.Number, "sec"),
			}[e.Axes[i].Kind] + "/"
		}
		runs = append(runs, fmt.Sprint(text, run.Seed))
	}
	return strings.Join(runs, " ")
}

func TestRunsAndTheirColumns(t *testing.T) {
	const host = "topology.clusters.east.hosts.a."
	const labelled = "sweep: {scheduler: {pack: BestFit, first: {placement: {weighers: []}}}}"
	const bundled = "sweep: {size: {plain: {}, short: {until: 1h, max_failures: 2}}}"
	for _, c := range [][]string{ // settings, runs, and any --set
		{"seeds: 3", "0 1 2"},
		{"seeds: [7, 3]", "7 3"},
		{"seeds: {from: 4, to: 6, step: 2}", "4 6"},
		{"seeds: 3", "5", "seeds=[5]"},
		{"seeds: 2\nsweep: {scheduler: [Mem, Random], max_failures: [2, 1]}", "Mem/#2/0 Mem/#2/1 Mem/#1/0 Mem/#1/1 Random/#2/0 Random/#2/1 Random/#1/0 Random/#1/1"},
		{"sweep: {workload.load: {from: 0.1, to: 0.3, step: 0.1}}", "#0.1/0 #0.2/0 #0.3/0"},
		{"sweep: {max_failures: {from: 9, to: 2, step: -3}}", "#9/0 #6/0 #3/0"},
		{"sweep: {until: {from: 30m, to: 1h40m, step: 1800}}", "1800sec/0 3600sec/0 5400sec/0"},
		{"sweep: {until: [90, 2m]}", "90sec/0 120sec/0"},
		{"sweep: {until: [none, 2m]}", "none/0 2m/0"},
		{"sweep: {" + host + "memory: {from: 512MiB, to: 1GiB, step: 512MiB}}", "512MiB/0 1GiB/0"},
		{"sweep: {" + host + "speed: {from: 2GHz, to: 2.1GHz, step: 100}}", "2000MHz/0 2100MHz/0"},
		{"sweep: {max_failures: {few: 1, many: 9}}", "#1/0 #9/0"},
		{labelled, "pack/0 first/0"},
		{labelled, "first/0 Mem/0", "scheduler=[first, Mem]"},
		{labelled, "0", "sweep=none"},
		{bundled, "plain/0 short/0"},
		{bundled, "short/0", "size=short"},
		{"sweep: {" + host + "count: [1, 2]}", "#5/0", "topology.clusters.0.hosts.count=5"},
		{"sweep: {max_failures: [1, 2]}", "#3/0 #4/0", "max_failures={from: 3, to: 4, step: 1}"},
		{"", "#3/0 #4/0", "sweep.workload.load=[3, 4]"},
	} {
		if diff := cmp.Diff(c[1], listing(load(t, base+c[0], nil, c[2:]...))); diff != "" {
			t.Errorf("%q: %s", c, diff)
		}
	}
}

func TestBadSweeps(t *testing.T) {
	others := files{"bad.csv": "submit,duration,cores\n0,soon,1\n"}
	for _, c := range [][]string{ // settings, error, and any --set
		{"seeds: 100000000000", "e.yaml:3: seeds: 100000000000 seeds is past the limit"},
		{"seeds: 0", "want how many seeds"},
		{"seeds: []", "want how many seeds"},
		{"seeds: [1, 1]", "listed twice"},
		{"seeds: [1.5]", "want a whole number"},
		{"sweep: [until]", "want a map"},
		{"sweep: {until: []}", "sweep.until: there are no values"},
		{"sweep: {until: [1h, 1h]}", "1h is listed twice"},
		{"sweep: {until: {from: 1, to: 1e300, step: 1}}", "past the limit"},
		{"sweep: {until: {from: 1, to: 2, step: 0}}", "the step is zero"},
		{"sweep: {until: {from: 2, to: 1, step: 1}}", "lead away"},
		{"sweep: {until: {from: 1, to: 2}}", "sweep.until.step: a range needs"},
		{"sweep: {until: {from: 1h, to: 2GiB, step: 1}}", "want three numbers"},
		{"seeds: 1000\nsweep: {until: {from: 1, to: 101, step: 1}}", "past the limit of 100000 runs"},
		{"sweep: {schedular: [Mem]}", `did you mean "scheduler"?`},
		{"sweep: {scheduler.placment: [Mem]}", `e.yaml:3: sweep.scheduler.placment: unknown key; did you mean "placement"?`},
		{"sweep: {seed: [1, 2]}", "seeds are not an axis"},
		{"sweep: {name: [a, b]}", "cannot be swept"},
		{"sweep: {tasks: {few: {workload.limit: 1}}}", "the summary has a column of this name"},
		{"sweep: {until: [1h], size: {x: {until: 2h}}}", "the axis until sets until too"},
		{"sweep: {topology.clusters.hosts.count: [1]}", "name one of east, west"},
		{"sweep: {topology.clusters.wesst.carbon: [1]}", `did you mean "west"?`},
		{"sweep: {topology.clusters.2.carbon: [1]}", "there is no entry 2"},
		{"sweep: {until.x: [1]}", `no "x" inside until`},
		{"sweep: {scheduler: [Mem, Random], max_failures: [1, 0]}", "want at least 1\n  in the combination scheduler=Mem, max_failures=0"},
		{"sweep: {workload: [trace.csv, bad.csv]}", "in the combination workload=bad.csv"},
		{"failures: {at: 1s, hosts: a-2}\nsweep: {topology.clusters.east.hosts.count: [3, 2]}", "in the combination topology.clusters.east.hosts.count=2"},
		{"until: 1h\noutput: {warmup: 1h}", "output.warmup: found 1h, want less than until"},
		{"", "want KEY=VALUE", "until"},
		{"", "one dot between them", "output..interval=1"},
		{"", "not valid YAML", "failures={at"},
		{"", "--set: untl: unknown key", "untl=1h"},
		{"", "relative to the working directory", "workload=trace.csv"},
		{"sweep: {size: {small: {}}}", `did you mean "small"?`, "size=smal"},
	} {
		if _, err := tryLoad(t, base+c[0], others, c[2:]...); !input.IsError(err) || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%q\ngot: %v", c, err)
		}
	}
}

func TestSetThatAnAxisUndoesWarns(t *testing.T) {
	for axis, want := range map[string]int{"scheduler.placement: [Mem]": 1, "scheduler.queue: [fifo]": 0} {
		if got := load(t, base+"sweep: {"+axis+"}", nil, "scheduler=BestFit").Warnings; len(got) != want {
			t.Errorf("with %s, warned %q", axis, got)
		}
	}
}

func TestSetReplacesAFileThatIsMissing(t *testing.T) {
	there := filepath.Join(load(t, base, nil).Out, "..", "..", "topology.yaml")
	if hosts := load(t, "topology: gone.yaml\nworkload: trace.csv", nil, "topology="+there).Runs[0].Hosts; hosts != 5 {
		t.Errorf("found %d hosts, want 5", hosts)
	}
}
