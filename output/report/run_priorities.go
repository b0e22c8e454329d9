package report

import (
	"maps"
	"slices"

	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/output/report/internal/chart"
)

const prioritiesTitle = "Priorities"

// byPriority tells what a high priority was worth, where tasks have a few.
func (r *run) byPriority() section {
	s, waits := section{Title: prioritiesTitle}, map[float64][]float64{}
	for _, task := range r.counted() {
		priority := r.tasks.priority[task]
		if waits[priority] = append(waits[priority], r.tasks.wait[task]); len(waits) > len(chart.Series) {
			return s
		}
	}
	if len(waits) < 2 {
		return s
	}
	var all []series
	var means []string
	for i, priority := range slices.Backward(slices.Sorted(maps.Keys(waits))) {
		of := series{exact(priority), chart.Series[i], waits[priority]}
		all, means = append(all, of), append(means, format.Span(mean(of.values)/1000)+" at priority "+of.label)
	}
	s.Lead = "The mean wait was " + listed(means) + "."
	if highest(all) > 0 {
		s.Figures = []figure{drawn("Waits by priority", "The share that waited no longer than this, of each priority's tasks that completed"+
			r.afterWarmup()+".", distributions("Priority:", all))}
	}
	return s
}
