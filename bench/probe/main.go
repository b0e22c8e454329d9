// Probe does those of bench's chores that need the simulator or Arrow, which bench
// itself must not link. It prints its answer as JSON.
//
//	probe presets                   the names of the placement presets
//	probe floor EXPERIMENT FOLDER   the seconds to decode inputs and encode outputs, with FOLDER as scratch
//	probe twin TRACE FOLDER         writes a generated trace in OpenDC's format
//	probe work FOLDER               the tasks and energy in the results of OpenDC's experiment
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/scheduler"
)

func main() {
	answer, err := probe(context.Background(), os.Args[1:])
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(answer)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "probe:", err)
		os.Exit(1)
	}
}

func probe(ctx context.Context, args []string) (any, error) {
	switch {
	case len(args) == 1 && args[0] == "presets":
		var names []string
		for _, preset := range experiments.DefaultRegistry().All(scheduler.KindPreset) {
			names = append(names, preset.Name)
		}
		return names, nil
	case len(args) == 3 && args[0] == "floor":
		return measureFloor(ctx, args[1], args[2])
	case len(args) == 3 && args[0] == "twin":
		return nil, writeTwin(args[1], args[2])
	case len(args) == 2 && args[0] == "work":
		return readWork(args[1])
	}
	return nil, fmt.Errorf("found %q, want presets, floor, twin or work, with its arguments", args)
}
