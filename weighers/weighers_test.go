package weighers_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/simctl/simctl/scheduler"
	st "github.com/simctl/simctl/scheduler/schedtest"
	"github.com/simctl/simctl/weighers"
)

// choice returns where a task of 1 core and 1 GiB goes among these hosts. The first is
// the best at nothing, so it wins only if no weigher has a say. Percentages include the task.
//
//	    replicas  free cores  GiB  GPUs  GiB a core  MHz   cores, memory in use
//	h0     1          7       28    1      3.5       2000    25%  16%
//	h1     1         24       40    0      1.25      2000    28%  39%
//	h2     1         12       96    2      6         2000    31%  26%
//	h3     0          2       16    1      8         2000    50%   6%
//	h4     3         13        5    1      0.3125    3000    25%  50%
//	h5     1          1        7    0      1.75      1000   100%  25%
//	h6     1          3        4    1      0.25      2000    88%  91%
//	h7     1         19       63    8      3.15      2000    10%   3%
func choice(t *testing.T, placement scheduler.Placement) string {
	c := st.New(t, placement,
		st.Host{Cores: 8, GiB: 32, GPUs: 1},
		st.Host{Cores: 32, GiB: 64},
		st.Host{Cores: 16, GiB: 128, GPUs: 2},
		st.Host{Cores: 2, GiB: 16, GPUs: 1},
		st.Host{Cores: 16, GiB: 8, GPUs: 1, Speed: 3000},
		st.Host{Cores: 4, GiB: 8, Speed: 1000},
		st.Host{Cores: 16, GiB: 32, GPUs: 1},
		st.Host{Cores: 20, GiB: 64, GPUs: 8})
	c.StartOn(0, st.Task{Cores: 1, GiB: 4})
	c.StartOn(1, st.Task{Cores: 8, GiB: 24})
	c.StartOn(2, st.Task{Cores: 4, GiB: 32})
	c.StartOn(4, st.Task{Cores: 1, GiB: 1, Replicas: 3})
	c.StartOn(5, st.Task{Cores: 3, GiB: 1})
	c.StartOn(6, st.Task{Cores: 13, GiB: 28})
	c.StartOn(7, st.Task{Cores: 1, GiB: 1})
	return st.Where(c.Start(st.Task{Cores: 1, GiB: 1}))
}

// expectAll fails unless the table has a case for each plug-in of a kind.
func expectAll[V any](t *testing.T, kind scheduler.Kind, table map[string]V, except ...string) {
	for _, p := range weighers.Plugins() {
		_, forGPUs := weighers.GPUPolicies()[p.Name] // They have tests of their own.
		if _, ok := table[p.Name]; p.Kind == kind && !ok && !forGPUs && !slices.Contains(except, p.Name) {
			t.Errorf("the %s %s has no case", kind, p.Name)
		}
	}
}

func TestEachWeigherFindsItsHighestAndLowestHost(t *testing.T) {
	table := map[string]struct{ highest, lowest string }{
		"Ram":                {"h2", "h6"},
		"CoreRam":            {"h3", "h6"},
		"VCpu":               {"h1", "h5"},
		"VGpu":               {"h7", "h1"},
		"InstanceCount":      {"h4", "h3"},
		"VCpuCapacity":       {"h4", "h5"},
		"Leftover":           {"h2", "h6"},
		"BinPack":            {"h6", "h7"},
		"LeastAllocated":     {"h7", "h6"},
		"MostAllocated":      {"h6", "h7"},
		"BalancedAllocation": {"h6", "h5"},
	}
	expectAll(t, scheduler.KindWeigher, table, "Pace") // It has scenarios.
	for name, want := range table {
		highest, lowest := choice(t, st.By(st.Weigher(name, 1))), choice(t, st.By(st.Weigher(name, -1)))
		if highest != want.highest || lowest != want.lowest {
			t.Errorf("%s finds %s and %s, want %+v", name, highest, lowest, want)
		}
	}
}

func TestEachPresetFindsItsHost(t *testing.T) {
	table := map[string]string{
		"Mem": "h2", "Timeshift": "h2", "MemInv": "h6",
		"CoreMem": "h3", "CoreMemInv": "h6",
		"ActiveServers": "h3", "ActiveServersInv": "h4", "TaskNumMemorizing": "h3", "GpuTaskMemorizing": "h3",
		"ProvisionedCores": "h1", "ProvisionedCoresInv": "h5",
		"ProvisionedCpuGpuCores": "h7", "ProvisionedCpuGpuCoresInv": "h5",
		"BestFit": "h6", "FirstFit": "h0", "Nomad": "h6", "Kubernetes": "h7",
	}
	expectAll(t, scheduler.KindPreset, table, "Random", "Fastest") // Package scheduler tests its draws.
	for name, want := range table {
		if got := choice(t, st.Preset(name)); got != want {
			t.Errorf("%s finds %s, want %s", name, got, want)
		}
	}
}

func TestMemTakesTheLargestIdleHostInAnyOrderWhateverCameBefore(t *testing.T) {
	for _, sizes := range [][]float64{{32, 64, 128}, {32, 128, 64}, {64, 32, 128}, {64, 128, 32}, {128, 32, 64}, {128, 64, 32}} {
		for preset, size := range map[string]float64{"Mem": 128, "MemInv": 32} {
			c := st.New(t, st.Preset(preset), st.Host{Cores: 8, GiB: sizes[0]}, st.Host{Cores: 8, GiB: sizes[1]}, st.Host{Cores: 8, GiB: sizes[2]})
			want := fmt.Sprint("h", slices.Index(sizes, size))
			c.Finish(c.Expect(st.Task{Cores: 1, GiB: 1}, want))
			for i := range 1000 {
				c.Finish(c.Start(st.Task{Cores: 1, GiB: float64(i % 128)}))
			}
			c.Expect(st.Task{Cores: 1, GiB: 1}, want)
		}
	}
}

