package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/output/compare"
	"github.com/simctl/simctl/output/finding"
)

// tried lists each value's figures beside its outlays, with a link to the run that decided it.
func (s sweep) tried(pages []*page) table {
	f, outlays := s.found, s.outlays()
	t := table{Header: []string{"with", keyWords(f.Key), "verdict"}, Left: 3,
		Note: "A target's figure is that of the worst seed, and the rest are means. A value also fails if tasks do not complete."}
	for _, target := range f.Targets {
		t.Header = append(t.Header, midSentence(subject(target)))
	}
	var gauges []gauge
	for i, metric := range outlays {
		gauges = append(gauges, gaugeOf(s.fixed, metric))
		t.Header = append(t.Header, midSentence(gauges[i].label()))
	}
	t.Header = append(t.Header, "worst run")
	for _, curve := range f.Curves {
		for i, p := range curve.Points {
			row := []cell{{Text: curve.Label}, {Text: p.Label}, {Text: verdict(curve, i)}}
			for j, figure := range p.Figures {
				row = append(row, amount(*cmp.Or(figure, new(math.NaN())), speller(f.Targets[j].Unit)))
			}
			for j, metric := range outlays {
				row = append(row, gauges[j].cell(s.meanBeside(p.Run, metric)))
			}
			t.Rows = append(t.Rows, append(row, linkTo(p.Run, pages)))
		}
	}
	columns := len(t.Header)
	if s.decisive() == nil { // Older searches name no runs.
		columns = 3 + len(f.Targets)
	}
	if len(f.Curves) == 1 {
		return t.columns(1, columns)
	}
	return t.columns(0, columns)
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

// decisive returns the worst run of each value that a search tried, from the answers outwards.
func (f *folder) decisive() (runs []string) {
	if f.found == nil {
		return nil
	}
	away := map[string]int{}
	for _, curve := range f.found.Curves {
		best := slices.IndexFunc(curve.Points, func(p finding.Point) bool { return p.Passes })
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
