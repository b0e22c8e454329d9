package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/internal/label"
	pq "github.com/simctl/simctl/internal/parquetout"
	"github.com/simctl/simctl/internal/waits"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/output/report/internal/chart"
)

// plottedPartitions is the most partitions that have a plot each.
const plottedPartitions = 6

// againstRecord sets simulated waits beside those that the real system recorded.
func (r *run) againstRecord() section {
	s := section{Title: "Simulated against recorded waits"}
	partitions := slices.SortedStableFunc(slices.Values(r.Partitions), func(a, b output.PartitionWaits) int { return b.Tasks - a.Tasks })
	if len(partitions) > 0 {
		s.Text, s.Tables = []string{agreement(partitions)}, []table{r.partitionTable(partitions)}
	}
	pairs := r.pairedWaits()
	if len(pairs) == 0 {
		return s
	}
	covered := "A wait is all of a task's time in the queue. This covers the tasks with a recorded wait that completed"
	if r.WaitsToStart {
		covered = "Both waits run from a job's submission to its first start, unlike those elsewhere on this page. This covers the jobs that started"
	}
	s.Text = append(s.Text, covered+r.afterWarmup()+".")
	if len(partitions) == 0 { // Older results do not list them.
		partitions = []output.PartitionWaits{{}}
	}
	for _, w := range partitions[:min(len(partitions), plottedPartitions)] {
		pair, title := pairs[w.Partition], "Simulated and recorded waits"
		if len(partitions) > 1 || w.Partition != "" {
			title = "Waits in " + r.partitionName(w)
		}
		if len(pair[0]) > 0 {
			s.Figures = append(s.Figures, drawn(title, "The share that waited no longer than this, of "+format.Count(len(pair[0]), "task")+".",
				distributions("", []series{{"simulated", chart.Series[0], pair[0]}, {"recorded", chart.Series[1], pair[1]}})))
		}
	}
	return s
}

// pairedWaits returns each partition's simulated and recorded waits, of the tasks that the record's figures cover.
func (r *run) pairedWaits() map[string][2][]float64 {
	partitions := map[int32]string{pq.NoText: ""} // by selector
	for code, text := range r.selectors.Texts {
		if selector, err := label.ParseSelector(text); err == nil && len(r.Partitions) > 0 {
			partitions[int32(code)] = selector.Choice(label.Partition)
		}
	}
	t, pairs := &r.tasks, map[string][2][]float64{}
	for task, recorded := range t.recorded {
		wait, counts := t.wait[task], r.states.Texts[t.state[task]] == "completed"
		if r.WaitsToStart {
			wait, counts = t.start[task]-t.submit[task], true
		}
		if counts && wait >= 0 && t.ready[task] >= r.warmup && !math.IsNaN(recorded) {
			name := partitions[t.selector[task]]
			pairs[name] = [2][]float64{append(pairs[name][0], wait), append(pairs[name][1], recorded)}
		}
	}
	return pairs
}

func gapOf(w output.PartitionWaits) waits.Gap {
	return waits.Gap{Partition: w.Partition, Tasks: w.Tasks, Simulated: w.Mean, Recorded: w.RecordedMean}
}

// agreement gives the error of the mean over all partitions, and names those that are far apart.
func agreement(partitions []output.PartitionWaits) string {
	var all waits.Gap
	var gaps []waits.Gap
	for _, w := range partitions {
		all.Tasks, gaps = all.Tasks+w.Tasks, append(gaps, gapOf(w))
	}
	for _, g := range gaps {
		share := float64(g.Tasks) / float64(max(all.Tasks, 1))
		all.Simulated, all.Recorded = all.Simulated+share*g.Simulated, all.Recorded+share*g.Recorded
	}
	text := fmt.Sprintf("The simulated mean wait is %s and the recorded one %s (error: %s).", format.Span(all.Simulated), format.Span(all.Recorded), all)
	switch wide := waits.Wide(gaps); {
	case len(gaps) == 1:
		return text
	case wide == "":
		return text + " In no partition are they far apart."
	default:
		return text + " It is " + wide + "."
	}
}

func (r *run) partitionName(w output.PartitionWaits) string {
	if len(r.Partitions) == 1 {
		return cmp.Or(w.Partition, "all")
	}
	return cmp.Or(w.Partition, "(none)")
}

func (r *run) partitionTable(partitions []output.PartitionWaits) table {
	t := table{Title: "Simulated beside recorded waits", Left: 1,
		Header: []string{"partition", "tasks", "mean wait", "recorded", "p95 wait", "recorded", "error of the mean", ""}}
	for _, w := range partitions {
		row := []cell{{Text: r.partitionName(w)}, whole(float64(w.Tasks)), amount(w.Mean, format.Span), amount(w.RecordedMean, format.Span),
			amount(w.P95, format.Span), amount(w.RecordedP95, format.Span), {Text: gapOf(w).String()}, {}}
		if w.FarApart() {
			row[len(row)-1].Text = "far apart"
		}
		t.Rows = append(t.Rows, row)
	}
	return t.first(mostRows, "runs/"+r.Run+".json")
}
