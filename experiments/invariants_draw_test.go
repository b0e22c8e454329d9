package experiments_test

import (
	"fmt"
	"reflect"
	"strings"

	"pgregory.net/rapid"

	"github.com/simctl/simctl/internal/label"
	"github.com/simctl/simctl/internal/random"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/scheduler/schedtest"
	"github.com/simctl/simctl/sim"
	"github.com/simctl/simctl/sim/failure"
	"github.com/simctl/simctl/topology"
	"github.com/simctl/simctl/trace"
)

// A randomRun is a small, crowded cluster. Its times are whole seconds, so that events coincide.
type randomRun struct {
	sim.Config
	coreRatio units.Millicores
}

// oneOf draws a value. A failing case shrinks towards the first.
func oneOf[V any](r *rapid.T, what string, values ...V) V {
	return rapid.SampledFrom(values).Draw(r, what)
}

func someSeconds(r *rapid.T, what string, most int) units.Time {
	return units.Time(rapid.IntRange(0, most).Draw(r, what)) * units.Second
}

func drawRun(r *rapid.T, registry *scheduler.Registry, queue scheduler.Plugin) randomRun {
	run := randomRun{coreRatio: oneOf[units.Millicores](r, "ratio", 1, 1, 2), Config: sim.Config{
		Topology: drawTopology(r), Trace: drawTrace(r), Policy: drawPolicy(r, registry, queue), Tenants: map[string]scheduler.Terms{},
		Seed: rapid.Int64Range(0, 99).Draw(r, "seed"), Audit: true, Interval: 20 * units.Second,
		MaxFailures: oneOf(r, "max_failures", 10, 2), MaxPreemptions: oneOf(r, "max_preemptions", 100, 2, 1, 0),
		Checkpoint: oneOf(r, "checkpoint", sim.Checkpoint{}, sim.Checkpoint{Interval: 5 * units.Second, Duration: 2 * units.Second}),
	}}
	run.Suspend = oneOf(r, "suspend", nil, nil, &sim.Suspend{}, &sim.Suspend{Resume: 2 * units.Second})
	placement := &run.Policy.Placement
	placement.Filters = append(placement.Filters, schedtest.Filter("VCpu", fmt.Sprint("ratio: ", int(run.coreRatio))))
	if oneOf(r, "reservation", false, false, false, true) {
		start := someSeconds(r, "from", 60)
		run.Policy.Windows = []scheduler.Window{{Hosts: []int{0}, Start: start, End: start + 20*units.Second, Tenants: []string{"c"}}}
	}
	run.Failures = drawFailures(r, run.Topology)
	for _, name := range run.Trace.Tenants {
		run.Tenants[name] = drawTerms(r)
	}
	return run
}

func drawPolicy(r *rapid.T, registry *scheduler.Registry, queue scheduler.Plugin) scheduler.Policy {
	var presets []string
	for _, preset := range registry.All(scheduler.KindPreset) {
		presets = append(presets, preset.Name)
	}
	preset, _ := registry.Find(scheduler.KindPreset, oneOf(r, "placement", presets...))
	policy := scheduler.Policy{Placement: preset.Placement(), Queue: queue.Choose(), Period: oneOf(r, "period", 0, 0, 4*units.Second)}
	policy.Placement.Filters = nil
	if name := oneOf(r, "filter", "", "", "", "DifferentHost", "SameHost", "DifferentRack"); name != "" {
		policy.Placement.Filters = []scheduler.Choice{schedtest.Filter(name)}
	}
	if wait := oneOf(r, "max_wait", units.Never, units.Never, 25*units.Second, 0); wait != units.Never {
		policy.MaxWait = &wait
	}
	options := reflect.ValueOf(policy.Queue.Options).Elem()
	for i := range options.NumField() {
		if field := options.Type().Field(i); field.Type.Kind() == reflect.String && field.Tag.Get("enum") != "" {
			options.Field(i).SetString(oneOf(r, field.Name, strings.Split(field.Tag.Get("enum"), ",")...))
		}
	}
	if thresholds := options.FieldByName("Thresholds"); thresholds.IsValid() {
		thresholds.Set(reflect.ValueOf([]units.Time{units.Second, 4 * units.Second}))
	}
	if partitions := options.FieldByName("Partitions"); partitions.IsValid() { // Slurm preempts by their tiers.
		fast := reflect.New(partitions.Type().Elem()).Elem()
		fast.FieldByName("Tier").SetInt(2)
		partitions.Set(reflect.MakeMap(partitions.Type()))
		partitions.SetMapIndex(reflect.ValueOf("fast"), fast)
	}
	if queue.Traits.Suspends { // It follows no others.
		policy.Rules = *queue.Rules
		return policy
	}
	policy.Rules = rapid.Custom(drawRules).Filter(func(rules scheduler.Rules) bool {
		policy.Rules = rules
		return policy.Check() == nil
	}).Draw(r, "rules")
	return policy
}

func drawRules(r *rapid.T) scheduler.Rules {
	rules := scheduler.Rules{
		Backfill:   oneOf(r, "backfill", scheduler.BackfillGreedy, scheduler.BackfillNone, scheduler.BackfillEasy, scheduler.BackfillConservative),
		Preemption: oneOf(r, "preemption", true, false), PartitionBy: oneOf(r, "partition_by", "", "", "disk"),
	}
	if rules.Backfill != scheduler.BackfillNone {
		rules.Depth = oneOf(r, "depth", 0, 0, 2)
	}
	if rules.Backfill == scheduler.BackfillGreedy {
		rules.MaxSkips = oneOf(r, "max_skips", 0, 0, 2)
	}
	return rules
}

