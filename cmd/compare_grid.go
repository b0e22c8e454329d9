package cmd

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/simctl/simctl/output/compare"
)

// A notation is how a format for people spells the parts of a comparison.
type notation struct {
	text func(string) string // escapes a user's text
	// amount joins a number, its margin (empty if it has none) and whether to mark it.
	amount func(number, margin string, marked bool) string
}

// A comparisonGrid is a comparison's cells as text: a header, and for each metric a row per setting.
type comparisonGrid struct {
	header []string
	blocks [][][]string
}

func (n notation) grid(c *compare.Comparison) comparisonGrid {
	var g comparisonGrid
	for _, axis := range c.Axes {
		g.header = append(g.header, n.text(axis.Key))
	}
	g.header = append(g.header, "seeds", "mean")
	if len(c.Baseline) > 0 {
		g.header = append(g.header, "difference", "change")
	}
	for i := range c.Metrics {
		var block [][]string
		for _, s := range c.Settings {
			block = append(block, n.row(s, s.Cells[i], len(c.Baseline) > 0))
		}
		g.blocks = append(g.blocks, block)
	}
	return g
}

func (n notation) row(s *compare.Setting, cell compare.Cell, differences bool) []string {
	var row []string
	for _, v := range s.Values {
		row = append(row, n.text(v.Label))
	}
	d, seeds := cell.Difference, strconv.Itoa(cell.N)
	if d.N > 0 && d.N < cell.N {
		seeds += fmt.Sprintf(" (%d paired)", d.N)
	}
	row = append(row, seeds, n.estimate(cell.Estimate, false))
	switch {
	case !differences:
		return row
	case s.Baseline == s:
		return append(row, "baseline", "")
	case d.Mean == 0 || cell.Base == 0:
		return append(row, n.estimate(d, true), "")
	}
	change := 100 * d.Mean / cell.Base
	number := fmt.Sprintf("%+.*f", decimalsFor(change, 2), change)
	return append(row, n.estimate(d, true), n.amount(number, "", false)+n.text("%"))
}

// estimate rounds to two digits of the margin, but to no more than seven of the mean.
func (n notation) estimate(e compare.Estimate, difference bool) string {
	if e.N == 0 {
		return "n/a"
	}
	decimals := decimalsFor(e.Mean, 4)
	if e.Margin > 0 {
		decimals = min(decimalsFor(e.Margin, 2), decimalsFor(max(math.Abs(e.Mean), e.Margin), 7))
	} else if e.Mean == math.Trunc(e.Mean) {
		decimals = 0
	}
	var margin string
	if e.Margin > 0 {
		margin = fixed(e.Margin, decimals)
	} else if e.HasInterval() {
		margin = "0"
	}
	number := fixed(math.Abs(e.Mean), decimals)
	if e.Mean < 0 {
		number = "-" + number
	} else if e.Mean > 0 && difference {
		number = "+" + number
	}
	return n.amount(number, margin, difference && e.ExcludesZero())
}

// decimalsFor returns the decimals that show so many digits of x.
func decimalsFor(x float64, digits int) int {
	if x == 0 {
		return 0
	}
	return max(0, digits-1-int(math.Floor(math.Log10(math.Abs(x)))))
}

// fixed spells an amount that is not negative, with commas between its thousands.
func fixed(x float64, decimals int) string {
	text := strconv.FormatFloat(x, 'f', decimals, 64)
	whole, _, _ := strings.Cut(text, ".")
	if n, err := strconv.Atoi(whole); err == nil {
		return commas(n) + text[len(whole):]
	}
	return text
}

// comparisonLegend says how to read a grid.
func comparisonLegend(c *compare.Comparison) []string {
	intervals := slices.ContainsFunc(c.Settings, func(s *compare.Setting) bool {
		return slices.ContainsFunc(s.Cells, compare.Cell.HasInterval)
	})
	var legend, choices []string
	if intervals {
		legend = append(legend, fmt.Sprintf("Means over seeds, with %.0f%% t intervals.", 100*compare.Confidence))
	}
	if len(c.Baseline) == 0 {
		return legend
	}
	for _, choice := range c.Baseline {
		choices = append(choices, oneLine(c.Axes[choice.Axis].Key+"="+choice.Value.Label))
	}
	from := strings.Join(choices, " and ")
	if len(choices) < len(c.Axes) {
		from += " with all else equal"
	}
	legend = append(legend, "Differences are from "+from+", paired by seed.")
	if intervals {
		legend = append(legend, "A * marks one whose interval excludes zero.")
	}
	return legend
}

func comparisonNotes(c *compare.Comparison) []string {
	var notes []string
	for _, note := range c.Notes {
		notes = append(notes, oneLine(note.Text))
	}
	return notes
}

// oneLine keeps a user's text from ending a row or steering the terminal.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
