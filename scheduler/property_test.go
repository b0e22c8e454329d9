package scheduler_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/simctl/simctl/scheduler"
	st "github.com/simctl/simctl/scheduler/schedtest"
	"github.com/simctl/simctl/topology"
	"github.com/simctl/simctl/weighers"
)

var presetTerms = map[string][]modelTerm{
	"Mem":                       {{"Ram", 1, false}},
	"MemInv":                    {{"Ram", -1, false}},
	"CoreMem":                   {{"CoreRam", 1, false}},
	"CoreMemInv":                {{"CoreRam", -1, false}},
	"ActiveServers":             {{"InstanceCount", -1, false}},
	"Timeshift":                 {{"Ram", 1, false}},
	"TaskNumMemorizing":         {{"InstanceCount", -1, false}},
	"GpuTaskMemorizing":         {{"InstanceCount", -1, false}},
	"ActiveServersInv":          {{"InstanceCount", 1, false}},
	"ProvisionedCores":          {{"VCpu", 1, false}},
	"ProvisionedCoresInv":       {{"VCpu", -1, false}},
	"ProvisionedCpuGpuCores":    {{"VCpu", 1, false}, {"VGpu", 1, false}},
	"ProvisionedCpuGpuCoresInv": {{"VCpu", -1, false}, {"VGpu", -1, false}},
	"BestFit":                   {{"Leftover", -1, false}},
	"FirstFit":                  {},
	"Random":                    {},
	"Nomad":                     {{"BinPack", 1, false}},
	"Kubernetes":                {{"LeastAllocated", 1, true}, {"BalancedAllocation", 1, true}},
}

// beyondTheModel look at single devices or at paces. The weighers' own tests and the scenarios have them.
var beyondTheModel = []string{"FGD", "GpuBestFit", "GpuPacking", "GpuClustering", "DotProduct", "Fastest", "Pace"}

func TestEveryPresetChoosesAsThePlainModelDoes(t *testing.T) {
	for _, preset := range weighers.Plugins() {
		if preset.Kind != scheduler.KindPreset || slices.Contains(beyondTheModel, preset.Name) {
			continue
		}
		t.Run(preset.Name, func(t *testing.T) {
			terms, ok := presetTerms[preset.Name]
			if !ok {
				t.Fatal("the model does not know it")
			}
			for seed := range modelFilters {
				newTwins(t, seed, 70, preset.Placement(), terms).churn(3)
			}
		})
	}
}

func TestAnyWeighersAndSubsetChooseAsThePlainModelDoes(t *testing.T) {
	all := slices.DeleteFunc(weighers.Plugins(), func(p scheduler.Plugin) bool {
		return p.Kind != scheduler.KindWeigher || slices.Contains(beyondTheModel, p.Name)
	})
	for seed := range 100 {
		rng := rand.New(rand.NewPCG(uint64(seed), 1))
		placement := scheduler.Placement{SubsetSize: oneOf(rng, 1, 1, 3)}
		var terms []modelTerm
		for range oneOf(rng, 1, 1, 2, 3) {
			w := modelTerm{oneOf(rng, all...).Name, oneOf(rng, -3, -0.5, 0, 0.1, 1, 2), rng.IntN(4) == 0}
			term := st.Weigher(w.name, w.multiplier)
			term.Unscaled = w.unscaled
			terms, placement.Weighers = append(terms, w), append(placement.Weighers, term)
		}
		newTwins(t, seed, 1+rng.IntN(20), placement, terms).churn(3)
	}
}

func TestThreeHostsStayInOrderThroughAThousandRounds(t *testing.T) {
	for seed, preset := range []string{"Mem", "BestFit"} {
		newTwins(t, seed, 3, st.Preset(preset), presetTerms[preset]).churn(1000)
	}
}

// twins puts a scheduler and the model through the same random history.
type twins struct {
	*testing.T
	seed    int
	rng     *rand.Rand
	cluster *st.Cluster
	model   *model
	subset  int // the choice may be any of this many best hosts
	running []*scheduler.Task
}

var modelFilters = []string{"", "InstanceCount", "VCpuCapacity", "SameHost", "DifferentHost", "DifferentRack"}

func oneOf[T any](rng *rand.Rand, values ...T) T { return values[rng.IntN(len(values))] }

