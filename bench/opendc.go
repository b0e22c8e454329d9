//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
)

// energyTolerance is how far, as a share, the two simulators' energy may differ. OpenDC starts
// tasks on whole seconds and writes energy with single precision.
const energyTolerance = 1e-3

// againstOpenDC sets the two simulators side by side on each workload.
func (b *bench) againstOpenDC() (table, error) {
	t := newTable(b.howCompared("OpenDC's are recorded ones"),
		"Workload", "simctl", "OpenDC", "Times as fast", "simctl's peak memory", "OpenDC's", "Share")
	for _, w := range b.workloads {
		ours, theirs, err := b.inTurn(w, 1)
		if err != nil {
			return t, fmt.Errorf("%s: %w", w.name, err)
		}
		if b.openDC == "" {
			theirs = w.recorded
		}
		speed, share := theirs.seconds/ours.seconds, ours.peakMiB/theirs.peakMiB
		t.add(code(w.name), seconds(ours.seconds), seconds(theirs.seconds), fmt.Sprintf("%.1f", speed),
			mebibytes(ours.peakMiB), mebibytes(theirs.peakMiB), fmt.Sprintf("%.0f%%", 100*share))
	}
	return t, nil
}

// sweepOfTen gives the time per run when one process does ten, so that starting counts for little.
func (b *bench) sweepOfTen() (table, error) {
	t := newTable(b.howCompared("OpenDC was not run"), "Workload", "simctl, per run", "OpenDC, per run", "Times as fast")
	ours, theirs, err := b.inTurn(surfWeek, 10)
	if b.openDC == "" {
		t.add(code(surfWeek.name), seconds(ours.seconds/10), "", "")
	} else {
		t.add(code(surfWeek.name), seconds(ours.seconds/10), seconds(theirs.seconds/10), fmt.Sprintf("%.1f", theirs.seconds/ours.seconds))
	}
	return t, err
}

func (b *bench) howCompared(withoutOpenDC string) string {
	note := "simctl's figures are from " + medianOf(b.runs) + "; "
	if b.openDC == "" {
		return note + withoutOpenDC + "."
	}
	return note + "OpenDC's from " + medianOf(b.openDCRuns) + ", taken in turn with them."
}

// inTurn times so many seeds of w in simctl and, if it can be run, in OpenDC, which must do the same work.
func (b *bench) inTurn(w workload, seeds int) (ours, theirs cost, err error) {
	j, err := b.job(w)
	if err != nil {
		return ours, theirs, err
	}
	if seeds > 1 {
		j = j.with(fmt.Sprint("seeds=", seeds))
		j.tasks *= seeds
	}
	var (
		ourCosts, theirCosts []cost
		ourWork              work
	)
	for round := range max(b.runs, b.openDCRuns) {
		if round < b.runs {
			if ours, ourWork, err = b.once(j); err != nil {
				return ours, theirs, err
			}
			ourCosts = append(ourCosts, ours)
		}
		if round < b.openDCRuns && b.openDC != "" {
			if theirs, err = b.runOpenDC(w, seeds, ourWork); err != nil {
				return ours, theirs, err
			}
			theirCosts = append(theirCosts, theirs)
		}
	}
	if theirCosts != nil {
		theirs = median(theirCosts)
	}
	return median(ourCosts), theirs, nil
}

// runOpenDC times OpenDC in a fresh folder, and checks its work against simctl's.
func (b *bench) runOpenDC(w workload, seeds int, ours work) (cost, error) {
	experiment, err := b.twin(w)
	if err != nil {
		return cost{}, err
	}
	folder, err := os.MkdirTemp(b.scratch, "opendc")
	if err != nil {
		return cost{}, err
	}
	experiment["runs"], experiment["outputFolder"] = seeds, folder
	text, err := json.Marshal(experiment)
	if err != nil {
		return cost{}, err
	}
	path := filepath.Join(folder, "experiment.json")
	if err := os.WriteFile(path, text, 0o666); err != nil {
		return cost{}, err
	}
	spent, err := measure(exec.Command(b.openDC, path))
	if err != nil {
		return cost{}, err
	}
	var theirs work
	if err := b.probe(&theirs, "work", filepath.Join(folder, w.name)); err != nil {
		return cost{}, err
	}
	fmt.Fprintf(os.Stderr, "OpenDC %s, %d seeds: %v; it did %+v, and simctl %+v\n", w.name, seeds, spent, theirs, ours)
	if !theirs.matches(ours) {
		return cost{}, fmt.Errorf("OpenDC did other work: %+v against simctl's %+v", theirs, ours)
	}
	return spent, os.RemoveAll(folder)
}

func (w work) matches(other work) bool {
	return w.Completed == other.Completed && math.Abs(w.KWh-other.KWh) <= energyTolerance*other.KWh
}

// The mixed workload in OpenDC's terms. Like the reference experiments, it takes no samples on the way.
const (
	twinExperiment = `{"name": %[1]q, "topologies": [{"pathToFile": "%[1]s.topology.json"}],
	"workloads": [{"type": "ComputeWorkload", "pathToFile": %[1]q}],
	"exportModels": [{"exportInterval": 9999999, "printFrequency": 9999999}]}`
	twinTopology = `{"clusters": [{"name": "main", "hosts": [{"name": "std", "count": %d,
	"cpu": {"coreCount": 64, "coreSpeed": 2000}, "memory": {"memorySize": 262144},
	"cpuPowerModel": {"modelType": "linear", "idlePower": 200, "maxPower": 400}}]}]}`
)

// twin returns OpenDC's experiment for w, with absolute paths.
func (b *bench) twin(w workload) (map[string]any, error) {
	if w.mixedHosts == 0 {
		folder := filepath.Join(b.shared, "reference", "speed")
		text, err := os.ReadFile(filepath.Join(folder, w.name+".json"))
		if err != nil {
			return nil, err
		}
		return anchor(text, folder)
	}
	if err := b.probe(new(any), "twin", b.path(w.name+".parquet"), b.path(w.name)); err != nil {
		return nil, err
	}
	if err := os.WriteFile(b.path(w.name+".topology.json"), fmt.Appendf(nil, twinTopology, w.mixedHosts), 0o666); err != nil {
		return nil, err
	}
	return anchor(fmt.Appendf(nil, twinExperiment, w.name), b.scratch)
}

// anchor decodes an experiment whose paths are relative to folder. OpenDC would look in its working directory.
func anchor(text []byte, folder string) (experiment map[string]any, err error) {
	err = json.Unmarshal(text, &experiment)
	for _, key := range []string{"topologies", "workloads"} {
		entries, _ := experiment[key].([]any)
		for _, entry := range entries {
			if entry, ok := entry.(map[string]any); ok {
				entry["pathToFile"] = filepath.Join(folder, fmt.Sprint(entry["pathToFile"]))
			}
		}
	}
	return experiment, err
}
