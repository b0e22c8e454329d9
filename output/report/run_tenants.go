package report

import (
	"cmp"

	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/output/report/internal/chart"
)

func (r *run) byTenant(tenants ranking) section {
	s := section{Title: "Tenants"}
	if len(r.tenantNames.Texts) < 2 && (r.has("tasks") || r.has("tenants")) {
		return s
	}
	if lacks := r.lacks("attempts", "tasks", "hosts"); lacks != "" {
		s.Figures = []figure{{Title: "Shares of cores", Caption: lacks}}
	} else if r.clock.end > 0 {
		s.Figures = []figure{r.shares(tenants, "cores", r.tasks.cores, sum(r.hosts.cores))}
		if gpus := sum(r.hosts.gpus); gpus > 0 && largest(r.tasks.gpus) > 0 {
			s.Figures = append(s.Figures, r.shares(tenants, "GPUs", r.tasks.gpus, gpus))
		}
	}
	s.Figures = append(s.Figures, r.tenantWaits(tenants)...)
	if lacks := r.lacks("tenants"); lacks != "" {
		s.Figures = append(s.Figures, figure{Title: "Each tenant's figures", Caption: lacks})
	} else {
		s.Text, s.Tables = r.extremes(), []table{r.tenantTable()}
	}
	return s
}

// extremes names the tenant that used the most, and the one that waited the longest.
func (r *run) extremes() []string {
	n := &r.tenants
	if !(sum(n.coreHours) > 0) {
		return nil
	}
	most, slowest := descending(n.coreHours)[0], descending(n.meanWait)[0]
	text := "Tenant " + r.tenantName(int(n.tenant[most])) + " used the most, " + format.Percent(n.coreHours[most]/sum(n.coreHours)) + " of the core-hours"
	if n.meanWait[slowest] > 0 {
		text += "; " + r.tenantName(int(n.tenant[slowest])) + " waited the longest, " + format.Span(n.meanWait[slowest]) + " on average"
	}
	return []string{text + "."}
}

// shares stacks what each group held of a resource.
func (r *run) shares(tenants ranking, resource string, requests []float64, capacity float64) figure {
	loads := make([]load, len(tenants.labels))
	for i, task := range r.attempts.task {
		loads[tenants.group[r.tasks.tenant[task]]].add(r.clock, r.attempts.start[i], r.attempts.end[i], r.held(i, requests))
	}
	stride := r.stride()
	levels := [][]float64{make([]float64, columns)}
	for group := range loads {
		level := coarsen(loads[group].means(capacity/100), stride)
		for i, below := range levels[group] {
			level[i] += below
		}
		levels = append(levels, level)
	}
	y := chart.Axis{Label: "Allocated (% of " + resource + ")", Zero: true}
	if largest(levels...) < 100.001 {
		y.Max = 100
	}
	c := r.clock.chart(160, y)
	c.Heading(tenantKey)
	for group, label := range tenants.labels {
		c.Band(label, tenants.styles[group], r.clock.steps(levels[group]), r.clock.steps(levels[group+1]))
	}
	_, down := r.downtime()
	c.Outages(down)
	return r.clock.drawn("Shares of "+resource, "What each tenant's tasks held, stacked, as a mean over each "+r.clock.length(stride)+".", c)
}

// stride returns how many columns a step of a tenant's share spans. Many short tasks would make a row of needles.
func (r *run) stride() int {
	if len(r.attempts.task) > ganttBoxes {
		return 4
	}
	return 1
}

func (r *run) tenantWaits(tenants ranking) []figure {
	waits := make([][]float64, len(tenants.labels))
	for _, task := range r.counted() {
		group := tenants.group[r.tasks.tenant[task]]
		waits[group] = append(waits[group], r.tasks.wait[task])
	}
	if largest(waits...) == 0 {
		return nil
	}
	var all []series
	for group, values := range waits {
		if len(values) > 0 {
			all = append(all, series{tenants.labels[group], tenants.styles[group], values})
		}
	}
	return []figure{drawn("Waits by tenant", "The share that waited no longer than this, of each tenant's tasks that completed"+
		r.afterWarmup()+".", distributions(tenantKey, all))}
}

func (r *run) tenantTable() table {
	n, gpus := &r.tenants, largest(r.tenants.gpuHours) > 0
	t := table{Title: "Each tenant's figures", Left: 1,
		Header: []string{"tenant", "tasks", "completed", "mean wait", "95th percentile", "dominant share", "preemptions", "core-hours"}}
	if gpus {
		t.Header = append(t.Header, "GPU-hours")
	}
	for _, i := range descending(n.coreHours) {
		t.Rows = append(t.Rows, []cell{
			{Text: r.tenantName(int(n.tenant[i]))}, whole(n.tasks[i]), whole(n.completed[i]), amount(n.meanWait[i], format.Span),
			amount(n.p95Wait[i], format.Span), amount(n.share[i], format.Percent), whole(n.preempted[i]),
			amount(n.coreHours[i], format.Figure), amount(n.gpuHours[i], format.Figure),
		}[:len(t.Header)])
	}
	return t.first("in the tenants table")
}

func (r *run) tenantName(tenant int) string { return cmp.Or(r.tenantNames.Texts[tenant], "(none)") }
