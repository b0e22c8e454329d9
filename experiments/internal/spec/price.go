package spec

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/topology"
	"github.com/simctl/simctl/topology/signalfile"
)

// Price is one of a constant, a daily tariff and a trace.
type Price struct {
	settings.Source
	Constant *float64           `yaml:"constant" min:"-1000000" max:"1000000" help:"the price of a kWh at all times"`
	Daily    map[string]float64 `yaml:"daily" min:"-1000000" max:"1000000" help:"the price of a kWh from each time of day on, as {07:00: 0.3, 23:00: 0.1}"`
	Path     settings.Path      `yaml:"path" help:"a file with the columns timestamp and price, for a workload that has dates"`
	Reading
}

// money matches an amount with any currency or unit, so that those are not reported as a missing file.
var money = regexp.MustCompile(`^[-+\p{Sc}]*[\d.,]*\d\s*[\pL\p{Sc}]*(/\pL*Wh)?$`)

// Expand tells a constant from a path.
func (*Price) Expand(scalar *settings.Node) *settings.Node {
	constant := *scalar
	constant.Text = strings.TrimSpace(strings.TrimSuffix(scalar.Text, "/kWh"))
	if _, err := strconv.ParseFloat(constant.Text, 64); err == nil || money.MatchString(scalar.Text) {
		return constant.Under("constant")
	}
	return scalar.Under("path")
}

// Forms has a constant, a tariff, and a trace.
func (*Price) Forms() [][]string { return [][]string{{"constant"}, {"daily"}, {"path"}} }

// Complete wants exactly one form, and gives each time of day one spelling.
func (p *Price) Complete(d *settings.Decoder) error {
	if given := slices.DeleteFunc(p.Forms(), func(form []string) bool { return !p.Has(form[0]) }); len(given) != 1 {
		return p.Place().Errorf("want one of a constant for a kWh, a daily tariff and the path of a trace")
	}
	if !p.Has("daily") {
		return p.check(d, p.Source, "path", signalfile.Price.Fields())
	}
	if len(p.Daily) == 0 {
		return p.At("daily").Errorf("the tariff is empty; want prices by time of day, as {07:00: 0.3, 23:00: 0.1}")
	}
	spelled := map[string]float64{}
	for _, text := range slices.Sorted(maps.Keys(p.Daily)) {
		at, err := time.Parse(timeOfDay, text)
		if err != nil {
			return p.At("daily").Errorf("found %q, want the time of day from which a price holds, from 00:00 to 23:59", text)
		}
		if _, twice := spelled[at.Format(timeOfDay)]; twice {
			return p.At("daily").Errorf("%s is given twice; remove one", at.Format(timeOfDay))
		}
		spelled[at.Format(timeOfDay)] = p.Daily[text]
	}
	p.Daily = spelled
	return p.check(d, p.Source, "path", signalfile.Price.Fields(), "timezone")
}

const timeOfDay = "15:04"

// varies reports whether the price, which may be nil, depends on the time.
func (p *Price) varies() bool { return p != nil && p.Constant == nil }

// build returns the price for a run on this clock, and warnings about it.
func (p *Price) build(files Files, clock clock) (*topology.Price, []string, error) {
	switch {
	case p == nil:
		return nil, nil, nil
	case p.Constant != nil:
		return &topology.Price{PerKWh: []float64{*p.Constant}}, nil, nil
	case p.Daily != nil:
		return p.tariff(clock)
	}
	file, err := files.Signal(signalfile.Price, p.Path.Name, p.options("price", clock.dates))
	if err != nil {
		return nil, nil, err
	}
	rows := file.For(clock.origin)
	return &topology.Price{Source: rows.Source, UnixMilli: rows.UnixMilli, PerKWh: rows.Intensity}, file.Warnings, nil
}

func (p *Price) tariff(clock clock) (_ *topology.Price, warnings []string, _ error) {
	price := &topology.Price{Zone: cmp.Or(dates(p.Timezone, "").Zone, clock.dates.Zone)}
	for _, text := range slices.Sorted(maps.Keys(p.Daily)) {
		at, _ := time.Parse(timeOfDay, text) // Complete has checked it.
		price.Daily = append(price.Daily, units.Time(at.Hour())*units.Hour+units.Time(at.Minute())*units.Minute)
		price.PerKWh = append(price.PerKWh, p.Daily[text])
	}
	if clock.origin.IsZero() {
		warnings = []string{fmt.Sprintf("%s: the workload has no dates, so the run is taken to begin at midnight; workload.start sets another time", p.At("daily"))}
	}
	return price, warnings, nil
}
