package chart

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/simctl/simctl/internal/format"
)

// A Tick is a labelled place on an axis.
type Tick = plot.Tick

// An Axis covers its marks and ends on round numbers, unless Min and Max differ.
type Axis struct {
	Label    string
	Min, Max float64
	Ticks    []Tick // by default, round numbers
	Zero     bool   // it includes zero
	Floor    bool   // it stops at zero, though a bar may reach below
	Percent  bool   // it stops at 100, unless a mark reaches above
	Whole    bool   // it counts, and so has no ticks between whole numbers
	Rows     bool   // it lists things, from the top down
}

// apply sets up an axis of about this length. Its label, and each tick's, may take so much room.
func (a Axis) apply(to *plot.Axis, length, room, tickRoom vg.Length) {
	a.divide(to, min(max(float64(length)/36, 5), 9), room, tickRoom)
}

// applyAcross is apply for a level axis, whose ticks' labels could run into each other.
// It takes longer steps between round numbers. Of given ticks, the first ones stay.
func (a Axis) applyAcross(to *plot.Axis, length, room vg.Length) {
	marks := *to
	for steps := min(max(float64(length)/36, 5), 9); ; steps-- {
		*to = marks
		a.divide(to, steps, room, 90)
		all, size := to.Tick.Marker.Ticks(to.Min, to.Max), to.Tick.Label.Font.Size
		var apart plot.ConstantTicks
		for _, tick := range all {
			if !slices.ContainsFunc(apart, func(other Tick) bool {
				between := length * vg.Length(math.Abs(tick.Value-other.Value)/(to.Max-to.Min))
				return between < (widthOf(tick.Label, size)+widthOf(other.Label, size))/2+6
			}) {
				apart = append(apart, tick)
			}
		}
		if len(apart) == len(all) || a.Ticks != nil || steps < 4 {
			to.Tick.Marker = apart
			return
		}
	}
}

// dropOverhang drops the ticks of a level axis whose labels would reach further than this beyond its right end.
func dropOverhang(of *plot.Axis, length, room vg.Length) {
	of.Tick.Marker = plot.ConstantTicks(slices.DeleteFunc(of.Tick.Marker.Ticks(of.Min, of.Max), func(tick Tick) bool {
		return widthOf(tick.Label, of.Tick.Label.Font.Size)/2 > room+length*vg.Length((of.Max-tick.Value)/(of.Max-of.Min))+0.5
	}))
}

// divide sets up an axis with at most about so many steps.
func (a Axis) divide(to *plot.Axis, steps float64, room, tickRoom vg.Length) {
	to.Label.Text = fit(a.Label, to.Label.TextStyle.Font.Size, room-10)
	if a.Rows {
		to.Scale = plot.InvertedScale{Normalizer: plot.LinearScale{}}
	}
	fixed := a.Min < a.Max
	if !fixed {
		a.cover(to.Min, to.Max)
	}
	step := roundStep((a.Max - a.Min) / steps)
	if a.Whole {
		step = max(step, 1)
	}
	if !fixed {
		a.Min, a.Max = step*math.Floor(a.Min/step+1e-6), step*math.Ceil(a.Max/step-1e-6)
	}
	var ticks plot.ConstantTicks
	var labels []string
	for _, tick := range a.Ticks {
		labels = append(labels, tick.Label)
	}
	for i, label := range fitAll(labels, to.Tick.Label.Font.Size, tickRoom) {
		ticks = append(ticks, Tick{Value: a.Ticks[i].Value, Label: label})
	}
	for i := math.Ceil(a.Min/step - 1e-6); a.Ticks == nil && i <= a.Max/step+1e-6; i++ {
		ticks = append(ticks, Tick{Value: i * step, Label: tickLabel(i*step, step)})
	}
	to.Min, to.Max, to.Tick.Marker = a.Min, a.Max, ticks
}

// cover takes in the marks' range. Differences that are only rounding are not blown up to fill it.
func (a *Axis) cover(low, high float64) {
	if low > high {
		low, high = 0, 0
	}
	if a.Floor {
		low = max(low, 0)
	}
	if a.Zero {
		low, high = min(low, 0), max(high, 0)
	}
	margin := (high - low) / 25
	switch size := max(math.Abs(low), math.Abs(high)); {
	case size == 0:
		high = 1
	case a.Zero:
		margin = 0
	case high-low < 1e-6*size:
		margin = size / 100
	}
	a.Min, a.Max = low-margin, high+margin
	if low >= 0 {
		a.Min = max(a.Min, 0)
	}
	if a.Percent && high <= 100 {
		a.Max = min(a.Max, 100)
	}
}

// roundStep returns the first of 1, 2 or 5 times a power of ten that is not below least.
func roundStep(least float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(least)))
	for _, times := range []float64{1, 2, 5} {
		if times*power >= least {
			return times * power
		}
	}
	return 10 * power
}

func tickLabel(value, step float64) string {
	switch size := math.Abs(value); {
	case size < step/2:
		return "0"
	case value < 0:
		return "−" + tickLabel(size, step)
	case step >= 1 && size < 1e15:
		return format.Commas(int(math.Round(value)))
	}
	return strconv.FormatFloat(value, 'f', max(0, int(-math.Floor(math.Log10(step)+1e-6))), 64)
}
