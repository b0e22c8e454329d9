//go:build unix

package main

import (
	"fmt"
	"slices"
)

// conditions are the variations of mixed-10k under which presets are timed.
var conditions = []struct {
	name     string
	settings []string
}{
	{"As it is", nil},
	{"Three host types", []string{`topology.clusters.main.hosts=[{name: small, count: 4000, cores: 32, memory: 128GiB},
		{name: roomy, count: 4000, cores: 64, memory: 512GiB}, {name: large, count: 2000, cores: 128, memory: 384GiB}]`}},
	{"105% load", []string{"workload.load=1.4"}}, // times the trace's 75%
	{"Failures", []string{"failures={mtbf: 7d, mttr: 1h}"}},
}

// gpuPresets score every host for every task, and the mixed workload has no GPUs for them to pack.
var gpuPresets = []string{"FGD", "GpuBestFit", "GpuPacking", "GpuClustering", "DotProduct"}

// chosenPresets returns the presets to run, Mem first.
func (b *bench) chosenPresets() (names []string, err error) {
	if names = slices.Clone(b.presetNames); names == nil {
		err = b.probe(&names, "presets")
		names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(gpuPresets, name) })
	}
	return slices.Insert(slices.DeleteFunc(names, func(name string) bool { return name == "Mem" }), 0, "Mem"), err
}

// presets sets each preset's time on mixed-10k against Mem's, under each condition.
func (b *bench) presets() (table, error) {
	t := newTable("Each time is "+medianOf(b.presetRuns)+"; in brackets, against `Mem`'s.", "Preset")
	names, err := b.chosenPresets()
	if err != nil {
		return t, err
	}
	base, err := b.job(mixed10k)
	if err != nil {
		return t, err
	}
	for _, name := range names {
		t.add(code(name))
	}
	for _, condition := range conditions {
		var jobs []job
		for _, name := range names {
			jobs = append(jobs, base.with(condition.settings...).with("scheduler="+name))
		}
		costs, err := b.medians(b.presetRuns, jobs...)
		if err != nil {
			return t, err
		}
		t.head = append(t.head, condition.name)
		for i, spent := range costs {
			t.rows[i] = append(t.rows[i], fmt.Sprintf("%s (%.1f)", seconds(spent.seconds), spent.seconds/costs[0].seconds))
		}
	}
	return t, nil
}

// audit runs mixed-1k with --audit under each preset.
func (b *bench) audit() (table, error) {
	t := newTable("Each preset ran once.", "Workload", "Presets that passed", "Slowest")
	names, err := b.chosenPresets()
	if err != nil {
		return t, err
	}
	base, err := b.job(mixed1k)
	if err != nil {
		return t, err
	}
	base.flags = []string{"--audit"}
	slowest := 0.0
	for _, name := range names {
		spent, _, err := b.once(base.with("scheduler=" + name))
		if err != nil {
			return t, err
		}
		slowest = max(slowest, spent.seconds)
	}
	t.add(code(mixed1k.name), fmt.Sprintf("%d of %[1]d", len(names)), seconds(slowest))
	return t, nil
}
