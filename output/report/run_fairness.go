package report

import (
	"fmt"
	"math"

	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/output/report/internal/chart"
)

const fairnessTitle = "Fairness"

// met returns the part of its due that a tenant held at the time, or NaN if nothing was due.
func (d due) met() float64 { return d.got / d.due }

// fairness sets each tenant's use beside what it was entitled to.
func (r *run) fairness(tenants ranking) section {
	s := section{Title: fairnessTitle}
	e := r.entitlement()
	if e == nil || len(e.claims) < 2 || r.clock.end <= r.warmup {
		return s
	}
	if lacks := r.lacks("attempts", "tasks", "hosts"); lacks != "" {
		s.Text = []string{lacks}
		return s
	}
	dues, courses := r.dues(e, tenants)
	s.Lead = r.verdict(dues)
	s.Text = []string{e.rule + " What it got counts only up to what was due at that moment, so a surplus later makes up for no wait."}
	if e.unit == "the cluster" {
		s.Text[0] += " A share of the cluster is that of the resource where it is largest."
	}
	s.Figures = []figure{r.heldBesideDue(e, tenants, dues)}
	for group, course := range courses[:len(tenants.named)] {
		if due := course.due.means(0.01); largest(due) > 0 {
			s.Figures = append(s.Figures, r.courseOf(tenants.labels[group], tenants.styles[group], e.unit, course.held.means(0.01), due))
		}
	}
	s.Tables = []table{r.duesTable(e, dues)}
	return s
}

// verdict names the tenant that got the least of its due, and the one that held the most beyond it.
func (r *run) verdict(dues []due) string {
	worst, greediest, entitled := -1, 0, 0
	var all due
	for i, d := range dues {
		all.held, all.due = all.held+d.held, all.due+d.due
		if d.due > 0 {
			if entitled++; worst < 0 || d.met() < dues[worst].met() {
				worst = i
			}
		}
		if d.held-d.due > dues[greediest].held-dues[greediest].due {
			greediest = i
		}
	}
	if worst < 0 {
		return "Nothing was due to any tenant."
	}
	text := fmt.Sprintf("Tenant %s got %s of what it was due", r.tenantName(worst), format.Percent(dues[worst].met()))
	switch {
	case entitled > 1 && dues[worst].met() > 0.9995:
		text = "Every tenant got all that it was due"
	case entitled > 1:
		text += ", the least of any tenant"
	}
	if d := dues[greediest]; d.due > 0 && d.held > 1.05*d.due {
		text += fmt.Sprintf("; %s held %s times its due", r.tenantName(greediest), format.Figure(d.held/d.due))
	}
	if all.held < 0.9*all.due {
		text += ". All together held only " + format.Percent(all.held/all.due) + " of their dues, so room that went unused explains some of that"
	}
	return text + "."
}

func (r *run) heldBesideDue(e *entitlement, tenants ranking, dues []due) figure {
	y := chart.Axis{Label: "Tenant", Max: float64(len(tenants.labels)), Rows: true}
	groups := make([]due, len(tenants.labels))
	for tenant, d := range dues {
		groups[tenants.group[tenant]].held += d.held
		groups[tenants.group[tenant]].due += d.due
	}
	for group, label := range tenants.labels {
		y.Ticks = append(y.Ticks, chart.Tick{Value: float64(group) + 0.5, Label: label})
	}
	c := chart.New(chart.Wide, 45+20*y.Max, chart.Axis{Label: "Mean share (% of " + e.unit + ")", Zero: true}, y)
	for group, d := range groups {
		bar := chart.Box{X1: 100 * d.held, Y0: float64(group) + 0.25, Y1: float64(group) + 0.75}
		c.Boxes("", tenants.styles[group], []chart.Box{bar})
		c.NoteBox(bar, tenants.labels[group], "held: "+format.Percent(d.held), "due: "+format.Percent(d.due))
	}
	c.Heading("Bar: what it held")
	label := "what it was due"
	for group, d := range groups {
		if d.due > 0 {
			c.Line(label, chart.Total, []chart.XY{{X: 100 * d.due, Y: float64(group) + 0.08}, {X: 100 * d.due, Y: float64(group) + 0.92}})
			label = ""
		}
	}
	caption := "Means over the run" + r.lessWarmup() + ". A bar that stops short of its mark is a tenant that had less than its due."
	if e.measure == nil {
		caption += " A shared host counts for each tenant on it."
	}
	return drawn("Use beside entitlement", caption, c)
}

func (r *run) courseOf(name string, style chart.Style, unit string, held, due []float64) figure {
	stride := r.stride()
	c := r.clock.chart(110, chart.Axis{Label: "Share (%)", Zero: true})
	c.Band("held", style, r.clock.steps(make([]float64, columns)), r.clock.steps(coarsen(held, stride)))
	c.Line("due", chart.Total, r.clock.steps(coarsen(due, stride)))
	return r.clock.drawn("Held and due: "+name, "Shares of "+unit+", as a mean over each "+r.clock.length(stride)+".", c)
}

// duesTable begins with the tenants that got the least of their due.
func (r *run) duesTable(e *entitlement, dues []due) table {
	t := table{Title: "What each tenant was entitled to", Left: 2,
		Header: []string{"tenant", "entitled to", "as a share", "due, for what it asked", "held", "got of its due", "mean wait"}}
	waits := make([][]float64, len(dues))
	for _, task := range r.counted() {
		waits[r.tasks.tenant[task]] = append(waits[r.tasks.tenant[task]], r.tasks.wait[task]/1000)
	}
	shortfalls := make([]float64, len(dues))
	for i, d := range dues {
		shortfalls[i] = 1 - d.met() // NaN sorts last.
	}
	for _, i := range descending(shortfalls) {
		c, d := e.claims[i], dues[i]
		promise := c.promise
		if promise == 0 {
			promise, d.due = math.NaN(), math.NaN()
		}
		t.Rows = append(t.Rows, []cell{{Text: r.tenantName(i)}, {Text: c.terms},
			amount(promise, format.Percent), amount(d.due, format.Percent), amount(d.held, format.Percent), amount(d.met(), format.Percent),
			amount(mean(waits[i]), format.Span)})
	}
	return t.first("which got no less of their due")
}
