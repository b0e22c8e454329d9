package report

import (
	"fmt"
	"strings"

	"github.com/simctl/simctl/internal/format"
	pq "github.com/simctl/simctl/internal/parquetout"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/output/readback"
)

// incomplete counts the runs' tasks in each state but completed. It is empty if there are none.
func incomplete(runs ...output.Metrics) string {
	var states []string
	for _, state := range readback.Incomplete {
		var n float64
		for _, m := range runs {
			n += readback.Metric(m, state)
		}
		if n > 0 {
			states = append(states, format.Whole(n)+" "+stateWords(state))
		}
	}
	return strings.Join(states, ", ")
}

func stateWords(state string) string { return strings.ReplaceAll(state, "_", " ") }

func shortfall(m output.Metrics) []string {
	tasks, completed := readback.Metric(m, "tasks"), readback.Metric(m, "completed")
	switch {
	case tasks == 0:
		return []string{"The workload is empty."}
	case completed == 0:
		return []string{"No task completed: " + incomplete(m) + "."}
	case completed < tasks:
		return []string{fmt.Sprintf("%s of %s tasks did not complete: %s. Waits cover completed tasks only.",
			format.Whole(tasks-completed), format.Whole(tasks), incomplete(m))}
	}
	return nil
}

// reasonsFor tells why tasks did not complete, from the commonest reason.
func (r *run) reasonsFor() section {
	s := section{Title: "Why tasks did not complete"}
	if incomplete(r.Summary) == "" {
		return s
	}
	if lacks := r.lacks("tasks"); lacks != "" {
		s.Text = []string{lacks}
		return s
	}
	var firsts []int
	var counts []float64
	index := map[[2]int32]int{}
	for task, reason := range r.tasks.reason {
		if reason == pq.NoText {
			continue
		}
		key := [2]int32{r.tasks.state[task], reason}
		if _, seen := index[key]; !seen {
			index[key], firsts, counts = len(firsts), append(firsts, task), append(counts, 0)
		}
		counts[index[key]]++
	}
	t := table{Header: []string{"state", "reason", "first task", "tasks", "share"}, Left: 3}
	for _, i := range descending(counts) {
		task := firsts[i]
		t.Rows = append(t.Rows, []cell{
			{Text: stateWords(r.states.Texts[r.tasks.state[task]])}, {Text: r.reasons.Texts[r.tasks.reason[task]]}, {Text: r.taskIDs.Texts[task]},
			whole(counts[i]), amount(counts[i]/float64(len(r.tasks.task)), format.Percent),
		})
	}
	if len(t.Rows) > 0 {
		s.Lead = fmt.Sprintf("The commonest reason not to complete, for %s: %s.",
			format.Count(int(largest(counts)), "task"), strings.TrimSuffix(t.Rows[0][1].Text, "."))
	}
	s.Tables = []table{t.first("in the tasks table")}
	return s
}
