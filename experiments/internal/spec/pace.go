package spec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/sim"
	"github.com/simctl/simctl/sim/pacefile"
	"github.com/simctl/simctl/topology"
	"github.com/simctl/simctl/trace"
)

// Pace says what decides how fast a task works, besides its hosts' own pace.
type Pace struct {
	settings.Source
	Path        settings.Path `yaml:"path" shorthand:"true" help:"a table of paces, with a row for each kind of task and a column for each kind of host"`
	Column      string        `yaml:"column" default:"model" help:"the trace's column that has a task's kind, or tenant"`
	Label       string        `yaml:"label" default:"model" help:"the label that has a host's kind"`
	AcrossHosts float64       `yaml:"across_hosts" default:"1" min:"0.0001" max:"10000" help:"multiplies the pace of a gang on several hosts, where the table has no such factor"`
	AcrossRacks float64       `yaml:"across_racks" default:"1" min:"0.0001" max:"10000" help:"multiplies the pace of a gang in several racks, on top of that"`
}

// Complete notes the settings that only a table needs.
func (p *Pace) Complete(d *settings.Decoder) error {
	for _, key := range []string{"column", "label"} {
		if p.Has(key) {
			d.WarnUnless(p.Has("path"), p.At(key), "this setting has no effect, since there is no path to read")
		}
	}
	return nil
}

func (p *Pace) byTenant() bool { return p.Column == "tenant" }

// complete has the workload read the column that the table goes by.
func (p *Pace) complete(w *Workload) error {
	switch {
	case p == nil || !p.Has("path") || p.byTenant():
	case w.Generate != nil:
		return p.At("column").Errorf("a generated workload has no column %q; write tenant, and name its tenants as the table's rows", p.Column)
	case p.indexIn(w.Keep) < 0:
		w.paceColumn = p.Column
	}
	return nil
}

func (p *Pace) indexIn(columns []string) int {
	return slices.IndexFunc(columns, func(name string) bool { return strings.EqualFold(name, p.Column) })
}

// build reads the table, and warns of the tasks and hosts that it lacks.
func (p *Pace) build(hosts *topology.Topology, tasks *trace.Trace, w *Workload) (_ sim.Pace, warnings []string, _ error) {
	if p == nil {
		return sim.Pace{}, nil, nil
	}
	built := sim.Pace{AcrossHosts: p.AcrossHosts, AcrossRacks: p.AcrossRacks}
	if !p.Has("path") {
		return built, nil, nil
	}
	kinds, kindOfHost := p.hostKinds(hosts)
	if len(kinds) == 0 {
		return built, nil, p.At("label").Errorf("no host has the label %q, by which the table's columns go; name another, or give the hosts labels: {%s: v100}", p.Label, p.Label)
	}
	table, err := pacefile.Read(p.Path.Name, p.Column, kinds)
	if err != nil {
		return built, nil, err
	}
	kindOfTask, cell := func(t *trace.Task) string { return tasks.Tenants[t.Tenant] }, p.indexIn(w.Options().Keep)
	if !p.byTenant() {
		if len(tasks.Tasks) > 0 && cell >= len(tasks.Tasks[0].Kept) {
			return built, nil, p.At("column").Errorf("this workload has no column %q; write tenant to go by that", p.Column)
		}
		kindOfTask = func(t *trace.Task) string { return t.Kept[cell] }
	}
	built.Table = func(t *trace.Task, host *topology.Spec) (pace, acrossHosts float64) {
		kind, labelled := kindOfHost[host]
		if !labelled {
			return 0, 0
		}
		return table.Lookup(kindOfTask(t), t.Request.Times(int(t.Replicas)).GPUs, kind)
	}
	return built, p.gaps(table, kinds, tasks, kindOfTask), nil
}

// hostKinds returns the label's values, and the index among them of each host's first.
func (p *Pace) hostKinds(hosts *topology.Topology) (kinds []string, kindOf map[*topology.Spec]int) {
	kindOf = map[*topology.Spec]int{}
	for _, h := range hosts.Hosts {
		if _, seen := kindOf[h.Spec]; seen || len(h.Labels[p.Label]) == 0 {
			continue
		}
		value := h.Labels[p.Label][0]
		at := slices.IndexFunc(kinds, func(kind string) bool { return input.Fold(kind) == input.Fold(value) })
		if at < 0 {
			at, kinds = len(kinds), append(kinds, value)
		}
		kindOf[h.Spec] = at
	}
	return kinds, kindOf
}

func (p *Pace) gaps(table *pacefile.Table, kinds []string, tasks *trace.Trace, kindOf func(*trace.Task) string) (warnings []string) {
	for i, kind := range kinds {
		if !table.HasHost(i) {
			warnings = append(warnings, fmt.Sprintf("%s: there is no column for the hosts with %s=%q, so the table leaves their pace as it is", p.Path.Name, p.Label, kind))
		}
	}
	missing, first := 0, ""
	for i := range tasks.Tasks {
		if kind := kindOf(&tasks.Tasks[i]); !table.HasTask(kind) {
			if missing++; missing == 1 {
				first = kind
			}
		}
	}
	if missing > 0 {
		warnings = append(warnings, fmt.Sprintf("%s: there is no row for the %s %q, so the table leaves its pace as it is; tasks without a row: %d", p.Path.Name, p.Column, first, missing))
	}
	return warnings
}

// notePace notes whether the settings for gangs can matter.
func (e *effects) notePace() {
	gangs := e.some(func(t *trace.Task) bool { return t.Replicas > 1 })
	if p := &e.Scheduler.Placement; p.Locality != "any" {
		e.given(p.Source, "locality", gangs, "no task has several replicas")
	}
	if p := e.Pace; p != nil {
		racks := slices.ContainsFunc(e.hosts.Hosts, func(h topology.Host) bool { return h.Rack != e.hosts.Hosts[0].Rack })
		e.given(p.Source, "across_hosts", gangs, "no task has several replicas")
		e.given(p.Source, "across_racks", func() bool { return racks && gangs() }, "there is one rack, or no task has several replicas")
	}
}
