package experiments_test

import (
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/internal/input"
)

const (
	legacyHost   = `"cpu": {"coreCount": 4, "coreSpeed": 1000}, "memory": {"memorySize": 8192}`
	sdkHost      = `"cpu": {"coreCount": 4, "coreSpeed": "1 GHz"}, "memory": {"size": "8 GiB"}`
	legacyLists  = `"topologies": [{"pathToFile": "t.json"}], "workloads": [{"type": "ComputeWorkload", "pathToFile": "trace.csv"}]`
	sdkTopology  = `"topologies": [{"clusters": [{"hosts": [{` + sdkHost + `}]}]}]`
	sdkWorkloads = `"workloads": [{"type": "trace", "source": {"type": "named", "name": "trace.csv"}}]`
)

// legacy and sdk return an experiment with these further keys, from its line 2 on.
func legacy(keys string) files { return files{"e.json": "{" + legacyLists + ",\n" + keys + "}"} }
func sdk(keys string) files {
	return files{"e.json": "{" + sdkTopology + "," + sdkWorkloads + ",\n" + keys + "}"}
}

// legacyTopology returns an experiment whose topology has this cluster, from its line 2 on.
func legacyTopology(cluster string) files {
	return files{"e.json": "{" + legacyLists + "}", "t.json": "{\"clusters\": [\n{" + cluster + "}]}"}
}

func legacyHostWith(keys string) files {
	return legacyTopology(`"hosts": [{` + legacyHost + "," + keys + "}]")
}

func legacyBattery(keys string) files {
	return legacyTopology(`"hosts": [{` + legacyHost + `}], "battery": {"capacity": 2, "chargingSpeed": 500, ` + keys + "}")
}

func inline(tasks ...string) files {
	return files{"e.json": "{" + sdkTopology + `, "workloads": [{"type": "inline", "tasks": [` + "\n" + strings.Join(tasks, ",\n") + "]}]}"}
}

func inlineTask(id int, keys string) string {
	return fmt.Sprintf(`{"id": %d, "name": "t", "submissionTime": "1 min", "duration": "1 hours", "cpuCoreCount": 2, "cpuCapacity": "2 GHz", "memory": "1 GiB",`+
		`"fragments": [{"duration": "30 min", "cpuUsage": "2 GHz"}, {"duration": 1800000, "cpuUsage": 0}]%s}`, id, keys)
}

