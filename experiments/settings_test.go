package experiments_test

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/random"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/sim/failure"
	"github.com/simctl/simctl/topology"
)

const sized = "cores: 4, memory: 8GiB"

func TestTopology(t *testing.T) {
	config := configOf(t, load(t, withHosts("count: 3, per_rack: 2, cores: 1.5, memory: 1GB, gpus: 2, speed: 2.1GHz",
		"labels: {disk: ssd, partition: [short, long]}, power: {down: 5W}"), nil).Runs[0])
	spec := &topology.Spec{
		Capacity: units.Resources{Cores: 1500, Memory: 953, GPUs: 2000}, // 1e9 / 2^20 is 953.67
		Speed:    2100,
		GPUSpeed: 1000,
		Pace:     1,
		Labels:   topology.Labels{"disk": {"ssd"}, "partition": {"short", "long"}},
		Power:    topology.Power{Curve: topology.Linear, Idle: 200, Max: 400, Down: 5},
	}
	want := &topology.Topology{
		Clusters: []topology.Cluster{{Name: "main"}},
		Hosts:    []topology.Host{{Name: "h-0", Rack: "h-r0", Spec: spec}, {Name: "h-1", Rack: "h-r0", Spec: spec}, {Name: "h-2", Rack: "h-r1", Spec: spec}},
	}
	if diff := cmp.Diff(want, config.Topology); diff != "" {
		t.Error(diff)
	}
	if config.MaxFailures != 10 || config.Until != 0 || config.Interval != 5*units.Minute {
		t.Errorf("the defaults are %+v", config)
	}
}

func TestPowerModelsAtAQuarterLoad(t *testing.T) {
	for power, want := range map[string]float64{
		"linear":                                     250,
		"{model: sqrt, idle: 0.1kW, max: 300}":       200,
		"square":                                     212.5,
		"cubic":                                      203.125,
		"{model: constant, max: 90W}":                90,
		"{model: table, watts: [100, 200, 250]}":     150,
		"{model: mse, calibration: 2}":               287.5,
		"{model: asymptotic, knee: 0.25}":            200 + 100*(1.25-1/math.E),
		"{model: asymptotic, knee: 0.5, dvfs: true}": 200 + 100*(1+1.0/64-math.Exp(-1.0/32)),
	} {
		host := configOf(t, load(t, withHosts(sized, "power: "+power), nil).Runs[0]).Topology.Hosts[0]
		if got := float64(host.Power.At(0.25)); math.Abs(got-want) > 1e-9 {
			t.Errorf("%s draws %g W, want %g", power, got, want)
		}
	}
}

func TestFailureSources(t *testing.T) {
	const hour, minute = units.Hour, units.Minute
	others := files{
		"rows.csv":  "failure_interval,failure_duration,failure_intensity\n1000,2000,0.5\n",
		"log.csv":   "host,start,end\na-1,1h,2h\nb-0,3h,4h\n",
		"dated.csv": "host,start,end\na-0,2024-02-29T23:00:00Z,2024-03-01T01:00:00Z\n",
		"lost.csv":  "host,start,end\na-0,2024-03-01T01:00:00Z,\n",
		"trace.csv": "submit,duration,cores\n2024-03-01T00:00:00Z,100,1\n",
	}
	rows := []failure.Row{{Interval: 1000, Duration: 2000, Intensity: 0.5}}
	renewal := func(domains ...failure.Domain) failure.Model {
		return failure.Model{Renewals: []failure.Renewal{{
			MTBF:    &random.Weibull[units.Time]{Shape: 0.7, Scale: 30 * units.Day},
			MTTR:    &random.Exponential[units.Time]{Average: 2 * hour},
			Domains: domains,
		}}}
	}
	domain := func(name string, hosts ...int) failure.Domain { return failure.Domain{Name: name, Hosts: hosts} }
	outages := func(start, end units.Time, hosts ...int) (m failure.Model) {
		for _, host := range hosts {
			m.Outages = append(m.Outages, failure.Outage{Host: host, Start: start, End: end})
		}
		return m
	}
	const chance = "mtbf: {distribution: weibull, shape: 0.7, scale: 30d}, mttr: 2h"
	for source, want := range map[string]failure.Model{
		"none": {},
		"{at: 2h, duration: 30m, hosts: [b-0, a-1, b-0]}": outages(2*hour, 150*minute, 1, 3),
		"[{at: 0, rack: a-r0}]":                           outages(0, units.Never, 0, 1),
		"{at: 1m, duration: 60, cluster: west}":           outages(minute, 2*minute, 3, 4),
		"{trace: log.csv, cluster: west}":                 outages(3*hour, 4*hour, 3),
		"{trace: dated.csv}":                              outages(-hour, hour, 0),
		"{trace: lost.csv}":                               outages(hour, units.Never, 0),
		"{trace: rows.csv}":                               {Traces: []failure.Trace{{Rows: rows, Repeat: true, Hosts: []int{0, 1, 2, 3, 4}}}},
		"{trace: rows.csv, repeat: false, rack: a-r1}":    {Traces: []failure.Trace{{Rows: rows, Hosts: []int{2}}}},
		"{" + chance + ", cluster: west}":                 renewal(domain("b-0", 3), domain("b-1", 4)),
		"{" + chance + ", scope: rack, cluster: east}":    renewal(domain("a-r0", 0, 1), domain("a-r1", 2)),
		"{" + chance + ", scope: cluster}":                renewal(domain("east", 0, 1, 2), domain("west", 3, 4)),
	} {
		if diff := cmp.Diff(want, configOf(t, load(t, base+"failures: "+source, others).Runs[0]).Failures); diff != "" {
			t.Errorf("%s: %s", source, diff)
		}
	}
}