func newTwins(t *testing.T, seed, size int, placement scheduler.Placement, terms []modelTerm) *twins {
	rng := rand.New(rand.NewPCG(uint64(seed), 0))
	m := &model{weighers: terms, filter: modelFilters[seed%len(modelFilters)]}
	for i, name := range []string{"VCpu", "Ram", "VGpu"} {
		m.ratios[i] = oneOf[int64](rng, 1000, 1000, 900, 1333, 2000)
		placement.Filters = append(placement.Filters, st.Filter(name, fmt.Sprint("ratio: ", float64(m.ratios[i])/1000)))
	}
	if m.filter != "" {
		placement.Filters = append(placement.Filters, st.Filter(m.filter, "limit: 3"))
	}
	var hosts []st.Host
	for i := range size {
		h := st.Host{
			Cores: oneOf(rng, 2.0, 4, 6, 12), GiB: oneOf(rng, 4.0, 8, 24), GPUs: oneOf(rng, 0.0, 0, 1, 3),
			Speed: oneOf[scheduler.MHz](rng, 2000, 3000), Rack: fmt.Sprint(i / 4),
			Labels: topology.Labels{"disk": {oneOf(rng, "ssd", "hdd", "tape")}},
		}
		hosts, m.hosts = append(hosts, h), append(m.hosts, &modelHost{Host: h})
	}
	// The audit would compare the scheduler only with itself.
	setup := scheduler.Setup{Policy: scheduler.Policy{Placement: placement}, Seed: int64(seed), Smallest: st.Resources(0.7, 0.5, 0)}
	tw := &twins{T: t, seed: seed, rng: rng, cluster: st.With(t, setup, hosts...), model: m, subset: max(1, placement.SubsetSize)}
	if placement.Random {
		tw.subset = size
	}
	return tw
}

// churn fills the cluster and drains it, while hosts fail and restart.
func (tw *twins) churn(rounds int) {
	size := len(tw.model.hosts)
	for range rounds {
		for range 3 * size {
			tw.submit()
			if tw.rng.IntN(6) == 0 {
				tw.failOrRestart(tw.rng.IntN(size))
			}
		}
		for left := oneOf(tw.rng, 0, len(tw.running)/2); len(tw.running) > left; {
			tw.finish(oneOf(tw.rng, tw.running...))
			if tw.rng.IntN(4) == 0 {
				tw.submit()
			}
		}
	}
}

func (tw *twins) submit() {
	rng := tw.rng
	task := tw.cluster.Start(st.Task{
		Cores: oneOf(rng, 0.7, 1, 2, 2, 4, 7), GiB: oneOf(rng, 0.5, 1, 2.3, 4, 9), GPUs: oneOf(rng, 0, 0, 0, 0, 0, 0.25, 0.4, 0.7, 1, 2),
		Replicas: oneOf(rng, 1, 1, 1, 2, 5), Selector: oneOf(rng, "", "", "", "disk=ssd", "disk=ssd|hdd"),
		Group: oneOf(rng, "", "", "web", "db"), Speed: oneOf[scheduler.MHz](rng, 0, 0, 3000),
	})
	if !task.Placed() {
		tw.expectNoRoom(task)
		return
	}
	for h := range task.Hosts() {
		ranked := tw.model.rank(task)
		if best := ranked[:min(tw.subset, len(ranked))]; !slices.Contains(best, h.Index()) {
			tw.Fatalf("seed %d: %s went to %s, but %s is not among the hosts %v", tw.seed, task.ID, st.Where(task), h.Name, best)
		}
		tw.model.add(task, h.Index())
	}
	tw.running = append(tw.running, task)
}

func (tw *twins) expectNoRoom(task *scheduler.Task) {
	if tw.subset > 1 && tw.model.filter == "SameHost" && task.Replicas > 1 {
		return // It depends on which host was drawn first.
	}
	defer tw.model.release(task)
	for range task.Replicas {
		ranked := tw.model.rank(task)
		if len(ranked) == 0 {
			return
		}
		tw.model.add(task, ranked[0])
	}
	tw.Fatalf("seed %d: %s waits, though it fits", tw.seed, task.ID)
}

func (tw *twins) finish(task *scheduler.Task) {
	tw.cluster.Finish(task)
	tw.model.release(task)
	tw.running = slices.DeleteFunc(tw.running, func(t *scheduler.Task) bool { return t == task })
}

func (tw *twins) failOrRestart(host int) {
	h := tw.model.hosts[host]
	if h.down = !h.down; !h.down {
		tw.cluster.Restart(0, host)
		return
	}
	for len(h.replicas) > 0 {
		tw.finish(h.replicas[0].task)
	}
	tw.cluster.Fail(0, host)
}
