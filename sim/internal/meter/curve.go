package meter

import (
	"cmp"
	"math"
	"math/bits"

	"github.com/simctl/simctl/internal/timesort"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/topology"
)

// A Curve is the exact power of each cluster over time. Hosts lag by different amounts, so their changes come
// in no order, and wait here until all have caught up. Power counts in whole quanta, whose sum no order affects.
type Curve struct {
	quanta         float64 // in a watt; a power of two
	changes, spare []change
	recent         [1 << recentBits]int32 // by hash, where changes may have an entry for the same time and cluster
	levels, told   []int64                // by cluster
	limit          int                    // of changes that are worth a visit to every host
}

type change = timesort.Item[step]

// A step is a rise or fall in one cluster's power.
type step struct {
	by      int64
	cluster int32
}

const recentBits = 14

// Follow has a new meter keep its clusters' power curves.
func (m *Meter) Follow() *Curve {
	most := 1.0
	for i := range m.hosts {
		most += bound(m.hosts[i].Spec)
	}
	c := &Curve{
		quanta: math.Ldexp(1, 60-math.Ilogb(most)), limit: 4096 + len(m.hosts),
		levels: make([]int64, len(m.clusters)), told: make([]int64, len(m.clusters)),
	}
	for i := range m.hosts {
		c.append(0, m.hosts[i].cluster, c.rise(0, m.hosts[i].watts))
	}
	m.script.curve = c
	return c
}

// bound returns more than a host can draw.
func bound(s *topology.Spec) float64 {
	of := func(p *topology.Power) float64 {
		most := max(2*p.Max, 2*p.Idle, p.Down) // MSE passes Max.
		for _, point := range p.Points {
			most = max(most, point)
		}
		return float64(most)
	}
	watts := of(&s.Power) + s.Capacity.GPUs.Float()*of(&s.GPUPower)
	if s.Sleep != nil {
		watts += float64(s.Sleep.Power + *cmp.Or(s.Sleep.WakePower, &s.Sleep.Power))
	}
	return watts
}

func (c *Curve) rise(from, to float64) int64 { return int64(to*c.quanta) - int64(from*c.quanta) }

// append notes a change at the run's present, which the last one is likely to share.
func (c *Curve) append(at units.Time, cluster int32, by int64) {
	if last := len(c.changes) - 1; last >= 0 && c.changes[last].At == at && c.changes[last].Value.cluster == cluster {
		c.changes[last].Value.by += by
	} else if by != 0 {
		c.changes = append(c.changes, change{At: at, Value: step{by, cluster}})
	}
}

// insert notes a change in the past. Fragments tend to end together, so that few entries are left to sort.
func (c *Curve) insert(at units.Time, cluster int32, by int64) {
	slot := &c.recent[(uint64(at)+uint64(cluster)<<48)*0x9e3779b97f4a7c15>>(64-recentBits)]
	if i := int(*slot); i < len(c.changes) && c.changes[i].At == at && c.changes[i].Value.cluster == cluster {
		c.changes[i].Value.by += by
	} else if by != 0 {
		*slot, c.changes = int32(len(c.changes)), append(c.changes, change{At: at, Value: step{by, cluster}})
	}
}

// Full reports whether it is time to Drain.
func (c *Curve) Full() bool { return len(c.changes) >= c.limit }

// Drain tells each power that a cluster has come to before now and since the last call, in the order of time.
// The hosts must have caught up: call CatchUp or ReadClusters first.
func (c *Curve) Drain(now units.Time, tell func(cluster int32, from units.Time, watts float64)) {
	c.changes, c.spare = timesort.Stable(c.changes, c.spare)
	rest := c.changes
	for len(rest) > 0 && rest[0].At < now {
		n := 0
		for ; n < len(rest) && rest[n].At == rest[0].At; n++ {
			c.levels[rest[n].Value.cluster] += rest[n].Value.by
		}
		for _, item := range rest[:n] {
			e := item.Value
			if level := c.levels[e.cluster]; level != c.told[e.cluster] {
				c.told[e.cluster] = level
				tell(e.cluster, item.At, float64(level)/c.quanta)
			}
		}
		rest = rest[n:]
	}
	c.changes = append(c.changes[:0], rest...)
}

// CatchUp has every host play the fragments that have ended by now.
func (m *Meter) CatchUp(now units.Time) {
	if len(m.script.Fragments) == 0 {
		return
	}
	for w, word := range m.tracked {
		for ; word != 0; word &= word - 1 {
			m.hosts[w*64+bits.TrailingZeros64(word)].catchUp(now, &m.script)
		}
	}
}
