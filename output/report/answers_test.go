package report_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/simctl/simctl/experiments"
)

// runExample runs an example, and returns its results folder.
func runExample(t *testing.T, name string, sets ...string) string {
	t.Helper()
	e := must(experiments.Load(t.Context(), filepath.Join("..", "..", "examples", name, "experiment.yaml"), experiments.DefaultRegistry(), sets...))
	e.Out = filepath.Join(t.TempDir(), "out")
	must(e.Execute(t.Context(), experiments.Options{}))
	return e.Out
}

// show opens a folder's report, with the run of this id unfolded if there is one.
func (b *tab) show(out string, run any) view {
	b.t.Helper()
	b.open(write(b.t, out))
	evaluate[bool](b, fmt.Sprintf(`document.querySelector("a[href='#%s']")?.click(), true`, run))
	return b.inspect()
}

// leads checks the first paragraph of the section on show that has this title.
func (b *tab) leads(title string, parts ...string) {
	b.t.Helper()
	text := evaluate[string](b, fmt.Sprintf(`[...document.querySelectorAll("section > h2")]
		.find(h => h.textContent == %q && !h.closest("details:not([open])"))?.parentNode.querySelector("p").textContent ?? ""`, title))
	for _, part := range parts {
		if !strings.Contains(text, part) {
			b.t.Errorf("%s leads with %q, which lacks %q", title, text, part)
		}
	}
}

// wantRow checks the cells after the one that names a row. Those that are nil are passed over.
func wantRow(t *testing.T, rows [][]string, name string, tolerance float64, want ...any) {
	t.Helper()
	i := slices.IndexFunc(rows, func(cells []string) bool { return cells[0] == name })
	if i < 0 {
		t.Fatalf("%q lacks %s", rows, name)
	}
	for j, cell := range want {
		if figure, is := cell.(float64); is {
			near(t, fmt.Sprintf("cell %d of %s", j+1, name), number(rows[i][j+1]), figure, tolerance)
		} else if cell != nil && cell != rows[i][j+1] {
			t.Errorf("cell %d of %s is %q, want %q", j+1, name, rows[i][j+1], cell)
		}
	}
}

const entitled = "What each tenant was entitled to"

// sampledMean is the mean of a figure over a tenant's samples in one run.
func sampledMean(samples []row, run any, tenant string, figure func(row) float64) float64 {
	var total, n float64
	for _, s := range samples {
		if s["run"] == run && s["tenant"] == tenant {
			total, n = total+figure(s), n+1
		}
	}
	return total / n
}

// The simulator's own samples of tenants, which the report does not read, are the reference.
func TestTheExamplesSetUseBesideEntitlement(t *testing.T) {
	b := newTab(t)
	sampled := func(name string) (out string, runs, samples []row) {
		out = runExample(t, name, "output.interval=1m", "output.tables=[tasks, attempts, hosts, outages, tenants, tenant_samples]")
		tables := readParquet(t, out, "summary.parquet", "tenant_samples")
		return out, tables["summary.parquet"], tables["tenant_samples"]
	}
	column := func(name string) func(row) float64 { return func(s row) float64 { return s.number(name) } }

	out, runs, samples := sampled("drf")
	drf := runs[1]["run"]
	rows := b.show(out, "").Tables[entitled+": queue = drf"] // with no run unfolded
	for tenant, weight := range map[string]float64{"physics": 2, "biology": 1, "students": 1} {
		wantRow(t, rows, tenant, 0.004, fmt.Sprint("weight ", weight), weight/4,
			sampledMean(samples, drf, tenant, column("fair_share")), sampledMean(samples, drf, tenant, column("dominant_share")))
	}

	out, runs, samples = sampled("guarantees")
	for _, run := range runs { // Its tasks have 4 of 128 cores, and 12 of them fill the guarantee.
		mean := func(tenant string, states ...string) float64 {
			return sampledMean(samples, run["run"], tenant, func(s row) (tasks float64) {
				for _, state := range states {
					tasks += s.number("tasks_" + state)
				}
				return tasks / 32
			})
		}
		due := sampledMean(samples, run["run"], "lab", func(s row) float64 { return min(s.number("tasks_running")+s.number("tasks_waiting"), 12) / 32 })
		got := sampledMean(samples, run["run"], "lab", func(s row) float64 { return min(s.number("tasks_running"), 12) / 32 })
		rows = b.show(out, run["run"]).Tables[entitled]
		wantRow(t, rows, "lab", 0.004, "a guarantee of 48 cores, 96 GiB", 48.0/128, due, mean("lab", "running"), got/due)
		wantRow(t, rows, "batch", 0.004, "no guarantee", "n/a", "n/a", mean("batch", "running"))
		b.leads("Fairness", "Tenant lab got")
	}

	out, runs, samples = sampled("pools")
	rows = b.show(out, runs[1]["run"]).Tables[entitled]
	wantRow(t, rows, "payments", 0.004, "4 hosts of its own", 4.0/12,
		sampledMean(samples, runs[1]["run"], "payments", func(s row) float64 { return min(s.number("tasks_running")+s.number("tasks_waiting"), 4) / 12 }),
		sampledMean(samples, runs[1]["run"], "payments", column("hosts_held"))/12)
	wantRow(t, rows, "search", 0.004, "the shared hosts", "n/a", "n/a", sampledMean(samples, runs[1]["run"], "search", column("hosts_held"))/12)
}

