package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/output/report/internal/chart"
)

// An outage is the hosts that went down at one moment, and what that cost.
type outage struct {
	start, end          float64 // until the last was back
	hosts               []int32
	tasks               int // that it interrupted
	coreHours, gpuHours float64
}

// lostWork returns the ms of work that each attempt's end undid. Older results have only each task's
// total, which is then divided by the lengths of its interrupted attempts; exact tells whether that was needed.
func (r *run) lostWork() (lost []float64, exact bool) {
	a := &r.attempts
	if len(a.lost) == len(a.task) {
		return a.lost, true
	}
	lengths, last := make([]float64, len(r.tasks.task)), make([]float64, len(r.tasks.task))
	lost, exact = make([]float64, len(a.task)), true
	for i, task := range a.task {
		if r.interrupted(i) && a.end[i] > last[task] { // An attempt has a row for each host.
			lengths[task], last[task] = lengths[task]+a.end[i]-a.start[i], a.end[i]
		}
	}
	for i, task := range a.task {
		if length := a.end[i] - a.start[i]; r.interrupted(i) && length > 0 {
			lost[i] = r.tasks.lost[task] * length / lengths[task]
			exact = exact && (length == lengths[task] || r.tasks.lost[task] == lengths[task])
		}
	}
	return lost, exact
}

func (r *run) interrupted(attempt int) bool {
	outcome := r.outcomes.Texts[r.attempts.outcome[attempt]]
	return outcome == "failed" || outcome == "preempted"
}

// costOutages returns them in the order of time, given each attempt's lost work.
func (r *run) costOutages(lost []float64) (all []*outage) {
	at := map[float64]*outage{}
	for i, start := range r.outages.start {
		if at[start] == nil {
			at[start] = &outage{start: start}
		}
		at[start].end, at[start].hosts = max(at[start].end, r.outages.end[i]), append(at[start].hosts, r.outages.host[i])
	}
	hit := map[int32]*outage{} // by task: the last
	for i, ms := range lost {
		if o, task := at[r.attempts.end[i]], r.attempts.task[i]; o != nil && r.outcomes.Texts[r.attempts.outcome[i]] == "failed" {
			o.coreHours += r.held(i, r.tasks.cores) * ms / hour
			o.gpuHours += r.held(i, r.tasks.gpus) * ms / hour
			if hit[task] != o {
				hit[task], o.tasks = o, o.tasks+1
			}
		}
	}
	for _, start := range slices.Sorted(maps.Keys(at)) {
		all = append(all, at[start])
	}
	return all
}

// nameHosts calls hosts by their rack if they are all of it, and else by their first few names.
func (r *run) nameHosts(hosts []int32) string {
	const few = 3
	slices.Sort(hosts)
	if len(hosts) > 1 && r.has("hosts") {
		var inRack []int32
		rack := r.hosts.rack[hosts[0]]
		for host, of := range r.hosts.rack {
			if of == rack {
				inRack = append(inRack, int32(host))
			}
		}
		if len(hosts) == len(r.hosts.host) {
			return "all hosts"
		} else if slices.Equal(hosts, inRack) && r.rackNames.Texts[rack] != "" {
			return "rack " + r.rackNames.Texts[rack]
		}
	}
	var names []string
	for _, host := range hosts[:min(len(hosts), few)] {
		names = append(names, r.hostNames.Texts[host])
	}
	if more := len(hosts) - few; more > 0 {
		return strings.Join(names, ", ") + " and " + format.Commas(more) + " more"
	}
	return strings.Join(names, ", ")
}

