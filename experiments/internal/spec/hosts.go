package spec

import (
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/internal/table"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/topology"
	"github.com/simctl/simctl/topology/hostlist"
)

// HostGroup is a number of equal hosts, or a list of hosts with defaults for what it leaves out.
type HostGroup struct {
	settings.Source
	Path    settings.Path    `yaml:"path" shorthand:"true" help:"a CSV or Parquet file with one host in each row, in place of count"`
	Name    string           `yaml:"name" help:"the name of the group, unique in the topology; without names, its hosts are NAME-0, NAME-1 and so on"`
	Names   string           `yaml:"names" help:"the hosts' names, such as c[01-06],big1, which give the default count; a lower count takes the first, and a higher one numbers on"`
	Count   int              `yaml:"count" id:"always" default:"1" min:"0" help:"the number of hosts"`
	Cores   units.Millicores `yaml:"cores" id:"always" min:"0.001" help:"the cores of each host, rounded down to a thousandth"`
	Speed   units.MHz        `yaml:"speed" id:"always" default:"2GHz" min:"1Hz" help:"the speed of one core"`
	Pace    float64          `yaml:"pace" default:"1" min:"0.0001" max:"10000" help:"how many times as fast as recorded a task works on these hosts"`
	Memory  units.MiB        `yaml:"memory" id:"always" help:"the memory of each host, such as 128GiB, rounded down to a MiB"`
	GPUs    int              `yaml:"gpus" id:"always" unit:"GPUs" min:"0" max:"1000000" help:"the number of GPUs in each host"`
	PerRack *int             `yaml:"per_rack" min:"1" help:"hosts to a rack, the racks being NAME-r0, NAME-r1 and so on; by default, one rack for all"`
	Labels  topology.Labels  `yaml:"labels" help:"what tasks' selectors match: one value or a list for each label"`
	Power   Power            `yaml:"power" id:"always" help:"the power that each host draws; by default, linear from 200W to 400W"`

	Sleep *Sleep `yaml:"sleep" none:"true" help:"has a host that is empty go to sleep, until a task needs it"`

	Purchase *Purchase `yaml:"purchase" none:"true" help:"the price and the embodied carbon of each host, GPUs included"`

	GPUSpeed *units.MHz `yaml:"gpu_speed" min:"1Hz" help:"the speed of one GPU, against which fragments' GPU usage is set; by default 1GHz"`
	GPUPower *Power     `yaml:"gpu_power" none:"true" help:"the power that each GPU draws, idle or not, on top of its host's; by default none"`

	Reading
	listed []topology.Host // from Path
	named  []string        // from Names
}

const defaultGPUSpeed units.MHz = 1000

// Forms has a group of equal hosts, and a list.
func (*HostGroup) Forms() [][]string { return [][]string{{"name", "cores", "memory"}, {"path"}} }

// Complete reads the list, or without one wants what every host must have.
func (g *HostGroup) Complete(d *settings.Decoder) error {
	if valueOr(g.GPUSpeed, defaultGPUSpeed) == defaultGPUSpeed {
		g.GPUSpeed = nil // The same run has the same id.
	}
	defer g.checkGPUs(d)
	defer g.checkSleep(d)
	if err := g.check(d, g.Source, "path", hostlist.Fields()); err != nil {
		return err
	}
	if err := g.completeNames(); err != nil {
		return err
	}
	if !g.Has("path") {
		for _, f := range settings.Fields(g) {
			if slices.Contains(g.Forms()[0], f.Key) && !g.Has(f.Key) {
				return g.At(f.Key).Errorf("this setting is required: %s", f.Tag.Get("help"))
			}
		}
		return nil
	}
	if g.Has("count") {
		return g.At("count").Errorf("found both path and count; the list says how many hosts there are")
	}
	if !g.Has("name") {
		g.Name, _, _ = strings.Cut(filepath.Base(g.Path.Name), ".")
	}
	listed, warnings, err := hostlist.Read(g.Path.Name, g.options("hosts", table.Dates{}), *g.spec())
	g.listed, g.Count, d.Warnings = listed, len(listed), append(d.Warnings, warnings...)
	return err
}

// checkGPUs notes whether the power of GPUs can matter.
func (g *HostGroup) checkGPUs(d *settings.Decoder) {
	if g.Has("gpu_power") {
		d.WarnUnless(g.hasGPUs(), g.At("gpu_power"), "this setting has no effect, since these hosts have no GPUs")
	}
}

func (g *HostGroup) hasGPUs() bool { return g.GPUs > 0 || g.capacity().GPUs > 0 }

func (g *HostGroup) spec() *topology.Spec {
	return &topology.Spec{
		Capacity: units.Resources{Cores: g.Cores, Memory: g.Memory, GPUs: units.MilliGPUs(g.GPUs) * units.GPU},
		Speed:    g.Speed,
		Pace:     g.Pace,
		Labels:   g.Labels,
		Sleep:    g.Sleep.build(),
		Purchase: g.Purchase.build(1),
		Power:    g.Power.build(),
		GPUSpeed: valueOr(g.GPUSpeed, defaultGPUSpeed),
		GPUPower: g.GPUPower.build(),
	}
}

// capacity returns that of all the group's hosts.
func (g *HostGroup) capacity() units.Resources {
	if g.Has("path") {
		return (&topology.Topology{Hosts: g.listed}).Capacity()
	}
	return g.spec().Capacity.Times(g.Count)
}

// labels lists those that the group's hosts have, some perhaps twice.
func (g *HostGroup) labels() []string {
	labels := slices.Collect(maps.Keys(g.Labels))
	for _, host := range g.listed {
		labels = slices.AppendSeq(labels, maps.Keys(host.Labels))
	}
	return labels
}

func (g *HostGroup) appendHosts(hosts []topology.Host, cluster int, names []string) []topology.Host {
	spec, perRack := g.spec(), valueOr(g.PerRack, g.Count)
	hosts = slices.Grow(hosts, g.Count)
	var rack string
	for i := range g.Count {
		if i%perRack == 0 {
			rack = g.Name + "-r" + strconv.Itoa(i/perRack)
		}
		host := topology.Host{Name: g.Name + "-" + strconv.Itoa(i), Spec: spec}
		if g.listed != nil {
			host = g.listed[i]
		} else if names != nil {
			host.Name = names[i]
		}
		if host.Cluster = cluster; host.Rack == "" {
			host.Rack = rack
		}
		hosts = append(hosts, host)
	}
	return hosts
}
