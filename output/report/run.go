package report

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/simctl/simctl/output"
)

func (f *folder) runPage(row output.Row) (*page, error) {
	r, err := f.readRun(row)
	if err != nil {
		return nil, err
	}
	tenants, t := r.rankTenants(f.colours), r.timeline()
	// Each of these is empty unless the run has its subject. If some finding would lie far down, the page opens with them all.
	first := []section{r.reasonsFor(), r.againstRecord(), r.fairness(tenants)}
	later := []section{r.byPriority(), r.byOutage(), t.gpus(), t.sleep(), t.grid(), t.battery(), t.cost()}
	opening := section{Title: inShort}
	if leads(later) != nil {
		opening.Text = append(leads(first), leads(later)...)
	}
	p := &page{
		ID: r.Run, Title: f.name, About: f.aboutRun(row), Tiles: headline(r.Summary),
		Alerts: append(shortfall(r.Summary), r.Warnings...),
		Sections: slices.Concat([]section{opening}, first, []section{t.overTime(), r.waits()}, later,
			[]section{r.overHosts(tenants), r.byTenant(tenants), allFigures(r.Summary)}),
	}
	var settings bytes.Buffer
	if json.Indent(&settings, r.Settings, "", "  ") == nil && settings.Len() < 50_000 {
		p.Settings = settings.String()
	}
	return p, nil
}

func leads(sections []section) (all []string) {
	for _, s := range sections {
		if s.Lead != "" {
			all = append(all, s.Lead)
		}
	}
	return all
}
