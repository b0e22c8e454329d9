//go:build unix

package main

import "fmt"

// scaling times the mixed workload at three sizes, each ten times the last.
func (b *bench) scaling() (table, error) {
	rounds := min(b.runs, 3)
	t := newTable("Each figure is "+medianOf(rounds)+".", "Workload", "Time", "Against the row above", "Peak memory")
	var last cost
	for _, size := range []workload{mixed1k, mixed10k, mixed100k} {
		j, err := b.job(size)
		if err != nil {
			return t, err
		}
		costs, err := b.medians(rounds, j)
		if err != nil {
			return t, err
		}
		spent, growth := costs[0], ""
		if last.seconds > 0 {
			growth = fmt.Sprintf("%.1f", spent.seconds/last.seconds)
		}
		t.add(code(size.name), seconds(spent.seconds), growth, mebibytes(spent.peakMiB))
		last = spent
	}
	return t, nil
}

// memory sets the peak of a longer run, and of one with more samples, against that of the plain one.
func (b *bench) memory() (table, error) {
	rounds := min(b.runs, 3)
	t := newTable("Each figure is "+medianOf(rounds)+".", "Workload", "Change", "Peak memory before", "After", "Ratio")
	for _, c := range []struct {
		workload
		change, setting string
	}{
		{surfWeek, "Submissions spread over 100 times the time", "workload.load=0.01"},
		{surfSamples, "Ten times the samples: 5.6 million rows", "output.interval=30s"},
	} {
		j, err := b.job(c.workload)
		if err != nil {
			return t, err
		}
		costs, err := b.medians(rounds, j, j.with(c.setting))
		if err != nil {
			return t, err
		}
		before, after := costs[0].peakMiB, costs[1].peakMiB
		t.add(code(c.name), c.change, mebibytes(before), mebibytes(after), ratio(after, before))
	}
	return t, nil
}