func TestBadSettings(t *testing.T) {
	others := files{
		"zero.csv":    "failure_interval,failure_duration,failure_intensity\n0,0,1\n",
		"unknown.csv": "host,start,end\na-0,1h,2h\na-7,1h,2h\n",
		"dated.csv":   "host,start,end\na-0,2024-03-01T00:00:00Z,2024-03-02T00:00:00Z\n",
	}
	for _, c := range [][2]string{
		{"workload: trace.csv", "e.yaml:1: topology: this setting is required"},
		{base + "name: ../up", "e.yaml:3: name: found"},
		{base + "until: 0", "e.yaml:3: until: found 0, want more than 0"},
		{base + "max_failures: 0", "e.yaml:3: max_failures: found 0, want at least 1"},
		{base + "output: {tables: [task]}", `e.yaml:3: output.tables: found "task"; did you mean "tasks"?`},
		{"topology: topology.yaml\nworkload: {path: trace.csv, format: natve}", `e.yaml:2: workload.format: found "natve"; did you mean "native"?`},
		{base + "scheduler: BestFt", `e.yaml:3: scheduler: unknown preset "BestFt"; did you mean "BestFit"?`},
		{base + "scheduler: {preemption: true}", "e.yaml:3: scheduler.preemption: "},
		{base + "scheduler: {placement: {filters: [{name: VCpu, ration: 2}]}}", `filters.VCpu.ration: unknown key for the filter VCpu; did you mean "ratio"?`},
		{base + "scheduler: {placement: {filters: [VCpu, vcpu]}}", "listed twice"},
		{base + "scheduler: {placement: {weighers: [{name: Ram, multiplier: .nan}]}}", `weighers.Ram.multiplier: found ".nan", want a number`},
		{base + "scheduler: {placement: {name: Random, weighers: [Ram]}}", "takes no weighers"},
		{withHosts("cores: 0, memory: 1GiB"), "e.yaml:2: topology.clusters.hosts.cores: found 0"},
		{withHosts("cores: 1, memory: 50EiB"), "memory: 50EiB is past the limit"},
		{withHosts(sized, "count: 0"), "there are no hosts"},
		{withHosts(sized, "count: 1e12"), "count: 1000000000000 hosts in all is past the limit"},
		{withHosts(sized, "power: {idle: 500W}"), "power: idle (500W) is above max (400W)"},
		{withHosts(sized, "power: {model: table, watts: [1]}"), "want two or more points"},
		{withHosts(sized, "power: mse"), "power.calibration: this setting is required"},
		{withHosts(sized, "power: {model: mse, calibration: 0.01, idle: 10W}"), "power: "},
		{base + "failures: {hosts: a-0}", "e.yaml:3: failures: want one of at"},
		{base + "failures: {at: 1h}", "give hosts, rack or cluster"},
		{base + "failures: {at: 1h, hosts: []}", "failures.hosts: the list is empty"},
		{base + "failures: {at: 1h, mtbf: 1d}", "failures.mtbf: found both at and mtbf"},
		{base + "failures: {at: 1h, hosts: a-0, rack: a-r0}", "failures.rack: found both hosts and rack"},
		{base + "failures: {at: 1h, hosts: a-0, scope: rack}", "failures.scope: this setting goes with mtbf, not with at"},
		{base + "failures: [{at: 1h, hosts: [a0]}]", `e.yaml:3: failures.0.hosts: the topology has no host "a0"; did you mean "a-0"?`},
		{base + "failures: {at: 1h, cluster: wast}", `the topology has no cluster "wast"`},
		{base + "failures: {mtbf: 1d}", "failures.mttr: this setting is required"},
		{base + "failures: {mtbf: {distribution: constant, value: 0}, mttr: 1h}", "failures.mtbf: the mean is zero"},
		{base + "failures: {mtbf: {distribution: weibull, shape: 0.01, scale: 1d}, mttr: 1h}", "failures.mtbf: the mean is past"},
		{base + "failures: {mtbf: {distribution: weibul}, mttr: 1h}", `did you mean "weibull"?`},
		{base + "failures: {trace: zero.csv}", "zero"},
		{base + "failures: {trace: unknown.csv}", "unknown.csv:3"},
		{base + "failures: {trace: dated.csv}", "the workload has none"},
	} {
		if _, err := tryLoad(t, c[0], others); !input.IsError(err) || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%s\ngot:  %v\nwant bad input with: %s", c[0], err, c[1])
		}
	}
}

func TestSettingsWithNoEffectWarn(t *testing.T) {
	for experiment, want := range map[string]string{
		base + "output: {interval: 1m, tables: tasks}":                                "output.interval: this setting has no effect",
		"topology: topology.yaml\nworkload: {generate: {tasks: 1}, estimates: exact}": "workload.estimates: this setting has no effect",
		base + "failures: {trace: log.csv, repeat: true}":                             "failures.repeat: a log of outages ignores",
		withHosts(sized, "power: {model: constant, idle: 10W}"):                       "power.idle: the power model constant ignores",
	} {
		got := load(t, experiment, files{"log.csv": "host,start,end\na-1,1h,2h\n"}).Warnings
		if len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("%s\nwarned %q, want %q", experiment, got, want)
		}
	}
}
