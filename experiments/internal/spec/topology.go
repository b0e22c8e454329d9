package spec

import (
	"slices"
	"strconv"
	"strings"

	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/topology"
	"github.com/simctl/simctl/topology/signalfile"
)

// Topology is the whole of a topology file.
type Topology struct {
	settings.Source
	Clusters []Cluster `yaml:"clusters" required:"true" help:"the clusters, each a set of hosts on one power grid"`
}

// Cluster is a set of hosts on one power grid.
type Cluster struct {
	settings.Source
	Name   string      `yaml:"name" id:"always" default:"main" help:"the cluster's name, unique in the topology"`
	Carbon *Carbon     `yaml:"carbon" none:"true" help:"the grid's carbon intensity: a constant in g/kWh, or the path of a trace"`
	Hosts  []HostGroup `yaml:"hosts" required:"true" help:"a list of groups of equal hosts, or the path of a file with one host in each row"`

	PUE     *float64 `yaml:"pue" none:"true" min:"1" max:"100" help:"what the site draws for each watt of its hosts, cooling included; by default 1"`
	Price   *Price   `yaml:"price" none:"true" help:"the price of a kWh from the grid: a constant, a daily tariff, or the path of a trace"`
	Battery *Battery `yaml:"battery" none:"true" help:"a battery between the cluster and its grid"`

	PowerCap *PowerCap `yaml:"power_cap" none:"true" help:"no task starts that could take the draw from the grid past this: a constant, or the path of a trace"`
}

// Carbon is one of a constant and a trace.
type Carbon struct {
	settings.Source
	Intensity *float64      `yaml:"intensity" unit:"g/kWh" min:"0" max:"1000000" help:"a constant, in g/kWh"`
	Path      settings.Path `yaml:"path" help:"a file with the columns timestamp and carbon_intensity, for a workload that has dates"`
	Reading
}

// Expand tells a constant from a path.
func (*Carbon) Expand(scalar *settings.Node) *settings.Node {
	constant := *scalar
	constant.Text = strings.TrimSpace(strings.TrimSuffix(scalar.Text, "g/kWh"))
	if _, err := strconv.ParseFloat(constant.Text, 64); err == nil {
		return constant.Under("intensity")
	}
	return scalar.Under("path")
}

// Forms has a constant, and a trace.
func (*Carbon) Forms() [][]string { return [][]string{{"intensity"}, {"path"}} }

// Complete wants exactly one of the two settings.
func (c *Carbon) Complete(d *settings.Decoder) error {
	if c.Has("intensity") == c.Has("path") {
		return c.Place().Errorf("want either a constant in g/kWh or the path of a trace")
	}
	return c.check(d, c.Source, "path", signalfile.Carbon.Fields())
}

// Complete checks that names are unique, and the hosts' number before any is made.
func (t *Topology) Complete(d *settings.Decoder) error {
	clusters, groups, hosts := names{}, names{}, 0
	for _, cluster := range t.Clusters {
		if err := clusters.claim("cluster", cluster.Name, cluster.Source); err != nil {
			return err
		}
		cluster.checkBattery(d)
		for _, group := range cluster.Hosts {
			if err := groups.claim("host group", group.Name, group.Source); err != nil {
				return err
			}
			if len(group.Name) > units.MaxHostName {
				return group.Place().Errorf("the name is past the limit of %d bytes", units.MaxHostName)
			}
			if hosts += group.Count; hosts > units.MaxHosts {
				return group.At("count").Errorf("%d hosts in all is past the limit of %d", hosts, units.MaxHosts)
			}
		}
	}
	if hosts == 0 {
		return t.At("clusters").Errorf("there are no hosts; want a group whose count is 1 or more")
	}
	return nil
}

// names holds the line on which each name was first given.
type names map[string]int

func (n names) claim(noun, name string, by settings.Source) error {
	place := by.At("name")
	if line, taken := n[name]; taken {
		return place.Errorf("there is already a %s named %q, on line %d; names must be unique", noun, name, line)
	}
	if name == "" {
		return place.Errorf("the name is empty")
	}
	n[name] = place.Line
	return nil
}

// Size returns the number of hosts and their capacity, without making them.
func (t *Topology) Size() (hosts int, capacity units.Resources) {
	for _, cluster := range t.Clusters {
		for _, group := range cluster.Hosts {
			hosts, capacity = hosts+group.Count, capacity.Plus(group.capacity())
		}
	}
	return hosts, capacity
}

// labels lists the labels that some host has.
func (t *Topology) labels() []string {
	var labels []string
	for _, cluster := range t.Clusters {
		for _, group := range cluster.Hosts {
			labels = append(labels, group.labels()...)
		}
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}

// build makes every host.
func (t *Topology) build() (*topology.Topology, error) {
	built, taken := new(topology.Topology), t.givenNames()
	for i, c := range t.Clusters {
		cluster := topology.Cluster{Name: c.Name, PUE: valueOr(c.PUE, 0), Battery: c.Battery.build()}
		if c.Carbon != nil && c.Carbon.Intensity != nil {
			cluster.Carbon = topology.ConstantCarbon(*c.Carbon.Intensity)
		}
		built.Clusters = append(built.Clusters, cluster)
		for _, group := range c.Hosts {
			built.Hosts = group.appendHosts(built.Hosts, i, group.hostNames(taken))
		}
	}
	return built, t.checkNames(built.Hosts)
}

// hasCarbonTrace reports whether the cluster's carbon intensity is in a file.
func (c Cluster) hasCarbonTrace() bool { return c.Carbon != nil && c.Carbon.Intensity == nil }

// needsDates reports whether anything of the cluster's grid goes by the calendar.
func (c Cluster) needsDates() bool {
	return c.hasCarbonTrace() || c.Price.varies() || c.PowerCap.varies()
}

// readSignals gives the clusters that were built their prices and carbon traces, and returns warnings about those.
func (t *Topology) readSignals(built *topology.Topology, files Files, clock clock) (warnings []string, _ error) {
	for i, c := range t.Clusters {
		price, doubts, err := c.Price.build(files, clock)
		if err != nil {
			return nil, err
		}
		built.Clusters[i].Price, warnings = price, append(warnings, doubts...)
		if built.Clusters[i].PowerCap, doubts, err = c.PowerCap.build(files, clock); err != nil {
			return nil, err
		}
		warnings = append(warnings, doubts...)
		if !c.hasCarbonTrace() {
			continue
		}
		file, err := files.Signal(signalfile.Carbon, c.Carbon.Path.Name, c.Carbon.options("carbon", clock.dates))
		if err != nil {
			return nil, err
		}
		built.Clusters[i].Carbon, warnings = file.For(clock.origin), append(warnings, file.Warnings...)
	}
	return warnings, nil
}

// checkNames refuses a host whose given name another has. Names that are made from groups' cannot clash.
func (t *Topology) checkNames(hosts []topology.Host) error {
	for _, cluster := range t.Clusters {
		if slices.ContainsFunc(cluster.Hosts, func(g HostGroup) bool { return g.listed != nil || g.named != nil }) {
			taken := make(map[string]bool, len(hosts))
			for _, host := range hosts {
				if taken[host.Name] {
					return t.At("clusters").Errorf("two hosts are named %q; names must be unique across lists and groups", host.Name)
				}
				taken[host.Name] = true
			}
			break
		}
	}
	return nil
}
