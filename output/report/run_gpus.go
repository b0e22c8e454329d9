package report

import (
	"fmt"

	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/output/report/internal/chart"
)

// gpus tells how many were allocated, and how many stranded.
func (t timeline) gpus() section {
	s, mean := section{Title: "GPUs"}, t.metric("gpu_allocation")
	if !(mean > 0) {
		return s
	}
	text := "On average " + format.Percent(mean) + " of the GPUs were allocated"
	if most, known := t.Summary.Get("gpu_allocation_max"); known {
		text += ", and at most " + format.Percent(most)
	}
	if stranded := t.metric("stranded_gpu_hours"); stranded > 0 {
		text += fmt.Sprintf("; %s GPU-hours were stranded: free while tasks waited for GPUs, and of no use to them", format.Figure(stranded))
	} else if stranded == 0 {
		text += "; none was stranded"
	}
	s.Lead = text + "."
	s.Figures = t.sampled("GPUs allocated and stranded", func(title string) figure {
		all := []series{{"allocated", chart.Series[0], t.gather(t.samples.gpus, allClusters)}}
		if stranded := t.gather(t.samples.stranded, allClusters); stranded != nil {
			all = append(all, series{"stranded", chart.Series[1], stranded})
		}
		c := t.plot(chart.Axis{Label: "GPUs"}, 1, false, all...)
		t.level(c, "all GPUs", sum(t.hosts.gpus))
		return t.drawn(title, "At each sample, in all clusters together.", c)
	})
	return s
}
