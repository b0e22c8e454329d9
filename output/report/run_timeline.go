package report

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/output/report/internal/chart"
)

const timelineHeight = 140

// A timeline draws a run's samples.
type timeline struct {
	*run
	sampling
	down [][2]float64 // the stretches of the axis in which some host is down
}

func (r *run) overTime() section {
	s := section{Title: "Over time"}
	if r.clock.end == 0 && r.has("cluster_samples") {
		s.Text = []string{"Nothing to show: no time passed in this run."}
		return s
	}
	t := timeline{run: r, sampling: sampling{r.clock, slices.Compact(slices.Clone(r.samples.time))}}
	peaks, stretches := r.downtime()
	t.down = stretches
	if lacks := r.lacks("cluster_samples"); lacks != "" {
		s.Figures = []figure{{Title: "Allocation, waiting tasks, power and carbon", Caption: lacks}}
	} else if len(t.times) > 0 {
		s.Text = t.method()
		s.Figures = slices.Concat([]figure{t.allocation(), t.waiting(), t.power()}, t.grid(), t.carbon())
	}
	switch failures, _ := r.Summary.Get("host_failures"); {
	case failures > 0 && !r.has("outages"):
		s.Figures = append(s.Figures, figure{Title: "Outages", Caption: r.lacks("outages")})
	case len(stretches) > 0:
		c := r.clock.chart(100, chart.Axis{Label: "Hosts down", Zero: true, Whole: true})
		c.Band("", chart.Outage, r.clock.steps(make([]float64, columns)), r.clock.steps(peaks))
		s.Figures = append(s.Figures, drawn("Outages", "The most hosts that were down at once, in each "+r.clock.length(1)+".", c))
	}
	return s
}

func (t timeline) method() []string {
	text := "Sampled every " + format.Span(t.times[0]/1000) + "."
	if t.dense() {
		text += " A line is the mean over each " + t.length(1) + ", and its band spans the lowest and the highest sample."
	} else if len(t.times) < fewSamples {
		text = "The run has only " + format.Count(len(t.times), "sample") + "; a shorter output.interval shows more."
	}
	if stamp := t.samples.timestamp[0]; !math.IsNaN(stamp) {
		text += " Time 0 is " + time.UnixMilli(int64(stamp-t.times[0])).UTC().Format("2006-01-02 15:04") + " UTC."
	}
	return []string{text}
}

// allClusters stands for a cluster's code.
const allClusters = -1

// gather adds up a column of the samples at each time, over one cluster or all. It skips nulls,
// and returns nil if there is nothing else.
func (t timeline) gather(column []float64, cluster int32) (totals []float64) {
	at := 0
	for i, value := range column {
		if t.samples.time[i] != t.times[at] {
			at++
		}
		if !math.IsNaN(value) && (cluster == allClusters || cluster == t.samples.cluster[i]) {
			if totals == nil {
				totals = make([]float64, len(t.times))
			}
			totals[at] += value
		}
	}
	return totals
}

// byCluster returns a series for each of a few clusters, and if asked and there are several, their total.
func (t timeline) byCluster(column []float64, total bool) (all []series) {
	names := t.clusterNames.Texts
	for i, name := range names[:min(len(names), len(chart.Series)-1)] {
		if values := t.gather(column, int32(i)); values != nil {
			all = append(all, series{name, chart.Series[i], values})
		}
	}
	if len(names) == 1 && len(all) == 1 {
		all[0].label = ""
	} else if total && (len(all) > 1 || len(names) >= len(chart.Series)) {
		if values := t.gather(column, allClusters); values != nil {
			all = append(all, series{"total", chart.Total, values})
		}
	}
	return all
}

// someClusters says so, if byCluster leaves some out.
func (t timeline) someClusters() string {
	if n := len(t.clusterNames.Texts); n >= len(chart.Series) {
		return fmt.Sprintf(" Only the first %d of %s clusters have lines of their own.", len(chart.Series)-1, format.Commas(n))
	}
	return ""
}

func (t timeline) plot(y chart.Axis, scale float64, overInterval bool, all ...series) *chart.Chart {
	y.Zero = true
	c := t.chart(timelineHeight, y)
	for _, s := range all {
		t.draw(c, s, scale, overInterval)
	}
	c.Outages(t.down)
	return c
}

