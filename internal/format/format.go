// Package format writes amounts and users' text for people, alike on the terminal and in a report.
package format

import (
	"fmt"
	"math"
	"strconv"

	"github.com/simctl/simctl/internal/units"
)

// Commas formats a count that is not negative as 1,234,567.
func Commas(n int) string {
	text := strconv.Itoa(n)
	for i := len(text) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// Count formats so many of a noun, as "1 task" or "1,200 tasks".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Commas(n) + " " + noun
}

// Figure formats an amount with three digits, or all its whole ones.
func Figure(x float64) string {
	if x < 0 {
		return "-" + Figure(-x)
	}
	if x >= 1e15 || x < 99.95 {
		return strconv.FormatFloat(x, 'g', 3, 64)
	}
	return Commas(int(math.Round(x)))
}

// Whole is Commas for a count that a table holds as a float.
func Whole(x float64) string { return Commas(int(x)) }

// In returns a function that formats a Figure with this unit.
func In(unit string) func(float64) string {
	return func(x float64) string { return Figure(x) + " " + unit }
}

// Energy formats an amount of kWh, in Wh if it is under one.
func Energy(kWh float64) string {
	if kWh > 0 && kWh < 1 {
		return Figure(1000*kWh) + " Wh"
	}
	return Figure(kWh) + " kWh"
}

// Power formats a number of watts, in kW if it is a thousand or more.
func Power(watts float64) string {
	if watts < 1000 {
		return Figure(watts) + " W"
	}
	return Figure(watts/1000) + " kW"
}

// Memory formats an amount of MiB in the largest unit that it fills.
func Memory(mib float64) string {
	x, names := mib, []string{"MiB", "GiB", "TiB", "PiB", "EiB"}
	for len(names) > 1 && x >= 1024 {
		x, names = x/1024, names[1:]
	}
	return Figure(x) + " " + names[0]
}

// Percent formats a share, of which 1 is all.
func Percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// Span formats a duration in its two largest units, as 3d4h or 12m5s.
func Span(seconds float64) string {
	step := units.Millisecond
	switch t := seconds * float64(units.Second); {
	case t >= float64(units.Day):
		step = units.Hour
	case t >= float64(units.Hour):
		step = units.Minute
	case t >= float64(10*units.Second):
		step = units.Second
	}
	return (units.Time(math.Round(seconds/step.Seconds())) * step).String()
}