func TestDuesWorkedOutByHand(t *testing.T) {
	// On 2 cores, a has both for an hour while b waits, and then b has both.
	const turns = "submit,duration,cores,tenant\n0,3600,2,a\n0,3600,2,b\n"
	b := newTab(t)
	rows := b.show(simulate(t, small, turns, "tenants.b.weight=3"), "").Tables[entitled]
	wantRow(t, rows, "a", 1e-9, "weight 1", 0.25, 0.25/2, 0.5, 1.0)
	wantRow(t, rows, "b", 1e-9, "weight 3", 0.75, (0.75+1)/2, 0.5, 1/1.75, 3600.0)
	b.leads("Fairness", "Tenant b got 57.1% of what it was due", "a held 4 times its due")

	v := b.show(simulate(t, small, turns, "tenants.b.weight=3", "output.warmup=30m"), "")
	wantRow(t, v.Tables[entitled], "b", 1e-9, nil, nil, (0.75/2+1)/1.5, 1/1.5)
	for _, title := range []string{"Allocation", "Power", "Tasks on hosts", "Shares of cores", "Held and due: b"} {
		if !slices.Contains(v.plot(t, title).Texts, "warm-up") {
			t.Errorf("%s does not mark the warm-up", title)
		}
	}

	// x and y share three quarters as 2 to 1, and z has the rest. While y asks for nothing, x is due y's part too.
	rows = b.show(simulate(t, small, "submit,duration,cores,tenant\n0,36000,2,x\n60,36000,2,z\n80000,0,1,y\n", "until=5h",
		"scheduler.queue={name: slurm, priority: multifactor, weights: {fair_share: 1}, "+
			"accounts: {top: {shares: 3}, x: {parent: top, shares: 2}, y: {parent: top}, z: {}}}"), "").Tables[entitled]
	wantRow(t, rows, "x", 0.002, "2 shares in top", 0.5, 0.75, 1.0)
	wantRow(t, rows, "y", 0.002, "1 share in top", 0.25, 0.0, 0.0, "n/a")
	wantRow(t, rows, "z", 0.002, "1 share in root", 0.25, 0.25, 0.0, 0.0)

	if rows = b.show(simulate(t, small, turns), "").Tables[entitled]; rows != nil {
		t.Errorf("with nothing promised, the page has %q", rows)
	}
}