func (t timeline) allocation() figure {
	if lacks := t.lacks("hosts"); lacks != "" {
		return figure{Title: "Allocation", Caption: lacks}
	}
	var all []series
	y := chart.Axis{Label: "Allocated (%)", Max: 100}
	for i, resource := range []struct {
		name           string
		held, capacity []float64
	}{{"cores", t.samples.cores, t.hosts.cores}, {"memory", t.samples.memory, t.hosts.memory}, {"GPUs", t.samples.gpus, t.hosts.gpus}} {
		values, capacity := t.gather(resource.held, allClusters), sum(resource.capacity)
		if capacity == 0 || i > 0 && largest(values) == 0 {
			continue
		}
		for j := range values {
			values[j] *= 100 / capacity
		}
		all = append(all, series{resource.name, chart.Series[i], values})
		if largest(values) > 100.001 {
			y.Max = 0 // Overcommitted: the axis follows the data.
		}
	}
	return drawn("Allocation", "What running tasks hold, as a share of all hosts, up or down.", t.plot(y, 1, false, all...))
}

func (t timeline) waiting() figure {
	queue := series{style: chart.Series[0], values: t.gather(t.samples.waiting, t.samples.cluster[0])} // All clusters share it.
	return drawn("Waiting tasks", "Tasks in the queue. One that came and went between two samples is not seen.",
		t.plot(chart.Axis{Label: "Tasks waiting", Whole: true}, 1, false, queue))
}

// rate plots a column of totals over intervals, for each period of so many ms.
func (t timeline) rate(quantity string, column []float64, period float64, choices []unit) *chart.Chart {
	all, most := t.byCluster(column, true), 0.0
	for _, s := range all {
		for i := range s.values {
			s.values[i] *= period / max(t.times[i]-t.start(i), 1)
		}
		most = max(most, largest(s.values))
	}
	u := unitFor(most, choices)
	return t.plot(chart.Axis{Label: u.label(quantity)}, u.size, true, all...)
}

func (t timeline) power() figure {
	return drawn("Power", "What the hosts drew, as a mean over each interval."+t.someClusters(),
		t.rate("Power", t.samples.energy, second, powerUnits))
}

func (t timeline) carbon() []figure {
	if _, known := t.Summary.Get("carbon_kg"); !known {
		return []figure{{Title: "Carbon", Caption: "Not shown: no cluster has a carbon intensity. A cluster's carbon setting gives it one."}}
	}
	figures := []figure{drawn("Carbon", "Emitted by the clusters that have an intensity, as a mean over each interval."+t.someClusters(),
		t.rate("Carbon", t.samples.carbon, hour, carbonUnits))}
	intensities := t.byCluster(t.samples.intensity, false)
	if slices.ContainsFunc(intensities, series.varies) {
		figures = append(figures, drawn("Carbon intensity", "Of the grid's electricity."+t.someClusters(),
			t.plot(chart.Axis{Label: "Intensity (g/kWh)"}, 1, false, intensities...)))
	}
	return figures
}

// downtime returns the most hosts down at once in each column, and the stretches of the time axis
// in which any is. Stretches too close to tell apart are joined.
func (r *run) downtime() (peaks []float64, stretches [][2]float64) {
	starts, ends := slices.Sorted(slices.Values(r.outages.start)), slices.Sorted(slices.Values(r.outages.end))
	peaks = make([]float64, columns)
	for down, since := 0.0, 0.0; len(ends) > 0; {
		now, change := ends[0], -1.0
		if len(starts) > 0 && starts[0] < now {
			now, change, starts = starts[0], 1, starts[1:]
		} else {
			ends = ends[1:]
		}
		if down > 0 && now > since {
			for i := r.clock.column(since); i < columns && r.clock.edge(i) < now; i++ {
				peaks[i] = max(peaks[i], down)
			}
			if last := len(stretches) - 1; last >= 0 && r.clock.at(since-r.clock.edge(1)/4) <= stretches[last][1] {
				stretches[last][1] = r.clock.at(now)
			} else {
				stretches = append(stretches, [2]float64{r.clock.at(since), r.clock.at(now)})
			}
		}
		down, since = down+change, now
	}
	return peaks, stretches
}
