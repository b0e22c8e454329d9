package cmd

import (
	"slices"

	"github.com/simctl/simctl/experiments/search"
)

// A bill is a total of the summary, with the columns that it adds up.
type bill struct {
	total string
	parts []string
}

// bills are what a size is weighed in, against the targets.
var bills = []bill{
	{"total_cost", []string{"cost", "purchase_cost"}},
	{"total_carbon_kg", []string{"carbon_kg", "embodied_kg"}},
}

// billed returns the columns that an answer's table has beside its targets: each bill's total, or the part that is known.
func (s *sized) billed(a *search.Answer) (metrics []string) {
	for _, b := range bills {
		candidates := append([]string{b.total}, b.parts...)
		i := slices.IndexFunc(candidates, func(metric string) bool {
			return slices.ContainsFunc(a.Trials, func(t *search.Trial) bool { return len(overSeeds(t, metric)) > 0 })
		})
		if i >= 0 && !slices.ContainsFunc(s.Targets, func(t *search.Target) bool { return t.Subject == candidates[i] }) {
			metrics = append(metrics, candidates[i])
		}
	}
	return metrics
}

// overSeeds returns a column of the summary, for those of a trial's runs to which it applies.
func overSeeds(t *search.Trial, metric string) (values []float64) {
	for _, o := range t.Outcomes {
		if value, applies := o.Record.Summary.Get(metric); applies {
			values = append(values, value)
		}
	}
	return values
}

// totals returns those of the bills' columns that apply to a run.
func (f figures) totals() map[string]float64 {
	totals := map[string]float64{}
	for _, b := range bills {
		for _, metric := range append([]string{b.total}, b.parts...) {
			if f.has(metric) {
				totals[metric] = f.value(metric)
			}
		}
	}
	return totals
}