func TestEachOutageHasItsCost(t *testing.T) {
	const costs = "The cost of each outage"
	b, out := newTab(t), runExample(t, "first")
	rows := b.show(out, "").Tables[costs]
	wantRow(t, rows[:1], "rack std-r0", 0.05, 11*3600.0, 55.3, nil, 5.0, 45*60.0)
	b.leads("In short", "rack std-r0 at 11h cost the most work")
	b.leads("Outages", "rack std-r0 at 11h cost the most work: 55.3 core-hours")
	var total float64
	for _, cells := range rows {
		total += number(cells[2])
	}
	near(t, "all outages' cost", total, readParquet(t, out, "summary.parquet")["summary.parquet"][0].number("lost_core_hours"), 1e-6)

	// A task has 2 cores on each of 2 hosts, and saves each hour. It loses 30 minutes, starts again at 1h40m, and loses 15.
	rows = b.show(simulate(t, small, "submit,duration,cores,replicas\n0,18000,2,2\n", hosts+"count=2", "checkpoint={interval: 1h, duration: 0s}",
		"failures=[{at: 90m, duration: 10m, hosts: [node-0]}, {at: 115m, duration: 5m, hosts: [node-0, node-1]}]"), "").Tables[costs]
	wantRow(t, rows, "node-0", 1e-9, 5400.0, 2.0, 1.0, 1.0, 600.0)
	wantRow(t, rows, "all hosts", 1e-9, 6900.0, 1.0, 1.0, 2.0, 300.0)
}

func TestATenantKeepsItsColourFromRunToRun(t *testing.T) {
	// Under fifo only b has run when the run ends, and under shortest a has had more.
	b := newTab(t)
	b.open(write(t, simulate(t, small, "submit,duration,cores,tenant\n0,3600,2,b\n0,500,2,a\n", "until=10m", "sweep.scheduler.queue=[fifo, shortest]")))
	fills := evaluate[[]string](b, `[...document.querySelectorAll("figure")].filter(f => /^(Shares of cores|Tasks on hosts)$/.test(f.querySelector("h3").textContent))
		.map(f => [...f.querySelector("svg").querySelectorAll("text")].findLast(t => t.textContent == "a").previousElementSibling.style.fill)`)
	if len(fills) != 4 || len(slices.Compact(slices.Clone(fills))) != 1 || fills[0] == "" {
		t.Errorf("tenant a has the colours %q, want one in four plots", fills)
	}
}

func TestSubmittedJobsWaitUntilTheirFirstStart(t *testing.T) {
	// Job 1 starts at once, and then waits an hour for its host. Job 2 is ended at its time limit, so it does not complete.
	const log = `JobID|Partition|Submit|Start|End|Timelimit|State|NNodes|NCPUS|ReqCPUS
1|long|2024-01-01T00:00:00|2024-01-01T00:00:00|2024-01-01T00:30:00|01:00:00|COMPLETED|1|1|1
2|long|2024-01-01T05:00:00|2024-01-01T05:20:00|2024-01-01T05:50:00|00:10:00|COMPLETED|1|1|1
3|short|2024-01-01T06:00:00|2024-01-01T06:00:00|2024-01-01T06:01:00|00:10:00|COMPLETED|1|1|1
`
	b := newTab(t)
	v := b.show(simulate(t, small, log, "workload.jobs=submitted", hosts+"labels={partition: [long, short]}",
		"scheduler.max_overrun=0s", "failures={at: 10m, duration: 1h, hosts: [node-0]}"), "")
	near(t, "the share of long that started at once", v.plot(t, "Waits in long").Line[0], 100, 0.1)
	v.plot(t, "Waits in short")
	wantRow(t, v.Tables["Simulated beside recorded waits"], "long", 0, 2.0, 0.0, 600.0)
	b.leads("Simulated against recorded waits", "mean wait is 0s and the recorded one 6m40s", "100% too short in long")
}

func TestASweepOpensWithItsRecordedWaits(t *testing.T) {
	// On one host the second task waits 10 minutes, and on two not at all.
	const trace = "submit,duration,cores,recorded_wait\n0,600,2,0\n0,600,2,1200\n"
	b := newTab(t)
	v := b.show(simulate(t, small, trace, "seeds=2"), "")
	b.leads("Simulated against recorded waits", "mean wait is 5m and the recorded one 10m (error: 50% too short)")
	wantRow(t, v.Tables["Simulated beside recorded waits"], "all", 0, 2.0, 300.0, 600.0)
	near(t, "the share that started at once", v.plot(t, "Simulated and recorded waits").Line[0], 50, 0.1)

	rows := b.show(simulate(t, small, trace, "sweep."+hosts+"count=[1, 2]"), "").Tables["Each setting beside the record"]
	wantRow(t, rows, "1", 0, 300.0, 600.0)
	wantRow(t, rows, "2", 0, 0.0, 600.0)
}

