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

func (r *run) timeline() timeline {
	_, down := r.downtime()
	return timeline{r, sampling{r.clock, slices.Compact(slices.Clone(r.samples.time))}, down}
}

// sampled returns a plot of the samples, or what to do for one.
func (t timeline) sampled(title string, plot func(title string) figure) []figure {
	if lacks := t.lacks("cluster_samples"); lacks != "" {
		return []figure{{Title: title, Caption: lacks}}
	} else if len(t.times) == 0 || t.end == 0 {
		return nil
	}
	return []figure{plot(title)}
}

func (t timeline) overTime() section {
	s := section{Title: "Over time"}
	if t.end == 0 && t.has("cluster_samples") {
		s.Text = []string{"Nothing to show: no time passed in this run."}
	} else if lacks := t.lacks("cluster_samples"); lacks != "" {
		s.Figures = []figure{{Title: "Allocation, waiting tasks, power and carbon", Caption: lacks}}
	} else if len(t.times) > 0 {
		s.Text = []string{t.busiest(), t.method()}
		s.Figures = append([]figure{t.allocation(), t.waiting(), t.power()}, t.carbon()...)
	}
	return s
}

// queue returns the tasks that wait at each sample. All clusters share them.
func (t timeline) queue() []float64 { return t.gather(t.samples.waiting, t.samples.cluster[0]) }

// busiest says how full the cluster was, and when most tasks waited.
func (t timeline) busiest() string {
	text, queue := "No sample found a task waiting.", t.queue()
	if most := largest(queue); most > 0 {
		text = fmt.Sprintf("The queue was longest at %s, with %s.", t.moment(t.times[slices.Index(queue, most)]), format.Count(int(most), "task"))
	}
	if mean, known := t.Summary.Get("cpu_allocation"); known {
		text = "On average " + format.Percent(mean) + " of the cores were allocated" + t.lessWarmup() + ". " + text
	}
	return text
}

func (t timeline) method() string {
	text := "Sampled every " + format.Span(t.times[0]/1000) + "."
	if t.dense() {
		text += " A line is the mean over each " + t.length(1) + ", and its band spans the lowest and the highest sample."
	} else if len(t.times) < fewSamples {
		text = "The run has only " + format.Count(len(t.times), "sample") + "; a shorter output.interval shows more."
	}
	if stamp := t.samples.timestamp[0]; !math.IsNaN(stamp) {
		text += " Time 0 is " + time.UnixMilli(int64(stamp-t.times[0])).UTC().Format("2006-01-02 15:04") + " UTC."
	}
	return text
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
		if len(s.values) > 0 {
			t.draw(c, s, scale, overInterval)
		}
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
	return t.drawn("Allocation", "What running tasks hold, as a share of all hosts, up or down.", t.plot(y, 1, false, all...))
}

func (t timeline) waiting() figure {
	queue := series{style: chart.Series[0], values: t.queue()}
	return t.drawn("Waiting tasks", "Tasks in the queue. One that came and went between two samples is not seen.",
		t.plot(chart.Axis{Label: "Tasks waiting", Whole: true}, 1, false, queue))
}

// rates turns a column of totals over intervals into the amounts for each period of so many ms.
func (t timeline) rates(column []float64, period float64) []series {
	all := t.byCluster(column, true)
	for _, s := range all {
		for i := range s.values {
			s.values[i] *= period / max(t.times[i]-t.start(i), 1)
		}
	}
	return all
}

// rate plots them in a unit that suits.
func (t timeline) rate(quantity string, column []float64, period float64, choices []unit) *chart.Chart {
	all := t.rates(column, period)
	u := unitFor(highest(all), choices)
	return t.plot(chart.Axis{Label: u.label(quantity)}, u.size, true, all...)
}

func (t timeline) power() figure {
	return t.drawn("Power", "What the hosts drew, as a mean over each interval."+t.someClusters(),
		t.rate("Power", t.samples.energy, second, powerUnits))
}

func (t timeline) carbon() []figure {
	if _, known := t.Summary.Get("carbon_kg"); !known {
		return nil
	}
	figures := []figure{t.drawn("Carbon", "Emitted by the clusters that have an intensity, as a mean over each interval."+t.someClusters(),
		t.rate("Carbon", t.samples.carbon, hour, carbonUnits))}
	intensities := t.byCluster(t.samples.intensity, false)
	if slices.ContainsFunc(intensities, series.varies) {
		figures = append(figures, t.drawn("Carbon intensity", "Of the grid's electricity."+t.someClusters(),
			t.plot(chart.Axis{Label: "Intensity (g/kWh)"}, 1, false, intensities...)))
	}
	return figures
}
