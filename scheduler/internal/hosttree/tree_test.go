package hosttree

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/simctl/simctl/internal/units"
)

// list is the tree's plain twin: an entry for each host.
type list []listed

type listed struct {
	key  float64
	host int32
	room units.Resources
}

func (l list) walk(request units.Resources) (hosts []int32) {
	fitting := slices.DeleteFunc(slices.Clone(l), func(e listed) bool { return e.host == absent || !e.room.Covers(request) })
	slices.SortStableFunc(fitting, func(a, b listed) int { return cmp.Compare(b.key, a.key) })
	for _, e := range fitting {
		hosts = append(hosts, e.host)
	}
	return hosts
}

func first(tree *Tree, request units.Resources, n int) (hosts []int32) {
	tree.Walk(request, func(host int32) bool {
		hosts = append(hosts, host)
		return len(hosts) < n
	})
	return hosts
}

// checkRoom fails if a branch overstates its room even after a whole walk, which would slow walks without changing them.
func checkRoom(t *testing.T, tree *Tree, node int32, height int) {
	if height == 0 {
		return
	}
	for _, branch := range tree.nodes[node] {
		if want := mostRoom(tree.nodes[branch.child]); branch.room != want {
			t.Fatalf("a branch claims %+v, and has %+v", branch.room, want)
		}
		checkRoom(t, tree, branch.child, height-1)
	}
}

func TestTheTreeAgreesWithASortedListAsItGrowsAndShrinks(t *testing.T) {
	for _, size := range []struct{ hosts, keys, height int }{{1, 2, 0}, {60, 3, 1}, {300, 1, 2}, {1500, 5, 2}, {1500, 5000, 2}} {
		rng := rand.New(rand.NewPCG(uint64(size.hosts), uint64(size.keys)))
		amount := func() units.Resources {
			return units.Resources{Cores: units.Millicores(rng.IntN(50)), Memory: units.MiB(rng.IntN(50)), GPUs: units.MilliGPUs(rng.IntN(2))}
		}
		tree, plain := New(size.hosts), slices.Repeat(list{{host: absent}}, size.hosts)
		tallest := 0
		for _, present := range []float64{1, 0.9, 0.5, 0.02, 1, 0, 0.7, 1} {
			for step, host := range rng.Perm(size.hosts) {
				if rng.Float64() < present {
					e := listed{key: float64(rng.IntN(size.keys) - size.keys/2), host: int32(host), room: amount()}
					tree.Set(e.host, e.key, e.room)
					plain[host] = e
				} else {
					tree.Delete(int32(host))
					plain[host].host = absent
				}
				tallest = max(tallest, tree.height)
				if step%(1+size.hosts/30) != 0 {
					continue
				}
				for _, request := range []units.Resources{{}, amount()} {
					want := plain.walk(request)
					for _, n := range []int{3, size.hosts + 1} {
						if got := first(tree, request, n); !slices.Equal(got, want[:min(n, len(want))]) {
							t.Fatalf("%+v: the first %d with room for %+v are %v, want them from %v", size, n, request, got, want)
						}
					}
				}
				checkRoom(t, tree, tree.root, tree.height)
			}
		}
		if tallest < size.height {
			t.Errorf("%+v: the tree reached height %d", size, tallest)
		}
	}
}
