package cmd

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/output/compare"
)

// recordsOf leaves out the runs that failed.
func recordsOf(results []experiments.Result) (records []*output.Record) {
	for _, result := range results {
		if result.Record != nil {
			records = append(records, result.Record)
		}
	}
	return records
}

// describeAccuracy sets simulated waits beside recorded ones, for each partition. It is empty if there are none.
func describeAccuracy(a *compare.Accuracy) string {
	if a == nil {
		return ""
	}
	const most = 20
	bySeed := slices.ContainsFunc(a.Partitions, func(p compare.PartitionMiss) bool { return p.Least != p.Most })
	var table format.Cells
	add := func(name, tasks, mean, seeds string, rest ...string) {
		line := []string{name, tasks, mean}
		if bySeed {
			line = append(line, seeds)
		}
		table = append(table, append(line, rest...))
	}
	addMiss := func(name string, m compare.Miss, p95, recordedP95 string) {
		var remark string
		if m.FarApart {
			remark = "far apart"
		}
		add(name, format.Commas(m.Tasks), format.Span(m.Mean), spread([]float64{m.Least, m.Most}, format.Span),
			format.Span(m.Recorded), p95, recordedP95, m.Gap().String(), remark)
	}
	add("partition", "tasks", "mean wait", "over the seeds", "recorded", "p95 wait", "recorded", "error of the mean", "")
	for _, p := range a.Partitions[:min(len(a.Partitions), most)] {
		unnamed := "(none)"
		if len(a.Partitions) == 1 {
			unnamed = "(all)"
		}
		addMiss(cmp.Or(p.Partition, unnamed), p.Miss, format.Span(p.P95), format.Span(p.RecordedP95))
	}
	if len(a.Partitions) > 1 {
		addMiss("(all)", a.All, "", "")
	}
	text := table.Align(1)
	if more := len(a.Partitions) - most; more > 0 {
		text += fmt.Sprintf("  and %s more, which --json gives\n", format.Commas(more))
	}
	return text + "\n"
}

// describePartitions gives each combination's mean wait in the largest partitions. It is empty unless several have recorded waits.
func describePartitions(experiment *experiments.Experiment, groups [][]experiments.Result) string {
	const most = 6
	first := compare.AccuracyOf(recordsOf(groups[0]))
	if first == nil || len(first.Partitions) < 2 {
		return ""
	}
	shown, header := first.Partitions[:min(len(first.Partitions), most)], axisKeys(experiment)
	for _, p := range shown {
		header = append(header, "mean wait in "+cmp.Or(p.Partition, "(none)"))
	}
	table := format.Cells{header}
	for _, group := range groups {
		means := map[string]string{}
		if a := compare.AccuracyOf(recordsOf(group)); a != nil {
			for _, p := range a.Partitions {
				means[p.Partition] = format.Span(p.Mean)
			}
		}
		line := axisLabels(group[0].Run)
		for _, p := range shown {
			line = append(line, cmp.Or(means[p.Partition], absent))
		}
		table = append(table, line)
	}
	return table.Align(len(experiment.Axes)) + "\n"
}

// againstRecorded is a cell of a sweep's table. A combination need not be the real cluster, so it names no error.
func againstRecorded(a *compare.Accuracy) string {
	switch {
	case a == nil:
		return absent
	case a.All.Share != nil:
		return fmt.Sprintf("%+.0f%%", 100**a.All.Share)
	}
	return "+" + format.Span(a.All.Off)
}
