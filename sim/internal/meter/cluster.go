package meter

import (
	"math/bits"

	"github.com/simctl/simctl/internal/series"
	"github.com/simctl/simctl/internal/units"
)

// A Reading is what some hosts did over an interval, and their state at its end.
type Reading struct {
	Totals
	Cores      units.Millicores // their capacity
	Up, Active int
	Allocated  units.Resources
}

// Add counts a host in, but for its capacity.
func (r *Reading) Add(interval Totals, status *Status) {
	r.Totals, r.Allocated = r.Plus(interval), r.Allocated.Plus(status.Allocated)
	if status.State.TakesWork() {
		r.Up++
	}
	if status.Loads > 0 {
		r.Active++
	}
}

// A cluster pools those of its hosts that had no load when the clusters
// were last read, and have not changed since. A reading need not visit them.
type cluster struct {
	intensity *series.Series // g/kWh
	carbon    *series.Series // that times the PUE
	cores     units.Millicores

	// Of the pooled hosts.
	watts runningSum[float64]
	up    int
}

// pool counts a host in among those that are pooled, or with a sign of -1 out.
func (c *cluster) pool(h *host, sign int) {
	c.watts.add(h.watts, sign)
	if h.State.TakesWork() {
		c.up += sign
	}
}

// track has the next reading visit a host that is about to change.
func (m *Meter) track(index int32) {
	m.setApart(uint32(index))
	m.setApart(uint32(index) + 1)
	if word, bit := &m.tracked[uint32(index)/64], uint64(1)<<(uint32(index)%64); *word&bit == 0 {
		*word |= bit
		h := &m.hosts[index]
		h.sampled, _ = h.totalsAt(m.sampled)
		m.clusters[h.cluster].pool(h, -1)
	}
}

// ReadClusters fills in what each cluster has done since the last call, or since zero.
func (m *Meter) ReadClusters(now units.Time, readings []Reading) {
	for i := range m.clusters {
		c := &m.clusters[i]
		intensity, _ := c.carbon.Integral(c.carbon.Step(m.sampled), m.sampled, now)
		readings[i] = Reading{Cores: c.cores, Up: c.up}
		readings[i].Energy = Energy{float64(now - m.sampled), intensity}.times(c.watts.sum)
	}
	var h *host // the last that was read
	var interval Totals
	for w, word := range m.tracked {
		for ; word != 0; word &= word - 1 {
			bit := bits.TrailingZeros64(word)
			if m.alike[w]>>bit&1 != 0 {
				readings[h.cluster].Add(interval, &h.Status)
				continue
			}
			i := w*64 + bit
			totals := m.Read(now, i)
			h = &m.hosts[i]
			interval, h.sampled = totals.Since(h.sampled), totals
			readings[h.cluster].Add(interval, &h.Status)
			if i > 0 && h.Loads > 0 && h.readsAs(&m.hosts[i-1]) {
				m.alike[w] |= 1 << bit
			}
			if h.Loads == 0 {
				m.tracked[w] &^= 1 << bit
				m.clusters[h.cluster].pool(h, 1)
			}
		}
	}
	m.sampled = now
}
