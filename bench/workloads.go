//go:build unix

package main

import (
	"fmt"
	"slices"

	"github.com/simctl/simctl/internal/input"
)

// A workload is an experiment that both simulators can run. Its files are
// reference/speed/<name>.yaml, and <name>.json for OpenDC, in the shared folder.
type workload struct {
	name      string
	completed int  // the tasks that a run must complete for its time to count
	openDC    cost // recorded; docs/speed.md says how
}

var workloads = []workload{
	{name: "surf-week", completed: 6295, openDC: cost{seconds: 9.1, peakMiB: 580}},
}

// choose returns the workloads with these names, or all if there are none.
func choose(names []string) ([]workload, error) {
	if len(names) == 0 {
		return workloads, nil
	}
	var known []string
	for _, w := range workloads {
		known = append(known, w.name)
	}
	var chosen []workload
	for _, name := range names {
		i := slices.Index(known, name)
		if i < 0 {
			return nil, fmt.Errorf("unknown workload %q; %s", name, input.Suggest(name, known))
		}
		chosen = append(chosen, workloads[i])
	}
	return chosen, nil
}
