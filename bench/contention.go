//go:build unix

package main

var contentionCases = []struct {
	name     string
	settings []string
	target   float64 // for the time under slow, over that under ignore
}{
	{"`surf-week`", nil, 2},
	{"On half the hosts, with a `VCpu` ratio of 2", []string{"topology.clusters.main.hosts.std.count=139", "scheduler.placement.filters.VCpu.ratio=2"}, 10},
}

// contention times surf-week under both kinds of contention.
func (b *bench) contention() (table, error) {
	t := newTable("Each time is "+medianOf(b.runs)+".", "Case", "`ignore`", "`slow`", "Ratio", "Target")
	week, err := b.job(surfWeek)
	if err != nil {
		return t, err
	}
	for _, c := range contentionCases {
		j := week.with(c.settings...)
		costs, err := b.medians(b.runs, j.with("contention=ignore"), j.with("contention=slow"))
		if err != nil {
			return t, err
		}
		ignore, slow := costs[0].seconds, costs[1].seconds
		t.add(c.name, seconds(ignore), seconds(slow), ratio(slow, ignore), atMost(c.target, slow/ignore))
	}
	return t, nil
}
