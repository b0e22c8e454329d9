package report

import (
	"fmt"
	"slices"

	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/output/report/internal/chart"
)

func (r *run) waits() section {
	s := section{Title: "Waits"}
	if lacks := r.lacks("tasks"); lacks != "" {
		s.Text = []string{lacks}
		return s
	}
	var all []float64
	var waited int
	for _, task := range r.counted() {
		if all = append(all, r.tasks.wait[task]); r.tasks.wait[task] > 0 {
			waited++
		}
	}
	switch {
	case len(all) == 0:
		s.Text = []string{"Nothing to show: no task completed" + r.afterWarmup() + "."}
	case waited == 0:
		s.Text = []string{"No task waited, of those that completed" + r.afterWarmup() + "."}
	default:
		s.Text = []string{fmt.Sprintf("%s of the tasks had to wait. The mean wait of all was %s, and the longest %s.",
			format.Percent(float64(waited)/float64(len(all))), format.Span(mean(all)/1000), format.Span(largest(all)/1000))}
		s.Figures = []figure{drawn("Distribution of waits", "The share that waited no longer than this, of the "+
			format.Count(len(all), "task")+" that completed"+r.afterWarmup()+".", distributions("", []series{{"", chart.Series[0], all}}))}
	}
	return s
}

// counted returns the tasks that the summary's waits cover.
func (r *run) counted() (tasks []int) {
	completed := int32(slices.Index(r.states.Texts, "completed"))
	for i, state := range r.tasks.state {
		if state == completed && r.tasks.ready[i] >= r.warmup && r.tasks.wait[i] >= 0 {
			tasks = append(tasks, i)
		}
	}
	return tasks
}

func (r *run) afterWarmup() string {
	if r.warmup == 0 {
		return ""
	}
	return " and became ready after the warm-up of " + format.Span(r.warmup/1000)
}

func (r *run) lessWarmup() string {
	if r.warmup == 0 {
		return ""
	}
	return ", after the warm-up"
}
