package report

import (
	"errors"
	"math"
	"slices"

	pq "github.com/simctl/simctl/internal/parquetout"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/output/internal/store"
	"github.com/simctl/simctl/output/readback"
)

// A run is the columns of a run's tables that its plots need. Times are in ms, NaN is null,
// and text is a code in one of the dictionaries.
type run struct {
	*output.Record
	warmup float64
	clock  clock

	// A host's code is its row in hosts, and a task's its row in tasks.
	hostNames, taskIDs, clusterNames, tenantNames, states, reasons, outcomes, rackNames, selectors pq.Dictionary

	hosts struct {
		host, cluster, rack []int32
		cores, memory, gpus []float64
	}
	tasks struct {
		task, tenant, state, reason, selector                        []int32
		replicas, cores, memory, gpus, priority                      []float64
		duration, submit, ready, start, finish, wait, lost, recorded []float64
	}
	attempts struct {
		task, host, outcome  []int32
		replicas, start, end []float64
		lost                 []float64 // older results lack it
	}
	outages struct {
		host       []int32
		start, end []float64
	}
	samples struct {
		cluster                                                                  []int32
		time, timestamp, waiting, cores, memory, gpus, energy, carbon, intensity []float64
		active                                                                   []float64
		stranded, asleep, grid, price, cost, charge, powerCap                    []float64 // older results lack these
	}
	tenants struct {
		tenant                                                                     []int32
		tasks, completed, meanWait, p95Wait, coreHours, gpuHours, share, preempted []float64
	}
}

func (f *folder) readRun(row output.Row) (*run, error) {
	record, err := f.record(row)
	if err != nil {
		return nil, err
	}
	record.Summary = row.Record.Summary
	bounds, err := readback.BoundsOf(record)
	if err != nil {
		return nil, f.damaged(store.RecordFile(row.Run), err)
	}
	r := &run{Record: record, warmup: float64(bounds.Warmup)}
	for _, table := range r.columns() {
		if err := f.read(record, table.name, table.columns...); err != nil {
			return nil, err
		}
	}
	if table := r.unsound(); table != "" {
		return nil, f.damaged(store.TableFile(table, row.Run), errors.New("it does not agree with the run's other tables"))
	}
	r.clock = newClock(largest(r.samples.time, r.attempts.end, r.outages.end))
	r.clock.warmup = r.warmup
	return r, nil
}

// A selection is some columns of a table, and where they go.
type selection struct {
	name    string
	columns []pq.Target
}

