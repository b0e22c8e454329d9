// Package hostlist reads a table with one host in each row, such as an export from an
// inventory or Alibaba's list of nodes.
//
// This package is not part of the compatibility promise.
package hostlist

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/label"
	"github.com/simctl/simctl/internal/table"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/topology"
)

var (
	nameField       = table.Field{Name: "name", Aliases: []string{"host", "hostname", "node", "sn"}}
	countField      = table.Field{Name: "count"}
	rackField       = table.Field{Name: "rack"}
	coresField      = table.Field{Name: "cores", Aliases: []string{"cpus"}}
	millicoresField = table.Field{Name: "cpu_milli"}
	memoryField     = table.Field{Name: "memory", Units: table.MemoryUnits}
	gpusField       = table.Field{Name: "gpus", Aliases: []string{"gpu"}}
)

type specColumn struct {
	table.Field
	read func(*topology.Spec, *table.Column)
}

// specColumns say what a host is. One that is absent, or a cell that is empty, leaves the default.
var specColumns = slices.Concat([]specColumn{
	{coresField, func(s *topology.Spec, c *table.Column) {
		s.Capacity.Cores = units.RoundDown[units.Millicores](c.Between(0.001, units.MaxCores.Float()) * float64(units.Core))
	}},
	{millicoresField, func(s *topology.Spec, c *table.Column) {
		s.Capacity.Cores = units.Millicores(c.Whole(1, int64(units.MaxCores)))
	}},
	{memoryField, func(s *topology.Spec, c *table.Column) { s.Capacity.Memory = units.RoundDown[units.MiB](c.Memory()) }},
	{gpusField, func(s *topology.Spec, c *table.Column) {
		s.Capacity.GPUs = units.MilliGPUs(c.Whole(0, int64(units.MaxGPUs/units.GPU))) * units.GPU
	}},
	{table.Field{Name: "speed", Units: table.SpeedUnits}, func(s *topology.Spec, c *table.Column) { s.Speed = speed(c) }},
	{table.Field{Name: "pace"}, func(s *topology.Spec, c *table.Column) { s.Pace = c.Between(units.MinPace, units.MaxPace) }},
	{table.Field{Name: "labels"}, readLabels},
	{table.Field{Name: "model"}, func(s *topology.Spec, c *table.Column) { setLabel(s, "model", c.Text()) }},
	{table.Field{Name: "partition"}, func(s *topology.Spec, c *table.Column) {
		setLabel(s, "partition", strings.FieldsFunc(c.Text(), func(r rune) bool { return strings.ContainsRune(" ,|", r) })...)
	}},
	{table.Field{Name: "gpu_speed", Units: table.SpeedUnits}, func(s *topology.Spec, c *table.Column) { s.GPUSpeed = speed(c) }},
},
	powerColumns("power", func(s *topology.Spec) *topology.Power { return &s.Power }),
	powerColumns("gpu_power", func(s *topology.Spec) *topology.Power { return &s.GPUPower }),
)

func powerColumns(name string, of func(*topology.Spec) *topology.Power) []specColumn {
	return []specColumn{
		{table.Field{Name: name + ".model"}, func(s *topology.Spec, c *table.Column) { of(s).Curve = curve(c) }},
		{table.Field{Name: name + ".idle", Units: table.PowerUnits}, func(s *topology.Spec, c *table.Column) { of(s).Idle = c.Watts() }},
		{table.Field{Name: name + ".max", Units: table.PowerUnits}, func(s *topology.Spec, c *table.Column) { of(s).Max = c.Watts() }},
		{table.Field{Name: name + ".down", Units: table.PowerUnits}, func(s *topology.Spec, c *table.Column) { of(s).Down = c.Watts() }},
	}
}

func speed(c *table.Column) units.MHz {
	mhz := c.MHz()
	if mhz < 1e-6 { // Demand is divided by it.
		c.Want("a speed of at least 1Hz")
	}
	return mhz
}

func curve(c *table.Column) topology.Curve {
	curve, known := map[string]topology.Curve{
		"linear": topology.Linear, "sqrt": topology.Sqrt, "square": topology.Square, "cubic": topology.Cubic, "constant": topology.Constant,
	}[input.Fold(c.Text())]
	if !known {
		c.Want("linear, sqrt, square, cubic or constant")
	}
	return curve
}

// readLabels takes them as a selector spells them.
func readLabels(s *topology.Spec, c *table.Column) {
	if _, err := label.ParseSelector(c.Text()); err != nil {
		c.Want("labels such as disk=ssd partition=short|long")
	}
	for pair := range strings.FieldsSeq(c.Text()) {
		name, values, _ := strings.Cut(pair, "=")
		setLabel(s, name, strings.Split(values, "|")...)
	}
}

func setLabel(s *topology.Spec, name string, values ...string) {
	labels := topology.Labels{} // The old ones may be shared.
	maps.Copy(labels, s.Labels)
	labels[name], s.Labels = values, labels
}

