package compare

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/output"
)

// A Notation is how a format for people spells the parts of a comparison.
type Notation struct {
	Text func(string) string // escapes a user's text
	// Amount joins a number, its margin (empty if it has none) and whether to mark it.
	Amount func(number, margin string, marked bool) string
}

// Plain is the notation of the terminal and the report.
var Plain = Notation{Text: format.OneLine, Amount: PlusMinus}

// PlusMinus is the Amount of plain text.
func PlusMinus(number, margin string, marked bool) string {
	if margin != "" {
		number += " ± " + margin
	}
	if marked {
		number += " *"
	}
	return number
}

// A Grid is a comparison's cells as text: a header, and for each metric a row per setting.
type Grid struct {
	Header []string
	Blocks [][][]string
}

// Grid lays a comparison out, and rounds its figures.
func (n Notation) Grid(c *Comparison) Grid {
	var g Grid
	for _, axis := range c.Axes {
		g.Header = append(g.Header, n.Text(axis.Key))
	}
	g.Header = append(g.Header, c.replicate()+"s", "mean")
	if len(c.Baseline) > 0 {
		g.Header = append(g.Header, "difference", "change")
	}
	for i := range c.Metrics {
		var block [][]string
		for _, s := range c.Settings {
			block = append(block, n.row(s, s.Cells[i], len(c.Baseline) > 0))
		}
		g.Blocks = append(g.Blocks, block)
	}
	return g
}

func (n Notation) row(s *Setting, cell Cell, differences bool) []string {
	var row []string
	for _, v := range s.Values {
		row = append(row, n.Text(v.Label))
	}
	d, seeds := cell.Difference, strconv.Itoa(cell.N)
	if d.N > 0 && d.N < cell.N {
		seeds += fmt.Sprintf(" (%d paired)", d.N)
	}
	row = append(row, seeds, n.Estimate(cell.Estimate, false))
	switch {
	case !differences:
		return row
	case s.Baseline == s:
		return append(row, "baseline", "")
	case d.Mean == 0 || cell.Base == 0:
		return append(row, n.Estimate(d, true), "")
	}
	change := 100 * d.Mean / math.Abs(cell.Base) // A cost may be negative.
	number := fmt.Sprintf("%+.*f", decimalsFor(change, 2), change)
	return append(row, n.Estimate(d, true), n.Amount(number, "", false)+n.Text("%"))
}

// Estimate rounds to two digits of the margin, but to no more than seven of the mean.
// A difference has its sign, and is marked if it excludes zero.
func (n Notation) Estimate(e Estimate, difference bool) string {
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
	return n.Amount(number, margin, difference && e.ExcludesZero())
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
		return format.Commas(n) + text[len(whole):]
	}
	return text
}

// Legend says how to read a grid.
func (c *Comparison) Legend() []string {
	intervals := slices.ContainsFunc(c.Settings, func(s *Setting) bool {
		return slices.ContainsFunc(s.Cells, Cell.HasInterval)
	})
	var legend, choices []string
	over := "seeds"
	if c.Replicates != "" {
		over = "the values of " + format.OneLine(c.Replicates)
	}
	if intervals {
		legend = append(legend, fmt.Sprintf("Means over %s, with %.0f%% t intervals.", over, 100*Confidence))
	}
	if len(c.Baseline) == 0 {
		return legend
	}
	for _, choice := range c.Baseline {
		choices = append(choices, format.OneLine(c.Axes[choice.Axis].Key+"="+choice.Value.Label))
	}
	from := strings.Join(choices, " and ")
	if len(choices) < len(c.Axes) {
		from += " with all else equal"
	}
	legend = append(legend, "Differences are from "+from+", paired by "+c.replicate()+".")
	if intervals {
		legend = append(legend, "A * marks one whose interval excludes zero.")
	}
	return legend
}

// LegendWithHint is Legend for one who can give the command again: it also tells how to get differences.
func (c *Comparison) LegendWithHint() []string {
	if i := slices.IndexFunc(c.Axes, func(a output.Axis) bool { return slices.Contains(windowKeys, a.Key) }); i >= 0 && c.Replicates == "" {
		return append(c.Legend(), "For means and intervals over the windows, add --replicates "+c.Axes[i].Key)
	}
	if len(c.Baseline) > 0 || len(c.Settings) < 2 {
		return c.Legend()
	}
	first := c.Axes[0].Key + "=" + c.Settings[0].Values[0].Label
	return append(c.Legend(), "For paired differences, add --baseline "+format.ShellArgument(first))
}

// SameForAll returns the first setting's estimate of one of c.Metrics, and whether there are
// others and all agree with it.
func (c *Comparison) SameForAll(metric int) (_ Estimate, same bool) {
	first := c.Settings[0].Cells[metric].Estimate
	differs := func(s *Setting) bool {
		cell := s.Cells[metric]
		return cell.Estimate != first || cell.Difference.Margin > 0
	}
	return first, len(c.Settings) > 1 && !slices.ContainsFunc(c.Settings, differs)
}
