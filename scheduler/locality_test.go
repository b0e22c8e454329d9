package scheduler_test

import (
	"fmt"
	"math/bits"
	"testing"

	"pgregory.net/rapid"

	"github.com/simctl/simctl/internal/testenv"
	"github.com/simctl/simctl/scheduler"
	st "github.com/simctl/simctl/scheduler/schedtest"
)

// The plain answer tries every set of hosts. Over several racks, only their number is sure to be the least.
func TestAGangTakesTheFewestRacksAndThenHosts(t *testing.T) {
	testenv.Property(t, func(r *rapid.T) {
		var hosts []st.Host
		total := 0
		for _, cores := range rapid.SliceOfN(rapid.IntRange(1, 6), 2, 8).Draw(r, "cores") {
			hosts = append(hosts, st.Host{Cores: float64(cores), GiB: 8, Rack: fmt.Sprint("r", rapid.IntRange(0, 2).Draw(r, "rack"))})
			total += cores
		}
		replicas := rapid.IntRange(2, total).Draw(r, "replicas")
		measure := func(set uint) (racks, cores int) {
			names := map[string]bool{}
			for i, h := range hosts {
				if set>>i&1 == 1 {
					names[h.Rack], cores = true, cores+int(h.Cores)
				}
			}
			return len(names), cores
		}
		wantRacks, wantHosts := len(hosts)+1, 0
		for set := range uint(1) << len(hosts) {
			if racks, cores := measure(set); cores >= replicas && (racks < wantRacks || racks == wantRacks && bits.OnesCount(set) < wantHosts) {
				wantRacks, wantHosts = racks, bits.OnesCount(set)
			}
		}
		placement := st.Preset(rapid.SampledFrom([]string{"Mem", "BestFit", "Random", "Kubernetes"}).Draw(r, "preset"))
		placement.Locality = rapid.SampledFrom([]scheduler.Locality{scheduler.LocalityPrefer, scheduler.LocalityRequire}).Draw(r, "locality")
		var got uint
		for h := range st.New(t, placement, hosts...).Start(st.Task{Cores: 1, Replicas: replicas}).Hosts() {
			got |= 1 << h.Index()
		}
		if racks, _ := measure(got); racks != wantRacks || racks == 1 && bits.OnesCount(got) != wantHosts {
			r.Fatalf("it took the hosts %b, want %d of them in %d racks", got, wantHosts, wantRacks)
		}
	})
}
