package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/output/report/internal/chart"
)

// columns is the number of equal stretches into which a plot divides a long run.
const columns = 400

// A clock is the time axis that a run's plots share.
type clock struct {
	end, warmup float64 // in ms
	unit        unit    // of seconds
}

func newClock(end float64) clock { return clock{end: end, unit: unitFor(end/1000, timeUnits)} }

// at returns where a time in ms is on the axis.
func (c clock) at(ms float64) float64 { return ms / 1000 / c.unit.size }

// column returns the column that holds a time.
func (c clock) column(ms float64) int { return min(int(ms/c.end*columns), columns-1) }

// edge returns the time at which a column starts.
func (c clock) edge(column int) float64 { return c.end * float64(column) / columns }

// moment spells a time in ms. Late in a run it keeps the minutes, and has days only if the axis does.
func (c clock) moment(ms float64) string {
	minutes := int(math.Round(ms / minute))
	switch {
	case ms < day:
		return format.Span(ms / 1000)
	case c.unit.name == "h":
		return strings.Replace(fmt.Sprintf("%dh%dm", minutes/60, minutes%60), "h0m", "h", 1)
	}
	return (units.Time(minutes) * units.Minute).String()
}

func (c clock) stretch(from, to float64) string { return c.moment(from) + " to " + c.moment(to) }

// length spells the time that so many columns cover.
func (c clock) length(n int) string { return format.Span(max(c.edge(n), 1) / 1000) }

func (c clock) chart(height float64, y chart.Axis) *chart.Chart {
	return chart.New(chart.Wide, height, chart.Axis{Label: c.unit.label("Time since the first submission"), Max: c.at(c.end)}, y)
}

// drawn marks the warm-up on one of the clock's charts, which must be complete.
func (c clock) drawn(title, caption string, of *chart.Chart) figure {
	if c.warmup > 0 {
		of.Warmup(c.at(c.warmup))
	}
	return drawn(title, caption, of)
}

// steps returns the line that holds each column's value across it.
func (c clock) steps(values []float64) []chart.XY {
	var line []chart.XY
	for i, v := range values {
		if i == 0 || v != values[i-1] {
			line = append(line, chart.XY{X: c.at(c.edge(i)), Y: v}, chart.XY{Y: v})
		}
		line[len(line)-1].X = c.at(c.edge(i + 1))
	}
	return line
}

// A load adds up amounts that are each held for a while. It keeps each column's
// difference from the one before, so that adding takes the same time however long that is.
type load [columns + 1]float64

func (l *load) add(c clock, start, end, amount float64) {
	step := func(ms, by float64) {
		column := c.column(ms)
		before := ms/c.end*columns - float64(column)
		l[column] += by * (1 - before)
		l[column+1] += by * before
	}
	step(start, amount)
	step(end, -amount)
}

// means returns the mean over time in each column, as a share of whole.
func (l *load) means(whole float64) []float64 {
	means, level := make([]float64, columns), 0.0
	for i := range means {
		level += l[i]
		means[i] = math.Round(max(level, 0)/whole*1e9) / 1e9 // What cancels out leaves rounding behind.
	}
	return means
}
