package report

import (
	"cmp"
	"maps"
	"slices"

	"github.com/simctl/simctl/internal/format"
	pq "github.com/simctl/simctl/internal/parquetout"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/output/report/internal/chart"
)

const tenantKey = "Tenant:"

// A ranking gives a group to each of a few tenants, and one to all others.
type ranking struct {
	group  []int // by tenant
	named  []int // the tenants that have a group each, which come first
	labels []string
	styles []chart.Style
}

func (k ranking) style(tenant int32) chart.Style { return k.styles[k.group[tenant]] }

// A palette has the tenants' places in chart.Series, by name. All runs on a page share one.
type palette map[string]int

// deal returns the tenant that has each style in a run, or -1. Those that have had a colour keep it. The
// others, in the order given, get what is free; that goes by name, so that a few tenants look alike on any page.
func (p palette) deal(names []string, order []int) []int {
	holders := slices.Repeat([]int{-1}, len(chart.Series))
	free := len(holders)
	var fresh []int
	for _, tenant := range order {
		if style, had := p[names[tenant]]; !had {
			fresh = append(fresh, tenant)
		} else if holders[style] < 0 {
			holders[style], free = tenant, free-1
		}
	}
	fresh = fresh[:min(len(fresh), free)]
	slices.SortFunc(fresh, func(a, b int) int { return cmp.Compare(names[a], names[b]) })
	for _, tenant := range fresh {
		style := slices.Index(holders, -1)
		holders[style], p[names[tenant]] = tenant, style
	}
	return holders
}

// dealColours fills the palette before these runs' pages are made, which may then be in any order.
func (f *folder) dealColours(rows []output.Row) error {
	f.colours = palette{}
	for _, row := range rows {
		record, err := output.ReadRecord(f.dir, row.Run)
		if err != nil {
			return err
		}
		var r run
		if err := f.read(record, "tasks", r.workColumns()...); err != nil {
			return err
		}
		f.colours.deal(r.tenantNames.Texts, r.byWork())
	}
	return nil
}

// workColumns are those of the tasks that byWork needs.
func (r *run) workColumns() []pq.Target {
	return []pq.Target{r.tenantNames.Codes("tenant", &r.tasks.tenant), pq.Numbers("replicas", &r.tasks.replicas),
		pq.Numbers("cores", &r.tasks.cores), pq.Numbers("duration_ms", &r.tasks.duration)}
}

// byWork returns the tenants from the one that submitted the most work, which no scheduler changes.
func (r *run) byWork() []int {
	work := make([]float64, len(r.tenantNames.Texts))
	for task, tenant := range r.tasks.tenant {
		work[tenant] += r.tasks.replicas[task] * r.tasks.cores[task] * r.tasks.duration[task]
	}
	return descending(work)
}

// rankTenants leaves the page's palette as it is.
func (r *run) rankTenants(page palette) (k ranking) {
	names, colours := r.tenantNames.Texts, palette{}
	maps.Copy(colours, page)
	for style, tenant := range colours.deal(names, r.byWork()) {
		if tenant >= 0 {
			k.named, k.labels, k.styles = append(k.named, tenant), append(k.labels, r.tenantName(tenant)), append(k.styles, chart.Series[style])
		}
	}
	k.group = slices.Repeat([]int{len(k.named)}, len(names))
	for group, tenant := range k.named {
		k.group[tenant] = group
	}
	if others := len(names) - len(k.named); others > 0 {
		k.labels, k.styles = append(k.labels, format.Count(others, "other")), append(k.styles, chart.Rest)
	}
	return k
}
