package main

import (
	"fmt"
	"os"
	"path/filepath"
)

// A testCase is an experiment in casesFolder, and what is expected of it. Its checks state the
// experiment's parameters afresh, so that a setting which the loader misreads shows too.
type testCase struct {
	name   string
	checks func(*results) []check
	inputs []dataset // the public data that it needs
}

// A dataset is a file or folder of public data.
type dataset struct {
	key    string // the setting that names it
	path   string // within the data folder
	source string // where to get it
}

const openDCDemo = "github.com/atlarge-research/opendc at 691036de, opendc-sdk/opendc-sdk-runner/src/test/resources/demo/"

var cases = []testCase{
	{name: "mm1", checks: waitsOfMMC(1, 30, 48)},
	{name: "mmc", checks: waitsOfMMC(6, 216, 288)},
	{name: "mg1", checks: waitsOfMG1},
	{name: "erlang-b", checks: turnedAway},
	{name: "priority", checks: waitsByClass},
	{name: "sharing", checks: sharedSlowdowns},
	{name: "setup", checks: sleepingServer},
	{name: "little", checks: littlesLaw},
	{name: "availability", checks: downtimes},
	{name: "checkpoints", checks: checkpointIntervals},
	{name: "surf", checks: againstOpenDC, inputs: []dataset{
		{"workload", "opendc/surf-week", openDCDemo + "workload_traces/surf_week"},
		{"topology.clusters.carbon", "carbon/NL_2021-2024.parquet", openDCDemo + "carbon_traces/NL_2021-2024.parquet"},
	}},
	{name: "kth", checks: againstPyss, inputs: []dataset{
		{"workload", "swf/KTH-SP2-filtered.swf", "github.com/jad-darrous/predictsim at 174c453, simulation/pyss/src/jad/logs/KTH-SP2_log.swf"},
	}},
}

// inputsIn returns the --set flags that point the case at a folder of public data.
func (c testCase) inputsIn(data string) (sets []string, err error) {
	for _, in := range c.inputs {
		path := filepath.Join(data, in.path)
		if _, err := os.Stat(path); err != nil {
			return nil, fmt.Errorf("%w; copy it there from %s", err, in.source)
		}
		sets = append(sets, fmt.Sprintf("%s=%q", in.key, path))
	}
	return sets, nil
}

// leftOut says what a case lacks when there is no folder of public data.
func (c testCase) leftOut() string {
	text := fmt.Sprintf("Left out: %s needs public data. Pass -data DIR, with\n", c.name)
	for _, in := range c.inputs {
		text += fmt.Sprintf("  DIR/%s from %s\n", in.path, in.source)
	}
	return text
}