func TestASweepOpensWithItsExtremesAndPriorities(t *testing.T) {
	// An urgent task of a minute comes a minute into one of ten. It waits for nine, or the other waits for it.
	b := newTab(t)
	v := b.show(simulate(t, small, "submit,duration,cores,priority\n0,600,2,0\n60,60,2,5\n",
		"scheduler.queue=priority", "sweep.scheduler.preemption=[false, true]"), "")
	wantRow(t, v.Tables["In short"], "Mean wait (min)", 0, 30.0, 270.0)
	wantRow(t, v.Tables["In short"], "Preemptions", 0, 0.0, 1.0)
	v.says(t, []string{
		"0.5000\npreemption = true", "4.500\npreemption = false",
		"With preemption = false: the mean wait was 9m at priority 5 and 0s at priority 0.",
		"With preemption = true: the mean wait was 0s at priority 5 and 1m at priority 0.",
	}, nil)
}

func TestFeaturesHaveSectionsOnlyWhereUsed(t *testing.T) {
	// For two hours one host draws 200 W. The other idles at 100 W for 30 minutes, and then sleeps at none.
	// With PUE that is 900 Wh, of which the battery gives 100.
	const site = `
topology:
  clusters:
    pue: 2
    price: 0.5
    power_cap: 2kW
    battery: {capacity: 0.3kWh, initial: 0.3kWh, charge_power: 1kW, policy: {name: peak, limit: 400W}}
    hosts:
      {name: node, count: 2, cores: 2, memory: 1GiB, power: {idle: 100W, max: 200W}, sleep: {after: 30m, power: 0W, wake: 0s},
       purchase: {price: 8760, lifetime: 1y}}
workload: trace.csv
output: {interval: 1m}`
	b := newTab(t)
	v := b.show(simulate(t, site, "submit,duration,cores\n0,7200,2\n"), "")
	b.leads("Sleep", "1.5 host-hours, 37.5% of their time")
	near(t, "the hosts asleep at the end", v.plot(t, "Hosts asleep").Line[119], 1, 0.01)
	// The battery takes the 200 W above its limit for half an hour, and the load leaves it nothing to charge with.
	b.leads("The grid", "supplied 800 Wh, and at most 400 W", "the cap was 2 kW", "drew 450 Wh")
	if p := v.plot(t, "Grid power"); !slices.Contains(p.Texts, "power cap") || p.Span < 2000 {
		t.Errorf("the grid's plot spans %v W and says %q", p.Span, p.Texts)
	}
	b.leads("The battery", "200 Wh was left")
	b.leads("Cost", "cost 4.4: 0.4 for energy, and 4 as its share")
	b.everyPlotShowsValues()

	// A task takes 3 of 4 GPUs for an hour, and the one that is left is of no use to the next, which takes 2.
	v = b.show(simulate(t, small, "submit,duration,cores,gpus\n0,3600,1,3\n0,3600,1,2\n", hosts+"gpus=4"), "")
	b.leads("GPUs", "62.5% of the GPUs were allocated, and at most 75.0%; 1 GPU-hours were stranded")
	near(t, "the GPUs allocated at first", v.plot(t, "GPUs allocated and stranded").Line[0], 3, 0.01)

	page := words(t, write(t, simulate(t, small, three)))
	for _, title := range []string{"Fairness", "Outages", "GPUs", "Sleep", "The grid", "The battery", "Cost", "Priorities", "Simulated against recorded waits"} {
		if strings.Contains(page, ">"+title+"</h2>") {
			t.Errorf("a plain run has the section %s", title)
		}
	}
}