// byOutage tells what each outage cost.
func (r *run) byOutage() section {
	s := section{Title: "Outages"}
	if !(r.metric("host_failures") > 0) {
		return s
	}
	if lacks := r.lacks("outages", "attempts", "tasks"); lacks != "" {
		s.Text = []string{lacks}
	} else if lost, exact := r.lostWork(); len(r.outages.host) > 0 {
		all := r.costOutages(lost)
		costs := make([]float64, len(all))
		for i, o := range all {
			costs[i] = o.coreHours
		}
		order := descending(costs)
		s.Lead = r.costliest(all[order[0]], len(all), sum(costs))
		s.Text = []string{"Hosts that fail together are one outage. Its cost is the work that the tasks it interrupted had done and not saved, on all their hosts."}
		if !exact {
			s.Text[0] += " These results do not say how a task's loss fell on its attempts, so it is divided by their lengths."
		}
		if sum(costs) > 0 {
			s.Figures = []figure{r.lossOverTime(all)}
		}
		s.Tables = []table{r.outageTable(all, order)}
	}
	if peaks, stretches := r.downtime(); len(stretches) > 0 {
		c := r.clock.chart(100, chart.Axis{Label: "Hosts down", Zero: true, Whole: true})
		c.Band("", chart.Outage, r.clock.steps(make([]float64, columns)), r.clock.steps(peaks))
		s.Figures = append(s.Figures, r.clock.drawn("Hosts down", "The most that were down at once, in each "+r.clock.length(1)+".", c))
	}
	return s
}

func (r *run) describe(o *outage) string {
	return r.nameHosts(o.hosts) + " at " + r.clock.moment(o.start)
}

func (r *run) costliest(o *outage, outages int, total float64) string {
	which := r.describe(o)
	switch {
	case total == 0:
		return "No work was lost in " + format.Count(outages, "outage") + "."
	case outages == 1:
		return fmt.Sprintf("The one outage, of %s, cost %s core-hours of work.", which, format.Figure(total))
	}
	return fmt.Sprintf("The outage of %s cost the most work: %s core-hours, of %s lost in %s.",
		which, format.Figure(o.coreHours), format.Figure(total), format.Count(outages, "outage"))
}

// lossOverTime has a bar for the costliest outage in each column.
func (r *run) lossOverTime(all []*outage) figure {
	var costliest [columns]outage
	for _, o := range all {
		if most := &costliest[r.clock.column(o.start)]; o.coreHours > most.coreHours {
			*most = *o
		}
	}
	c := r.clock.chart(130, chart.Axis{Label: "Work lost (core-hours)", Zero: true})
	var bars []chart.Box
	for _, o := range costliest {
		if o.coreHours > 0 {
			left := min(o.start, r.clock.edge(columns-2))
			bars = append(bars, chart.Box{X0: r.clock.at(left), X1: r.clock.at(left + r.clock.edge(2)), Y1: o.coreHours})
			c.Note(chart.XY{X: r.clock.at(o.start), Y: o.coreHours}, r.describe(&o), format.Figure(o.coreHours)+" core-hours lost")
		}
	}
	c.Boxes("", chart.Outage, bars)
	return r.clock.drawn("Work lost to each outage", "A bar stands where an outage began. Where several coincide, the costliest shows.", c)
}

func (r *run) outageTable(all []*outage, order []int) table {
	t := table{Title: "The cost of each outage", Left: 1, Header: []string{"down", "at", "core-hours lost", "tasks interrupted", "hosts", "for"}}
	if slices.ContainsFunc(all, func(o *outage) bool { return o.gpuHours > 0 }) {
		t.Header = append(t.Header, "GPU-hours lost")
	}
	for _, i := range order[:min(len(order), mostRows)] { // Naming them all could take long.
		o := all[i]
		t.Rows = append(t.Rows, []cell{
			{Text: r.nameHosts(o.hosts)}, {Text: r.clock.moment(o.start), Value: exact(o.start / 1000)}, amount(o.coreHours, format.Figure),
			whole(float64(o.tasks)), whole(float64(len(o.hosts))), amount((o.end-o.start)/1000, format.Span), amount(o.gpuHours, format.Figure),
		}[:len(t.Header)])
	}
	if more := len(all) - mostRows; more > 0 {
		t.Note = "And " + format.Commas(more) + " more, none of which cost more."
	}
	return t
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
