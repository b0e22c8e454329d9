package report

import (
	"cmp"
	"fmt"
	"math"

	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/internal/label"
	pq "github.com/simctl/simctl/internal/parquetout"
	"github.com/simctl/simctl/internal/waits"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/output/compare"
	"github.com/simctl/simctl/output/report/internal/chart"
)

// plottedPartitions is the most partitions that have a plot each.
const plottedPartitions = 6

const recordedTitle = "Simulated against recorded waits"

// againstRecord sets simulated waits beside those that the real system recorded.
func (r *run) againstRecord() section {
	s, partitions := section{Title: recordedTitle}, []compare.PartitionMiss{{}} // Older results do not list them.
	if a := compare.AccuracyOf([]*output.Record{r.Record}); a != nil {
		s.Lead, s.Tables, partitions = agreement(a), []table{partitionTable(a)}, a.Partitions
	}
	pairs := r.pairedWaits()
	if len(pairs) == 0 {
		return s
	}
	covered := "A wait is all of a task's time in the queue. This covers the tasks with a recorded wait that completed"
	if r.WaitsToStart {
		covered = "Both waits run from a job's submission to its first start, unlike those elsewhere on this page. This covers the jobs that started"
	}
	s.Text = []string{covered + r.afterWarmup() + "."}
	for _, w := range partitions[:min(len(partitions), plottedPartitions)] {
		pair, title := pairs[w.Partition], "Simulated and recorded waits"
		if len(partitions) > 1 || w.Partition != "" {
			title = "Waits in " + partitionName(w.Partition, len(partitions))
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

// agreement gives the error of the mean over all partitions, and names those that are far apart.
func agreement(a *compare.Accuracy) string {
	text := fmt.Sprintf("The simulated mean wait is %s and the recorded one %s (error: %s).", format.Span(a.All.Mean), format.Span(a.All.Recorded), a.All.Gap())
	switch wide := waits.Wide(a.Gaps()); {
	case len(a.Partitions) == 1:
		return text
	case wide == "":
		return text + " In no partition are they far apart."
	default:
		return text + " It is " + wide + "."
	}
}

func partitionName(name string, partitions int) string {
	if partitions == 1 {
		return cmp.Or(name, "all")
	}
	return cmp.Or(name, "(none)")
}

func partitionTable(a *compare.Accuracy) table {
	t := table{Title: "Simulated beside recorded waits", Left: 1,
		Header: []string{"partition", "tasks", "mean wait", "recorded", "error", "95th percentile", "recorded"}}
	for _, p := range a.Partitions {
		off := p.Gap().String()
		if p.FarApart {
			off += ": far apart"
		}
		t.Rows = append(t.Rows, []cell{{Text: partitionName(p.Partition, len(a.Partitions))}, whole(float64(p.Tasks)),
			amount(p.Mean, format.Span), amount(p.Recorded, format.Span), {Text: off}, amount(p.P95, format.Span), amount(p.RecordedP95, format.Span)})
	}
	return t.first("with no more tasks")
}
