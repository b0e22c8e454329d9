package report

import (
	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/output"
)

// Lengths of time, in ms.
const (
	second = float64(units.Second)
	minute = float64(units.Minute)
	hour   = float64(units.Hour)
	day    = float64(units.Day)
)

// A unit is what an axis counts in.
type unit struct {
	name string
	size float64 // in the data's unit
}

// Units to choose from, the smallest first.
var (
	timeUnits   = []unit{{"ms", 0.001}, {"s", 1}, {"min", 60}, {"h", 3600}, {"days", 86400}} // of data in seconds
	memoryUnits = []unit{{"MiB", 1}, {"GiB", 1 << 10}, {"TiB", 1 << 20}}
	powerUnits  = []unit{{"W", 1}, {"kW", 1e3}, {"MW", 1e6}}
	carbonUnits = []unit{{"g/h", 1}, {"kg/h", 1e3}, {"t/h", 1e6}}
)

// unitFor returns the largest unit of which there are a few in most.
func unitFor(most float64, choices []unit) unit {
	chosen := choices[0]
	for _, u := range choices {
		if most >= 3*u.size || most == 0 && u.size == 1 {
			chosen = u
		}
	}
	return chosen
}

// unitOf returns the unit in which to plot a column's values, up to most.
func unitOf(columnUnit string, most float64) unit {
	switch columnUnit {
	case "s":
		return unitFor(most, timeUnits)
	case "W":
		return unitFor(most, powerUnits)
	case "MiB":
		return unitFor(most, memoryUnits)
	case "share":
		return unit{"%", 0.01}
	}
	return unit{columnUnit, 1}
}

func (u unit) label(quantity string) string {
	if u.name == "" {
		return quantity
	}
	return quantity + " (" + u.name + ")"
}

// unitAlong returns the unit in which to plot a swept key's values, up to most.
func unitAlong(axis output.Axis, most float64) unit {
	if axis.Kind == output.AxisSeconds {
		return unitOf("s", most)
	}
	return unitOf(axis.Unit, most)
}

// speller returns how to spell one figure of a column, with its unit.
func speller(columnUnit string) func(float64) string {
	switch columnUnit {
	case "":
		return format.Figure
	case "s":
		return format.Span
	case "share":
		return format.Percent
	case "W":
		return format.Power
	case "kWh":
		return format.Energy
	}
	return format.In(columnUnit)
}
