package sim

import (
	"slices"
	"strconv"

	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/sim/internal/stranded"
	"github.com/simctl/simctl/trace"
)

// A gpuLog is the observer of a run on hosts with GPUs. It keeps which devices each attempt has, and the capacity that is stranded.
type gpuLog struct {
	nopObserver
	run *run

	devices [][]string // by a running task's slot, and then by its load

	gauge   *stranded.Gauge // nil until a task waits for GPUs beyond an instant
	moved   []*trace.Task   // those that began or ceased to wait in this instant
	counted []bool          // by row: the gauge has it waiting
	since   units.Time      // the last instant
	held    units.MilliGPUs // stranded since then
	total   float64         // its integral over ms until then
}

// mostDevicesNamed is for one task on one host.
const mostDevicesNamed = 1024

func (r *run) addGPULog() {
	if r.Topology.Capacity().GPUs > 0 {
		r.gpus.run, r.gpus.counted = r, make([]bool, len(r.Trace.Tasks))
		r.observers = append(r.observers, &r.gpus)
	}
}

func (g *gpuLog) waiting(t *task) {
	if t.Request.GPUs > 0 {
		g.moved = append(g.moved, t.record.Task)
	}
}

func (g *gpuLog) ended(t *task, _ State) {
	if g.counted[t.Row] {
		g.waiting(t)
	}
}

func (g *gpuLog) started(t *task) {
	if g.counted[t.Row] {
		g.waiting(t)
	}
	if t.Request.GPUs > 0 && g.run.sink.Attempt != nil {
		g.nameDevices(t)
	}
}

// nameDevices is done at the start, since an attempt has left its hosts by the time that it is reported.
func (g *gpuLog) nameDevices(t *task) {
	numbers, replica := make(map[int32][]int, 1), 0
	for h := range t.Hosts() {
		if host := int32(h.Index()); t.Request.GPUs <= mostDevicesNamed*units.GPU {
			numbers[host] = append(numbers[host], t.Devices(replica)...)
		}
		replica++
	}
	slot := int(t.handle.slot)
	g.devices = append(g.devices, make([][]string, max(0, slot+1-len(g.devices)))...)
	g.devices[slot] = g.devices[slot][:0]
	for i := range t.attempt.Loads {
		var room [32]byte
		text, own := room[:0], numbers[t.attempt.Loads[i].Host]
		slices.Sort(own)
		for j, number := range slices.Compact(own) {
			if j > 0 {
				text = append(text, ',')
			}
			text = strconv.AppendInt(text, int64(number), 10)
		}
		g.devices[slot] = append(g.devices[slot], string(text))
	}
}

// devicesOf returns AttemptRecord.Devices for one of a running task's loads.
func (g *gpuLog) devicesOf(t *task, load int) string {
	if t.Request.GPUs == 0 || g.devices == nil {
		return ""
	}
	return g.devices[t.handle.slot][load]
}

func (g *gpuLog) afterInstant() {
	r := g.run
	for _, source := range g.moved {
		t := r.tasks.byRow[source.Row]
		waits := t != nil && !t.Placed()
		if waits == g.counted[source.Row] {
			continue
		}
		if g.gauge == nil {
			g.gauge = stranded.New(r.scheduler.Inspect().Plan(r.now), r.Topology, r.Trace)
		}
		if g.counted[source.Row] = waits; waits {
			g.gauge.Add(source)
		} else {
			g.gauge.Remove(source)
		}
	}
	if g.moved = g.moved[:0]; g.gauge == nil {
		return
	}
	g.gauge.Update()
	g.total, g.since, g.held = g.strandedUntil(r.now), r.now, 0
	for cluster := range r.clusters {
		g.held += g.gauge.Cluster(cluster)
	}
}

// strandedUntil returns thousandths of GPUs times ms.
func (g *gpuLog) strandedUntil(now units.Time) float64 {
	return g.total + float64(float64(g.held)*float64(now-g.since))
}
