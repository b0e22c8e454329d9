package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/simctl/simctl/output/finding"
	"github.com/simctl/simctl/output/report/internal/chart"
)

// sizing gives a search's answers with a plot for each target, the notes on them, and the values that it tried.
func (s sweep) sizing(pages []*page) []section {
	f := *s.found
	out, notes := section{Title: "Sizing: " + keyWords(f.Key)}, section{Title: "Before you act on it"}
	tried := section{Title: "The values tried",
		Text: []string{"A target's figure is that of the worst seed, and the rest are means. A value also fails if tasks do not complete."}}
	var targets []string
	for _, target := range f.Targets {
		targets = append(targets, midSentence(targetWords(target)))
	}
	out.Text = []string{"The targets, under every seed: " + strings.Join(targets, "; ") + "."}
	for _, curve := range f.Curves {
		tried.Tables = append(tried.Tables, s.tried(curve, pages))
		answer, with := "No value that was tried meets the targets.", ""
		if best := smallest(curve); best >= 0 {
			answer = curve.Points[best].Label + " is the smallest found to meet the targets."
		}
		if curve.Label != "" {
			with = "With " + s.combination(curve) + ": "
		}
		out.Answers, notes.Text = append(out.Answers, with+answer), append(notes.Text, with+inWords(strings.Join(curve.Notes, " ")))
	}
	caption := "Each point is a value that was tried, under its worst seed. Values far from the answer are left out, and listed below."
	if len(f.Curves) > len(chart.Series) {
		caption += fmt.Sprintf(" These are the first %d of %d combinations.", len(chart.Series), len(f.Curves))
		f.Curves = f.Curves[:len(chart.Series)]
	}
	for i, target := range f.Targets {
		out.Figures = append(out.Figures, drawn(targetWords(target), caption, s.sizingPlot(&f, i)))
	}
	return []section{out, notes, tried}
}

// combination gives a curve's KEY=VALUE pairs in words.
func (s sweep) combination(curve finding.Curve) string {
	words := ", " + curve.Label
	for i, axis := range s.axes {
		words = strings.Replace(words, ", "+axis.Key+"=", ", "+s.names[i]+" = ", 1)
	}
	return words[2:]
}

// subject names what a target limits.
func subject(t finding.Target) string {
	if t.Of != "" {
		return quantity(t.Metric) + " of " + t.Of
	}
	return quantity(t.Metric)
}

// targetWords spells a target, with its limit as the user wrote it.
func targetWords(t finding.Target) string {
	limit, orEqual := strings.CutPrefix(t.Text[strings.LastIndexAny(t.Text, "<>")+1:], "=")
	relation := map[[2]bool]string{{true, true}: "at most", {true, false}: "under", {false, true}: "at least", {false, false}: "over"}
	limit = strings.TrimSpace(limit)
	switch _, err := strconv.ParseFloat(limit, 64); {
	case err != nil: // It has a unit of its own.
	case t.Unit == "s" || t.Unit == "share":
		limit = speller(t.Unit)(t.Limit)
	default:
		limit = strings.TrimSpace(limit + " " + t.Unit)
	}
	return subject(t) + " " + relation[[2]bool{t.Ceiling, orEqual}] + " " + limit
}

func verdict(curve finding.Curve, point int) string {
	switch {
	case point == smallest(curve):
		return "the smallest that passes"
	case curve.Points[point].Passes:
		return "passes"
	}
	return "fails"
}

// smallest returns the index of a curve's answer, or -1.
func smallest(c finding.Curve) int {
	return slices.IndexFunc(c.Points, func(p finding.Point) bool { return p.Passes })
}
