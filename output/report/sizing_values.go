package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/output/compare"
	"github.com/simctl/simctl/output/finding"
)

// tried lists the values of one curve, with their figures and outlays, and links to the runs that decided them.
func (s sweep) tried(curve finding.Curve, pages []*page) table {
	t, outlays := table{Header: []string{keyWords(s.found.Key), "verdict"}, Left: 2}, s.outlays()
	if curve.Label != "" {
		t.Title = "With " + s.combination(curve)
	}
	for _, target := range s.found.Targets {
		t.Header = append(t.Header, midSentence(subject(target)))
	}
	if s.decisive() != nil { // Older searches name no runs.
		for _, metric := range outlays {
			t.Header = append(t.Header, midSentence(gaugeOf(s.fixed, metric).label()))
		}
		t.Header = append(t.Header, "worst run")
	}
	for i, p := range curve.Points {
		row := []cell{{Text: p.Label}, {Text: verdict(curve, i)}}
		if r := s.records[p.Run]; r != nil {
			row[1].Under = incomplete(r.Summary)
		}
		for j, figure := range p.Figures {
			row = append(row, amount(*cmp.Or(figure, new(math.NaN())), speller(s.found.Targets[j].Unit)))
		}
		for _, metric := range outlays {
			row = append(row, gaugeOf(s.fixed, metric).cell(s.meanBeside(p.Run, metric)))
		}
		t.Rows = append(t.Rows, append(row, linkTo(p.Run, pages))[:len(t.Header)])
	}
	return t
}

// meanBeside returns one of fixedMetrics for the setting that a run is of.
func (s sweep) meanBeside(run string, metric int) compare.Estimate {
	if i := slices.IndexFunc(s.rows, func(r output.Row) bool { return r.Run == run }); i >= 0 {
		for _, setting := range s.fixed.Settings {
			if e := setting.Cells[metric]; e.N > 0 && slices.Equal(setting.Values, s.rows[i].Values) {
				return single(e.Mean)
			}
		}
	}
	return compare.Estimate{}
}

// inQuestion reports whether a setting could be chosen: in a search, whether it is not known to fail.
func (f *folder) inQuestion(values []output.Value) bool {
	if f.found == nil {
		return true
	}
	for _, row := range f.rows {
		fails := func(p finding.Point) bool { return p.Run == row.Run && !p.Passes }
		if slices.Equal(row.Values, values) && slices.ContainsFunc(f.found.Curves, func(c finding.Curve) bool { return slices.ContainsFunc(c.Points, fails) }) {
			return false
		}
	}
	return true
}

// contenders is s.fixed with only the settings that are in question.
func (s sweep) contenders() *compare.Comparison {
	c := *s.fixed
	c.Settings = slices.DeleteFunc(slices.Clone(c.Settings), func(setting *compare.Setting) bool { return !s.inQuestion(setting.Values) })
	return &c
}

// decisive returns the worst run of each value that a search tried, from the answers outwards.
func (f *folder) decisive() (runs []string) {
	if f.found == nil {
		return nil
	}
	away := map[string]int{}
	for _, curve := range f.found.Curves {
		best := smallest(curve)
		if best < 0 {
			best = len(curve.Points) - 1
		}
		for i, p := range curve.Points {
			if p.Run != "" {
				runs, away[p.Run] = append(runs, p.Run), max(i-best, best-i)
			}
		}
	}
	slices.SortStableFunc(runs, func(a, b string) int { return away[a] - away[b] })
	return runs
}
