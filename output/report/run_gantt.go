package report

import (
	"cmp"
	"slices"

	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/output/report/internal/chart"
)

// A slot is a range of a host's cores that an attempt is drawn on. The simulator numbers no cores.
type slot struct {
	attempt   int
	low, high float64
}

// slots gives each attempt on a host the lowest cores that are free when it starts, in pieces if need be.
func (r *run) slots(host int32) (all []slot) {
	var attempts []int
	for i, h := range r.attempts.host {
		if h == host && r.attempts.end[i] > r.attempts.start[i] {
			attempts = append(attempts, i)
		}
	}
	start, end := r.attempts.start, r.attempts.end
	slices.SortStableFunc(attempts, func(a, b int) int { return cmp.Or(cmp.Compare(start[a], start[b]), cmp.Compare(end[b], end[a])) })
	const nothing = 1e-6
	var busy []slot
	for _, attempt := range attempts {
		busy = slices.DeleteFunc(busy, func(s slot) bool { return end[s.attempt] <= start[attempt] })
		slices.SortFunc(busy, func(a, b slot) int { return cmp.Compare(a.low, b.low) })
		first, need, free := len(all), r.held(attempt, r.tasks.cores), 0.0
		for _, s := range busy {
			if piece := min(need, s.low-free); piece > nothing {
				all, need = append(all, slot{attempt, free, free + piece}), need-piece
			}
			free = s.high
		}
		if need > nothing {
			all = append(all, slot{attempt, free, free + need})
		}
		busy = append(busy, all[first:]...)
	}
	return all
}

func (r *run) aboutAttempt(i int) []string {
	a, task := &r.attempts, r.attempts.task[i]
	name := r.taskIDs.Texts[task]
	if len(r.tenantNames.Texts) > 1 {
		name += " of " + r.tenantName(int(r.tasks.tenant[task]))
	}
	return []string{name, "cores on " + r.hostNames.Texts[a.host[i]] + ": " + format.Figure(r.held(i, r.tasks.cores)),
		r.clock.stretch(a.start[i], a.end[i]) + ": " + stateWords(r.outcomes.Texts[a.outcome[i]])}
}

func (r *run) gantt(tenants ranking) figure {
	const lane = 0.88 // of a host's row
	hosts := len(r.hosts.host)
	c := r.clock.chart(min(max(40+22*float64(hosts), 120), 480), r.hostAxis(ganttHosts))
	var lanes, outages []chart.Box
	var bars []chart.Bar
	interrupted := false
	for _, host := range r.hosts.host {
		bottom, slots, cores := float64(host)+(1+lane)/2, r.slots(host), r.hosts.cores[host]
		lanes = append(lanes, chart.Box{X1: r.clock.at(r.clock.end), Y0: bottom, Y1: bottom - lane})
		for _, s := range slots {
			cores = max(cores, s.high)
		}
		for _, s := range slots {
			task := r.attempts.task[s.attempt]
			bar := chart.Bar{Style: tenants.style(r.tasks.tenant[task]), Name: r.taskIDs.Texts[task], Box: chart.Box{
				X0: r.clock.at(r.attempts.start[s.attempt]), X1: r.clock.at(r.attempts.end[s.attempt]),
				Y0: bottom - lane*s.low/cores, Y1: bottom - lane*s.high/cores,
			}}
			c.NoteBox(bar.Box, r.aboutAttempt(s.attempt)...)
			if r.interrupted(s.attempt) {
				bar.Style, interrupted = bar.Style.Faint(0.45), true
			}
			bars = append(bars, bar)
		}
	}
	for i, host := range r.outages.host {
		outages = append(outages, chart.Box{
			X0: r.clock.at(r.outages.start[i]), X1: r.clock.at(r.outages.end[i]), Y0: lanes[host].Y0, Y1: lanes[host].Y1,
		})
		c.NoteBox(outages[i], r.hostNames.Texts[host]+" down", r.clock.stretch(r.outages.start[i], r.outages.end[i]))
	}

	c.Boxes("", chart.Rest.Faint(0.16), lanes)
	c.Bars(bars)
	if len(tenants.labels) > 1 {
		c.Heading(tenantKey)
	}
	for group, name := range tenants.labels {
		if len(tenants.labels) == 1 {
			name = "task"
		}
		c.Boxes(name, tenants.styles[group], nil)
	}
	if interrupted {
		c.Boxes("paler: failed or preempted", chart.Series[0].Faint(0.45), nil)
	}
	if len(outages) > 0 {
		c.Boxes("host down", chart.Outage, outages)
	}
	return r.clock.drawn("Tasks on hosts", "A box is an attempt, and its height is its share of the host's cores, or of the most that were "+
		"allocated if that is more. It is drawn in pieces where the free cores lie apart.", c)
}
