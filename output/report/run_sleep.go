package report

import (
	"fmt"

	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/output/report/internal/chart"
)

// sleep tells how much the hosts slept.
func (t timeline) sleep() section {
	s := section{Title: "Sleep"}
	asleep, known := t.Summary.Get("asleep_host_hours")
	if !known {
		return s
	} else if asleep == 0 {
		s.Lead = "No host slept."
		return s
	}
	text := "Hosts slept for " + format.Figure(asleep) + " host-hours"
	if hostHours := float64(len(t.hosts.host)) * t.end / hour; hostHours > 0 && len(t.times) > 0 {
		text += ", " + format.Percent(asleep/hostHours) + " of their time"
	}
	s.Lead = fmt.Sprintf("%s, and were woken %s. Those that were awake and idle still drew %s, of %s in all.", text,
		format.Count(int(t.metric("wakes")), "time"), format.Energy(t.metric("idle_host_energy_kwh")), format.Energy(t.metric("energy_kwh")))
	s.Figures = t.sampled("Hosts asleep", func(title string) figure {
		c := t.plot(chart.Axis{Label: "Hosts", Whole: true}, 1, false,
			series{"asleep", chart.Series[0], t.gather(t.samples.asleep, allClusters)},
			series{"running tasks", chart.Series[1], t.gather(t.samples.active, allClusters)})
		t.level(c, "all hosts", float64(len(t.hosts.host)))
		return t.drawn(title, "At each sample. The other hosts are idle, waking or down.", c)
	})
	return s
}