func drawTopology(r *rapid.T) *topology.Topology {
	specs := []*topology.Spec{
		{Capacity: schedtest.Resources(4, 8, 0), Speed: 1000, Labels: topology.Labels{"disk": {"hdd"}}},
		{Capacity: schedtest.Resources(8, 8, 2), Speed: 1000, Labels: topology.Labels{"disk": {"ssd"}, "partition": {"fast"}}},
		{Capacity: schedtest.Resources(2, 16, 1), Speed: 1000, Labels: topology.Labels{"disk": {"ssd"}, "partition": {"fast"}}},
	}
	if oneOf(r, "sleep", false, false, true) {
		for _, spec := range specs[:2] {
			spec.Sleep = &topology.Sleep{After: someSeconds(r, "after", 5), Wake: someSeconds(r, "wake", 12), Spare: oneOf(r, "spare", 0, 0, 1)}
		}
	}
	topo := &topology.Topology{Clusters: []topology.Cluster{{Name: "main"}}}
	for i, spec := range rapid.SliceOfN(rapid.IntRange(0, len(specs)-1), 1, 5).Draw(r, "hosts") {
		topo.Hosts = append(topo.Hosts, topology.Host{Name: fmt.Sprint("h", i), Rack: fmt.Sprint("r", i/2), Spec: specs[spec]})
	}
	return topo
}

func drawTrace(r *rapid.T) *trace.Trace {
	ssd, _ := label.ParseSelector("disk=ssd partition=fast")
	hdd, _ := label.ParseSelector("disk=hdd")
	tr := &trace.Trace{Tenants: []string{"b", "a", "c"}}
	var submit units.Time
	for row := range oneOf[int32](r, "tasks", 40, 20, 8, 4) {
		details := *trace.NoDetails
		details.Selector = []*label.Selector{nil, ssd, hdd}[oneOf(r, "selector", 0, 0, 0, 0, 1, 2)]
		details.IsolatedHosts = oneOf[int32](r, "isolated_hosts", 0, 0, 1, 2)
		details.AffinityGroup = oneOf(r, "affinity_group", "", "", "", "g")
		if back := oneOf[int32](r, "parent", 0, 0, 0, 0, 1, 3); back > 0 && back <= row {
			details.Parents = []int32{row - back}
		}
		duration := oneOf[units.Time](r, "duration", 30, 10, 17, 60, 3, 0) * units.Second
		tr.Tasks = append(tr.Tasks, trace.Task{
			ID: fmt.Sprint(row), Row: row, Submit: submit, Duration: duration, Estimate: duration * oneOf[units.Time](r, "halves", 2, 1, 6) / 2,
			Replicas: oneOf[int32](r, "replicas", 1, 1, 2, 3, 5), Utilization: 1, Details: &details,
			Request:  schedtest.Resources(oneOf(r, "cores", 1, 2, 0.5, 4), oneOf[float64](r, "memory", 1, 0, 4), oneOf(r, "gpus", 0, 0, 0, 0, 0.5, 0.3, 1)),
			Priority: oneOf[int64](r, "priority", 0, 1, 2), Tenant: oneOf[int32](r, "tenant", 0, 1, 2),
			Preemptible: oneOf(r, "preemptible", true, true, true, false), DistinctHosts: oneOf(r, "distinct_hosts", false, false, false, true),
		})
		submit += someSeconds(r, "gap", 4)
	}
	return tr
}

func drawTerms(r *rapid.T) scheduler.Terms {
	terms := scheduler.Terms{
		Weight:    oneOf(r, "weight", 1, 3, 0.5),
		Guarantee: oneOf(r, "guarantee", units.Resources{}, schedtest.Resources(4, 8, 1), schedtest.Resources(2, 0, 0)),
	}
	if hosts := oneOf(r, "isolated_hosts", -1, 2, -1, 1, 4, 0); hosts >= 0 {
		terms.IsolatedHosts = &hosts
	}
	if oneOf(r, "limit", false, false, false, true) {
		terms.Limit = &scheduler.Limit{Tasks: 2, Resources: schedtest.Resources(6, 99, 99)}
	}
	return terms
}

func drawFailures(r *rapid.T, topo *topology.Topology) (model failure.Model) {
	for range rapid.IntRange(0, 4).Draw(r, "outages") {
		outage := failure.Outage{Host: rapid.IntRange(0, len(topo.Hosts)-1).Draw(r, "host"), Start: someSeconds(r, "at", 90), End: units.Never}
		if !oneOf(r, "for good", false, false, false, true) {
			outage.End = outage.Start + someSeconds(r, "down", 30)
		}
		model.Outages = append(model.Outages, outage)
	}
	if oneOf(r, "mtbf", false, true) {
		renewal := failure.Renewal{MTBF: random.Exponential[units.Time]{Average: 2 * units.Minute}, MTTR: random.Constant[units.Time]{Value: 10 * units.Second}}
		for i, host := range topo.Hosts {
			renewal.Domains = append(renewal.Domains, failure.Domain{Name: host.Name, Hosts: []int{i}})
		}
		model.Renewals = []failure.Renewal{renewal}
	}
	return model
}