// columns says what to read into r. Hosts and tasks come first, so that their codes are their rows.
func (r *run) columns() []selection {
	number := pq.Numbers
	added := func(column string, to *[]float64) pq.Target { return number(column, to).Optional() }
	return []selection{
		{"hosts", []pq.Target{
			r.hostNames.Codes("host", &r.hosts.host), r.clusterNames.Codes("cluster", &r.hosts.cluster), r.rackNames.Codes("rack", &r.hosts.rack),
			number("cores", &r.hosts.cores), number("memory_mib", &r.hosts.memory), number("gpus", &r.hosts.gpus),
		}},
		{"tasks", append(r.workColumns(),
			r.taskIDs.Codes("task_id", &r.tasks.task), r.selectors.Codes("selector", &r.tasks.selector),
			r.states.Codes("state", &r.tasks.state), r.reasons.Codes("reason", &r.tasks.reason),
			number("memory_mib", &r.tasks.memory), number("gpus", &r.tasks.gpus), number("priority", &r.tasks.priority),
			number("submit_ms", &r.tasks.submit), number("ready_ms", &r.tasks.ready), number("start_ms", &r.tasks.start), number("finish_ms", &r.tasks.finish),
			number("wait_ms", &r.tasks.wait), number("lost_ms", &r.tasks.lost), number("recorded_wait_ms", &r.tasks.recorded),
		)},
		{"attempts", []pq.Target{
			r.taskIDs.Codes("task_id", &r.attempts.task), r.hostNames.Codes("host", &r.attempts.host),
			r.outcomes.Codes("outcome", &r.attempts.outcome), number("replicas", &r.attempts.replicas),
			number("start_ms", &r.attempts.start), number("end_ms", &r.attempts.end), added("lost_ms", &r.attempts.lost),
		}},
		{"outages", []pq.Target{
			r.hostNames.Codes("host", &r.outages.host), number("start_ms", &r.outages.start), number("end_ms", &r.outages.end),
		}},
		{"cluster_samples", []pq.Target{
			r.clusterNames.Codes("cluster", &r.samples.cluster), number("time_ms", &r.samples.time), number("timestamp", &r.samples.timestamp),
			number("tasks_waiting", &r.samples.waiting), number("cores_allocated", &r.samples.cores),
			number("memory_allocated_mib", &r.samples.memory), number("gpus_allocated", &r.samples.gpus),
			number("energy_j", &r.samples.energy), number("carbon_g", &r.samples.carbon), number("carbon_intensity", &r.samples.intensity),
			number("hosts_active", &r.samples.active), added("hosts_asleep", &r.samples.asleep), added("gpus_stranded", &r.samples.stranded),
			added("grid_energy_j", &r.samples.grid), added("power_cap_w", &r.samples.powerCap), added("battery_kwh", &r.samples.charge),
			added("price", &r.samples.price), added("cost", &r.samples.cost),
		}},
		{"tenants", []pq.Target{
			r.tenantNames.Codes("tenant", &r.tenants.tenant), number("tasks", &r.tenants.tasks), number("completed", &r.tenants.completed),
			number("wait_mean_s", &r.tenants.meanWait), number("wait_p95_s", &r.tenants.p95Wait),
			number("core_hours", &r.tenants.coreHours), number("gpu_hours", &r.tenants.gpuHours),
			number("dominant_share", &r.tenants.share), number("preemptions", &r.tenants.preempted),
		}},
	}
}

// unsound names a table that decodes, but holds what no run writes and no plot could place.
func (r *run) unsound() string {
	h, t, a, o, s := &r.hosts, &r.tasks, &r.attempts, &r.outages, &r.samples
	switch {
	case r.has("hosts") && len(r.hostNames.Texts) != len(h.host), !amounts(h.cores, h.memory, h.gpus):
		return "hosts"
	case r.has("tasks") && len(r.taskIDs.Texts) != len(t.task), !amounts(t.replicas, t.cores, t.memory, t.gpus, t.duration, t.lost):
		return "tasks"
	case !amounts(a.replicas, a.start, a.end, a.lost):
		return "attempts"
	case !amounts(o.start, o.end):
		return "outages"
	case !amounts(s.time, s.waiting, s.cores, s.memory, s.gpus, s.energy, s.grid, s.active, s.asleep, s.stranded), !slices.IsSorted(s.time):
		return "cluster_samples"
	}
	return ""
}

// amounts reports whether all the numbers could be a time or a size.
func amounts(columns ...[]float64) bool {
	return !slices.ContainsFunc(columns, func(column []float64) bool {
		return slices.ContainsFunc(column, func(x float64) bool { return x < 0 || x > 1e30 || math.IsNaN(x) })
	})
}

// metric returns a figure of the summary, or NaN if it does not apply.
func (r *run) metric(name string) float64 { return readback.Metric(r.Summary, name) }

func (r *run) has(table string) bool {
	return slices.ContainsFunc(r.Tables, func(t output.TableFile) bool { return t.Name == table })
}

// lacks says which of these tables to ask for. It is empty if the run wrote them all.
func (r *run) lacks(tables ...string) string {
	missing := slices.DeleteFunc(tables, r.has)
	if len(missing) == 0 {
		return ""
	}
	return "Not shown: add " + listed(missing) + " to output.tables, and run again."
}