// enterStudy makes a new folder with these files the working directory.
func enterStudy(t *testing.T, study files) {
	t.Helper()
	t.Chdir(t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	all := files{
		"t.json":     `{"clusters": [{"hosts": [{` + legacyHost + `}]}]}`,
		"trace.csv":  "submit,duration,cores\n2024-01-01T00:00:00Z,100,1\n",
		"outage.csv": "failure_interval,failure_duration,failure_intensity\n1000,1000,1\n",
	}
	maps.Copy(all, study)
	saveFiles(t, all)
}

func TestOpenDCTranslations(t *testing.T) {
	for name, c := range map[string]struct {
		study files
		want  []string // in the YAML or the warnings
	}{
		"name and seeds": {legacy(`"name": "a/b", "runs": 2, "initialSeed": 7, "outputFolder": "out"`),
			[]string{"name: a-b\n", "seeds: [7, 8]", "e.json:2: outputFolder: simctl leaves"}},
		"unknown key": {legacy(`"rnus": 2, "run": 2`), []string{"e.json:2: rnus: OpenDC ignores", `run: OpenDC ignores this key, and so does simctl; did you mean "runs"?`}},
		"units": {legacyTopology(`"hosts": [{"cpu": {"coreCount": 4, "count": 2, "coreSpeed": "2.1 GHz"}, "memory": {"memorySize": "64 Gib"},
			"cpuPowerModel": {"modelType": "constant", "power": "0.25 kWatts", "maxPower": 999}}]`),
			[]string{"cores: 8", "speed: 2100MHz", "memory: 8GiB", "{model: constant, max: 250W, down: 250W}"}},
		"older spellings": {legacyHostWith(`"powerModel": {"modelType": "sqrt", "idlePower": 10, "maxPower": 20}, "accel": {"count": 2, "coreCount": 4, "coreSpeed": 500}`),
			[]string{"{model: sqrt, idle: 10W, max: 20W, down: 410W}", "gpus: 8", "gpu_speed: 500MHz", "idle: 50W, max: 100W", "t.json:2: clusters.0.hosts.0.accel: today's"}},
		"counted clusters": {legacyTopology(`"count": 2, "hosts": [{` + legacyHost + `}, {` + legacyHost + `}]`), []string{"name: Cluster_2", "name: Host_4", "follows the count"}},
		"workload options": {files{"e.json": `{"topologies": [{"pathToFile": "t.json"}], "workloads": [{"type": "ComputeWorkload", "pathToFile": "trace.csv"},
			{"type": "ComputeWorkload", "pathToFile": "trace.csv", "deferAll": true, "sampleFraction": 0.99, "scalingPolicy": "Perfect"}]}`},
			[]string{"  workloads:\n    trace:", "trace sample=0.99 deferAll Perfect:", "sample_by: load", "{deferrable: true}", "deadline_factor: 3", "contention: slow"}},
		"filters": {legacy(`"allocationPolicies": [{"type": "filter", "subsetSize": 2, "weighers": [{"type": "CoreRam", "multiplier": -2}],
			"filters": [{"type": "VCpu", "allocationRatio": 4}, {"type": "VCpu", "allocationRatio": 2}, {"type": "InstanceCount", "limit": 3}]}]`),
			[]string{"- {name: VCpu, ratio: 2}", "{name: InstanceCount, limit: 3}", "{name: Ram, ratio: unlimited}", "{name: CoreRam, multiplier: -2}", "subset_size: 2", "ignores subsetSize"}},
		"first fit": {sdk(`"allocationPolicies": [{"type": "filter", "filters": [{"type": "vgpu"}, {"type": "sameHost"}]}]`), []string{"{name: VGpu, ratio: 1}", "- SameHost", "weighers: []"}},
		"timeshift": {legacy(`"allocationPolicies": [{"type": "timeshift", "forecastSize": 12, "taskStopper": {"forecast": false}}]`),
			[]string{"name: TaskNumMemorizing", "short: 0.2", "long: 0.35", "forecast: 12", "pause: {forecast: none, window: 168}"}},
		"legacy failures": {legacy(`"maxNumFailures": [3, 5, 3], "failureModels": [null, {"type": "no"}, {"type": "prefab", "prefabName": "G5k06Wbl"},
			{"type": "trace-based", "pathToFile": "outage.csv", "startPoint": 0.5, "repeat": false}]`),
			[]string{"    none: none\n    G5k06Wbl:", "shape: 0.48, scale: 14.37h", "shape: 0.35, scale: 0.47h", "repeat: false, start_point: 0.5", "max_failures: [3, 5]"}},
		"SDK failures": {sdk(`"failureModels": [{"type": "custom", "interArrival": {"type": "log-normal", "scale": 0, "shape": 2},
			"duration": {"type": "weibull", "alpha": 3, "beta": 0.5}, "hostFraction": {"type": "constant", "value": 1.5}}]`),
			[]string{"median: 1h, sigma: 2", "shape: 3, scale: 0.5h", "share: {distribution: constant, value: 1"}},
		"legacy times": {legacy(`"exportModels": [{"exportInterval": 60, "filesToExport": ["host"]}], "checkpointModels": [{"checkpointDuration": 1000, "checkpointIntervalScaling": 1.5}]`),
			[]string{"interval: 1m\n", "[hosts, outages, host_samples]", "{interval: 1h, duration: 1s, scaling: 1.5}"}},
		"SDK times": {sdk(`"exportModels": [{"exportInterval": 60000}], "checkpointModels": [null, {"interval": "PT2H", "duration": "1 min"}]`),
			[]string{"interval: 1m\n", "every 2h: {interval: 2h, duration: 1m}"}},
		"legacy battery": {legacyBattery(`"embodiedCarbon": 200, "expectedLifetime": 7.5, "batteryPolicy": {"type": "runningMeanPlus", "startingThreshold": 90, "windowSize": 24}`),
			[]string{"capacity: 2kWh", "charge_power: 500W", "{name: running_mean_plus, window: 24, start: 90}", "{embodied_kg: 200, lifetime: 7.5y}", "{embodied_kg: 1000, lifetime: 5y}"}},
		"SDK battery": {files{"e.json": `{"topologies": [{"clusters": [{"hosts": [{` + sdkHost + `}], "battery": {"name": "b", "capacity": 4, "initialCharge": 1, "chargingSpeed": 9,
			"embodiedCarbon": 5, "policy": {"type": "double", "lowerThreshold": 1, "upperThreshold": 2}}}]}], "exportModels": [{"filesToExport": ["battery"]}], ` + sdkWorkloads + "}"},
			[]string{"initial: 1kWh", "{name: double, low: 1, high: 2}", "embodiedCarbon: with no expectedLifetime", "[hosts, outages, cluster_samples]"}},
		"one export": {legacy(`"exportModels": [{"exportInterval": 99999999999}]`), []string{"interval: 365000d\n"}},
		"importFrom": {files{
			"e.json":          `{"topologies": [{"importFrom": "parts/big.json"}, {"clusters": [{"hosts": [{"importFrom": "parts/host.json"}]}]}], ` + sdkWorkloads + "}",
			"parts/big.json":  `{"clusters": [{"hosts": [{"importFrom": "host.json", "count": 9}]}]}`,
			"parts/host.json": "\ufeff" + `{"count": 2, "cpuDistribution": {"type": "maxMinFairness"}, ` + sdkHost + "}",
		}, []string{"    big:\n", "count: 9", "    2-hosts:\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			enterStudy(t, c.study)
			path := importTo(t, "e.json")
			text, _ := os.ReadFile(path)
			direct, imported := loadFile(t, "e.json"), loadFile(t, path)
			if !slices.EqualFunc(direct.Runs, imported.Runs, func(a, b *experiments.Run) bool { return a.String() == b.String() }) {
				t.Errorf("the JSON has the runs %v, and the YAML %v", direct.Runs, imported.Runs)
			}
			all := string(text) + strings.Join(direct.Warnings, "\n")
			for _, want := range c.want {
				if !strings.Contains(all, want) {
					t.Errorf("no %q in:\n%s", want, all)
				}
			}
		})
	}
}

func TestOpenDCRefusals(t *testing.T) {
	for want, study := range map[string]files{
		"t.json:2: clusters.0.battery.chargingSpeed: this key is required":            legacyTopology(`"battery": {"capacity": 1}, "hosts": []`),
		"t.json:2: clusters.0.battery.initialCharge: found 3kWh, want at most":        legacyBattery(`"initialCharge": 3, "batteryPolicy": {"type": "single", "carbonThreshold": 1}`),
		"batteryPolicy.upperThreshold: this key is required":                          legacyBattery(`"batteryPolicy": {"type": "double", "lowerThreshold": 1}`),
		"does not model the battery policy runningMedian":                             legacyBattery(`"batteryPolicy": {"type": "runningMedian"}`),
		`cpuDistributionPolicy.type: simctl does not model the distribution policy "`: legacyHostWith(`"cpuDistributionPolicy": {"type": "BEST_EFFORT"}`),
		`does not model the virtualization overhead "SHARE_BASED"`:                    legacyHostWith(`"gpu": {"coreCount": 1, "coreSpeed": 1, "virtualizationOverHeadModel": {"type": "SHARE_BASED"}}`),
		"asymUtil: the asymptotic model needs":                                        legacyHostWith(`"cpuPowerModel": {"modelType": "asymptotic"}`),
		"t.json:2: clusters.0.hosts.0.cpuPowerModel: idle (500W) is above":            legacyHostWith(`"cpuPowerModel": {"idlePower": 500}`),
		"t.json:2: clusters.0.hosts.0.cpu: this key is required":                      legacyTopology(`"hosts": [{}]`),
		"e.json:2: allocationPolicies.0.filters.0.allocationRatio: found -1":          legacy(`"allocationPolicies": [{"type": "filter", "filters": [{"type": "Ram", "allocationRatio": -1}]}]`),
		`policyName: found "Memm"; did you mean "Mem"?`:                               legacy(`"allocationPolicies": [{"type": "prefab", "policyName": "Memm"}]`),
		"e.json:2: maxNumFailures.0: found 0":                                         legacy(`"maxNumFailures": [0]`),
		"e.json:2: failureModels.0.pathToFile: there is no file gone.csv":             legacy(`"failureModels": [{"type": "trace-based", "pathToFile": "gone.csv"}]`),
		"simctl downloads nothing":                                                    sdk(`"failureModels": [{"type": "traceBased", "source": {"type": "uri", "uri": "s3://bucket/f.parquet"}}]`),
		"e.json:2: not valid JSON":                                                    legacy(`"runs": 2,`),
		"b.json:1: importFrom: the imports form a cycle":                              {"e.json": `{"importFrom": "b.json"}`, "b.json": `{"importFrom": "e.json"}`},
		"this is a topology": {"e.json": `{"clusters": []}`},
		"e.json:3: workloads.0.tasks.1.id: the task on line 2 has this id": inline(inlineTask(1, ""), inlineTask(1, "")),
		`tasks.0.parents.0: found "5", want the id of a task`:              inline(inlineTask(1, `, "parents": [5]`)),
		"e.json:2: workloads.0.tasks.0: task 1 is its own ancestor":        inline(inlineTask(1, `, "parents": [2], "children": [2]`), inlineTask(2, "")),
	} {
		t.Run(want, func(t *testing.T) {
			enterStudy(t, study)
			_, err := experiments.Load(t.Context(), "e.json", experiments.DefaultRegistry())
			if !input.IsError(err) || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestOpenDCPrefabsAllLoad(t *testing.T) {
	var policies, failures []string
	for name := range strings.FieldsSeq("Mem MemInv CoreMem CoreMemInv ActiveServers ActiveServersInv ProvisionedCores ProvisionedCoresInv " +
		"ProvisionedCpuGpuCores ProvisionedCpuGpuCoresInv Random TaskNumMemorizing GpuTaskMemorizing Timeshift") {
		policies = append(policies, `{"type": "prefab", "prefabName": "`+name+`"}`)
	}
	for system := range strings.FieldsSeq("G5k06 Lanl05 Ldns04 Microsoft99 Nd07cpu Overnet03 Pl05 Skype06 Websites02") {
		for _, fit := range []string{"Exp", "Wbl", "LogN", "Gam"} {
			failures = append(failures, `{"type": "prefab", "prefabName": "`+system+fit+`"}`)
		}
	}
	enterStudy(t, sdk(`"failureModels": [`+strings.Join(failures, ",")+`], "allocationPolicies": [`+strings.Join(policies, ",")+"]"))
	e := loadFile(t, "e.json")
	if len(e.Runs) != 14*36 || !strings.Contains(e.Runs[37].String(), "scheduler=MemInv, failures=G5k06Wbl") {
		t.Errorf("%d runs: %v", len(e.Runs), e.Runs)
	}
}

// Two tasks of an hour run one after the other. Each uses half the host for half its time: 300 W, and then 200 W.
func TestOpenDCInlineWorkload(t *testing.T) {
	enterStudy(t, inline(inlineTask(1, `, "children": [2], "deadline": "61 min"`), inlineTask(2, `, "deadline": "2 hours"`)))
	before, _ := os.ReadDir(".")
	for _, path := range []string{"e.json", importTo(t, "e.json")} {
		totals := totalsOf(t, loadFile(t, path))
		for key, want := range map[string]float64{"completed": 2, "makespan_s": 7200, "energy_kwh": 0.5, "deadlines_missed": 1} {
			if totals[key] != want {
				t.Errorf("%s: %s is %v, want %v", path, key, totals[key], want)
			}
		}
	}
	if after, _ := os.ReadDir("."); len(after) != len(before) {
		t.Errorf("the folder had %v, and has %v", before, after)
	}
}

func TestOpenDCPathsPreferTheWorkingDirectory(t *testing.T) {
	enterStudy(t, files{
		"sub/e.json":    `{"topologies": [{"pathToFile": "t.json"}], "workloads": [{"type": "ComputeWorkload", "pathToFile": "two.csv"}]}`,
		"sub/t.json":    "not this one",
		"sub/two.csv":   "submit,duration,cores\n0,1,1\n0,1,1\n",
		"sub/mine.json": `{"topology": {"clusters": {"hosts": {"name": "h", "cores": 1, "memory": "1GiB"}}}, "workload": "two.csv"}`,
	})
	for _, path := range []string{"sub/e.json", "sub/mine.json"} { // The second is simctl's own, spelled as JSON.
		if tasks := configOf(t, loadFile(t, path).Runs[0]).Trace.Tasks; len(tasks) != 2 {
			t.Errorf("%s has %d tasks, want 2", path, len(tasks))
		}
	}
}

// The task draws 0.25 kWh, in 1970 unless it is moved.
func TestOpenDCHoldsTheOuterValuesOfCarbon(t *testing.T) {
	for start, want := range map[string]float64{"": 0.025, "2022-01-01T01:00:00": 0.05, "2030-01-01T00:00:00": 0.1} {
		study := inline(inlineTask(1, ""))
		study["e.json"] = strings.NewReplacer(`"hosts"`, `"powerSource": {"carbon": {"type": "named", "name": "grid.csv"}}, "hosts"`,
			`"tasks"`, `"submissionTime": "`+start+`", "tasks"`).Replace(study["e.json"])
		study["grid.csv"] = "timestamp,carbon_intensity\n2022-01-01T00:00:00Z,100\n2022-01-01T01:00:00Z,200\n2022-01-01T02:00:00Z,400\n"
		enterStudy(t, study)
		for _, path := range []string{"e.json", importTo(t, "e.json")} {
			if got := totalsOf(t, loadFile(t, path))["carbon_kg"]; math.Abs(got-want) > 1e-9 {
				t.Errorf("%s from %q: %v kg, want %v", path, start, got, want)
			}
		}
	}
}