func TestBestFitTakesTheLeastLeftOver(t *testing.T) {
	c := st.New(t, st.Preset("BestFit"), st.Host{Cores: 8, GiB: 16}, st.Host{Cores: 4, GiB: 8}, st.Host{Cores: 4, GiB: 8})
	c.Expect(st.Task{Cores: 2, GiB: 4}, "h1") // would leave 18, 6, 6
	c.Expect(st.Task{Cores: 3, GiB: 4}, "h2") // 17, no room, 5
	c.Expect(st.Task{Cores: 2, GiB: 4}, "h1") // 18, 0, no room
	c.Expect(st.Task{Cores: 9, GiB: 1}, st.Nowhere)
	for i, want := range []scheduler.Resources{st.Resources(8, 16, 0), {}, st.Resources(1, 4, 0)} {
		if got := c.Host(i).Free(); got != want {
			t.Errorf("h%d has %+v free, want %+v", i, got, want)
		}
	}
}

func TestBestFitUsesFewerHostsThanMem(t *testing.T) {
	for preset, want := range map[string]string{"BestFit": "h0 h0 h0 h0 h1 h1", "Mem": "h0 h1 h2 h3 h0 h1"} {
		c := st.New(t, st.Preset(preset), st.Host{Cores: 8, GiB: 16}.Times(4)...)
		c.Expect(st.Task{Cores: 2, GiB: 4, Replicas: 6}, want)
	}
}

func TestBestFitAddsCoresToGiBWhileNomadLooksAtShares(t *testing.T) {
	// h0 has no room. The others would have 12, 9 and 10 left, and only h3 is mostly in use.
	hosts := []st.Host{{Cores: 4, GiB: 0.5}, {Cores: 12, GiB: 2}, {Cores: 5, GiB: 6}, {Cores: 2, GiB: 100}}
	for preset, want := range map[string]string{"BestFit": "h2", "MemInv": "h1", "Nomad": "h3"} {
		c := st.New(t, st.Preset(preset), hosts...)
		c.StartOn(3, st.Task{Cores: 1, GiB: 89})
		c.Expect(st.Task{Cores: 1, GiB: 1}, want)
	}
}

func TestKubernetesAddsBothScoresUnscaled(t *testing.T) {
	// Least allocated + balanced: h0 50 + 100, h1 74 + 75, h2 70 + 90, h3 0 + 100.
	c := st.New(t, st.Preset("Kubernetes"),
		st.Host{Cores: 6, GiB: 6}, st.Host{Cores: 6, GiB: 300}, st.Host{Cores: 7.5, GiB: 15}, st.Host{Cores: 3, GiB: 3})
	c.Expect(st.Task{Cores: 3, GiB: 3}, "h2")
	// h0 50 + 100, h1 70 + 90. Scaled, they would tie.
	c = st.New(t, st.Preset("Kubernetes"), st.Host{Cores: 6, GiB: 6}, st.Host{Cores: 7.5, GiB: 15})
	c.Expect(st.Task{Cores: 3, GiB: 3}, "h1")
}

func TestEqualValuesTieExactly(t *testing.T) {
	for preset, pair := range map[string][2]st.Host{
		"CoreMem":    {{Cores: 0.3, GiB: 1}, {Cores: 0.9, GiB: 3}},
		"CoreMemInv": {{Cores: 0.3, GiB: 1}, {Cores: 0.9, GiB: 3}},
		"BestFit":    {{Cores: 0.1, GiB: 1.125}, {Cores: 0.725, GiB: 0.5}},
	} {
		st.New(t, st.Preset(preset), pair[0], pair[1]).Expect(st.Task{Cores: 0.1}, "h0")
		st.New(t, st.Preset(preset), pair[1], pair[0]).Expect(st.Task{Cores: 0.1}, "h0")
	}
}

func TestAWeighersOwnRatioFavorsTheLargerHost(t *testing.T) {
	for _, name := range []string{"VCpu", "VGpu"} {
		for ratio, want := range map[string]string{"1": "h0", "2": "h1"} { // 4 against 3, then 8 against 11
			c := st.New(t, st.By(st.Weigher(name, 1, "ratio: "+ratio)), st.Host{Cores: 4, GPUs: 4}, st.Host{Cores: 8, GPUs: 8})
			c.StartOn(1, st.Task{Cores: 5, GPUs: 5})
			c.Expect(st.Task{Cores: 1}, want)
		}
	}
}

func TestResourceWeightsChangeTheChoice(t *testing.T) {
	for resources, want := range map[string]string{"{cores: 3, memory: 1}": "h1", "{cores: 1, memory: 3}": "h2", "{gpus: 1}": "h3"} {
		c := st.New(t, st.By(st.Weigher("LeastAllocated", 1, "resources: "+resources)),
			st.Host{Cores: 2, GiB: 2, GPUs: 1}, st.Host{Cores: 8, GiB: 2, GPUs: 1}, st.Host{Cores: 2, GiB: 8, GPUs: 1}, st.Host{Cores: 2, GiB: 2, GPUs: 2})
		c.Expect(st.Task{Cores: 1, GiB: 1, GPUs: 1}, want)
	}
}
