package report

import (
	"slices"

	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/output/compare"
)

// againstRecord sets a sweep's simulated waits beside the recorded ones, as means over the seeds.
func (s sweep) againstRecord(runs []*page) section {
	out := section{Title: recordedTitle}
	if len(s.fixed.Settings) == 1 {
		a := s.accuracy(0)
		if a == nil {
			return out
		}
		out.Lead, out.Tables = agreement(a), []table{partitionTable(a)}
		first := s.ofFirstRun(0, recordedTitle, runs)
		out.Text = append([]string{"The figures are means over " + format.Count(a.Seeds, "seed") + "."}, first.Text...)
		if out.Figures = first.Figures; out.Figures != nil {
			out.Text[0] += " The plots are of the first run."
		}
		return out
	}
	t := table{Title: "Each setting beside the record", Left: len(s.axes), Header: slices.Concat(s.names, []string{"mean wait", "recorded"})}
	for i, setting := range s.fixed.Settings {
		if a := s.accuracy(i); a != nil {
			t.Rows = append(t.Rows, append(labelCells(setting.Values), amount(a.All.Mean, format.Span), amount(a.All.Recorded, format.Span)))
		}
	}
	if t.Rows != nil {
		out.Text = []string{"These are the tasks that have a recorded wait. Only a setting that is the real cluster should match it; a run's page has each partition."}
		out.Tables = []table{t}
	}
	return out
}

// accuracy is nil if a setting's runs have no recorded waits.
func (s sweep) accuracy(setting int) *compare.Accuracy {
	var records []*output.Record
	for _, row := range s.finishedOf(setting) {
		records = append(records, s.records[row.Run])
	}
	return compare.AccuracyOf(records)
}