// Fields returns the columns that a list may have.
func Fields() []table.Field {
	fields := []table.Field{nameField, countField, rackField}
	for _, c := range specColumns {
		fields = append(fields, c.Field)
	}
	return fields
}

// Read returns the hosts in a file, and warnings. What the file does not say of a host is as in
// defaults, but cores and memory must be in one or the other. Rack is empty where it says none.
func Read(path string, o table.Options, defaults topology.Spec) ([]topology.Host, []string, error) {
	o.Fields, o.Example = Fields(), "name, cores, memory"
	r, err := table.Open(path, o)
	if err != nil {
		return nil, nil, err
	}
	defer r.Close()
	if defaults.Capacity.Cores == 0 && !r.Has(millicoresField) {
		r.Need(coresField)
	}
	if defaults.Capacity.Memory == 0 {
		r.Need(memoryField)
	}
	r.Limit(units.MaxHosts, "hosts")
	l := list{defaults: defaults, specs: map[string]*topology.Spec{}, places: map[string]input.Place{}}
	name, count, rack := r.Need(nameField), r.Column(countField), r.Column(rackField)
	for _, c := range specColumns {
		l.columns = append(l.columns, r.Column(c.Field))
		if c.Name == memoryField.Name {
			l.memory = l.columns[len(l.columns)-1]
		}
	}
	for r.Next() {
		host := topology.Host{Name: name.Text(), Spec: l.spec()}
		if rack != nil {
			host.Rack = rack.Text()
		}
		if err := l.addRow(host, count, r.Place()); err != nil && r.Err() == nil {
			err = r.Place().Wrap(err)
			for r.Next() { // The cause may be an ambiguous number, which shows only at the end.
				l.spec()
			}
			return nil, nil, cmp.Or(r.Ambiguity(), err)
		}
	}
	return l.hosts, slices.Concat(r.Lookalikes(lookalikes(r)), r.Unused()), r.Err()
}

type list struct {
	defaults topology.Spec
	columns  []*table.Column // as specColumns; nil where absent
	memory   *table.Column
	specs    map[string]*topology.Spec // so that hosts which are alike share one
	places   map[string]input.Place    // of each name
	hosts    []topology.Host
}

func (l *list) spec() *topology.Spec {
	spec := l.defaults
	for i, c := range l.columns {
		if !c.Empty() {
			specColumns[i].read(&spec, c)
		}
	}
	text := fmt.Sprintf("%#v", spec)
	if l.specs[text] == nil {
		l.specs[text] = &spec
	}
	return l.specs[text]
}

// addRow adds a host, or with a count that many which are numbered after it.
func (l *list) addRow(host topology.Host, count *table.Column, place input.Place) error {
	powerErr := cmp.Or(checkPower("power", &host.Power, &l.defaults.Power), checkPower("gpu_power", &host.GPUPower, &l.defaults.GPUPower))
	switch {
	case host.Name == "":
		return errors.New("the host has no name")
	case len(host.Name) > units.MaxHostName:
		return fmt.Errorf("the host's name is past the limit of %d bytes", units.MaxHostName)
	case input.IsTotal(host.Name):
		return fmt.Errorf("%q looks like a row of totals; remove it, or give the host another name", host.Name)
	case l.defaults.Capacity.Memory == 0 && l.memory.Empty():
		return fmt.Errorf("the host %s has no memory; write 0MiB if that is meant", host.Name)
	case host.Capacity.Cores == 0:
		return fmt.Errorf("the host %s has no cores", host.Name)
	case powerErr != nil:
		return powerErr
	}
	group, n := host.Name, int64(1)
	if !count.Empty() {
		n = count.Whole(0, units.MaxHosts)
	}
	if int64(len(l.hosts))+n > units.MaxHosts {
		return fmt.Errorf("the list is past the limit of %d hosts", units.MaxHosts)
	}
	for i := range n {
		if !count.Empty() {
			host.Name = group + "-" + strconv.FormatInt(i, 10)
		}
		if err := l.add(host, place); err != nil {
			return err
		}
	}
	return nil
}

func checkPower(name string, power, defaults *topology.Power) error {
	switch {
	case power.Curve == topology.Table && (power.Idle != defaults.Idle || power.Max != defaults.Max):
		return fmt.Errorf("the power model is a table, which has no use for %[1]s.idle and %[1]s.max; add the column %[1]s.model", name)
	case power.Curve != topology.Constant && power.Curve != topology.Table && power.Max < power.Idle:
		return fmt.Errorf("%[1]s.idle (%[2]gW) is above %[1]s.max (%[3]gW); give both, with idle the lower", name, power.Idle, power.Max)
	}
	return nil
}

func (l *list) add(host topology.Host, place input.Place) error {
	if first, taken := l.places[host.Name]; taken {
		return fmt.Errorf("there is already a host named %q, at %s; names must be unique", host.Name, first)
	}
	l.places[host.Name], l.hosts = place, append(l.hosts, host)
	return nil
}
