// Package compare tells which differences in a sweep are more than chance. It gives
// each setting's mean over seeds, and its difference from a baseline, paired by seed.
// The values of a swept key, such as windows of a trace, can take the seeds' place.
//
// This package is not part of the compatibility promise.
package compare

import (
	"fmt"
	"slices"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/output/readback"
)

// Options say what to compare.
type Options struct {
	// Metrics are columns of the summary. By default they are the usual ones that apply.
	Metrics []string
	// Baseline is a KEY=VALUE for each of some axes. A setting is paired with the one that
	// has these values, and its own on the other axes. With none, there are no differences.
	Baseline []string
	// Replicates is a swept key whose values are the observations, in place of the seeds.
	Replicates string
}

// A Comparison is a table of Settings by Metrics.
type Comparison struct {
	Axes       []output.Axis // but for that of Replicates
	Replicates string        // the key whose values stand for seeds, if any
	Baseline   []Choice
	Metrics    []output.Column
	Settings   []*Setting // in the sweep's order
	Notes      []Note     // what to know before trusting the figures
}

// A Setting is a combination of the axes' values.
type Setting struct {
	Values []output.Value // one for each axis
	// Baseline is the setting that this is paired with, which may be itself. It is nil
	// if none was asked for, or the sweep lacks it.
	Baseline *Setting
	Cells    []Cell // one for each metric

	finished, missing []draw
	runs              map[draw]output.Metrics
	windows           map[string]window // by the label of a replicate
}

// A Cell is one metric of one setting.
type Cell struct {
	Estimate // over the seeds, or other replicates, under which the metric applies
	// Difference is the setting less its baseline, over the seeds that give both a value.
	// It is empty for a baseline.
	Difference Estimate
	// Base is the baseline's mean over those seeds.
	Base float64
}

// Read compares the runs in a results folder.
func Read(dir string, o Options) (*Comparison, error) {
	axes, rows, err := readback.Summary(dir)
	if err != nil {
		return nil, err
	}
	if o.Replicates != "" {
		addSettings(dir, rows)
	}
	return New(axes, rows, o)
}

// New compares rows, as output.ReadSummary gives them.
func New(axes []output.Axis, rows []output.Row, o Options) (*Comparison, error) {
	c := &Comparison{Axes: axes}
	var err error
	replicates := -1
	if o.Replicates != "" {
		if replicates, err = c.takeReplicates(o.Replicates); err != nil {
			return nil, input.Place{Field: "--replicates"}.Wrap(err)
		}
	}
	byValues := c.group(rows, replicates)
	if c.Metrics, err = chooseMetrics(o.Metrics, rows); err != nil {
		return nil, err
	}
	for _, text := range o.Baseline {
		if err := c.addBaseline(text); err != nil {
			return nil, input.Place{Field: "--baseline"}.Wrap(err)
		}
	}
	for _, s := range c.Settings {
		if len(c.Baseline) > 0 {
			values := slices.Clone(s.Values)
			for _, choice := range c.Baseline {
				values[choice.Axis] = choice.Value
			}
			s.Baseline = byValues[keyOf(values)]
		}
		for _, m := range c.Metrics {
			s.Cells = append(s.Cells, s.cell(m.Name, c.replicates(s)))
		}
	}
	c.addNotes(Filled(recordsOf(rows)))
	return c, nil
}

func keyOf(values []output.Value) string { return fmt.Sprintf("%#v", values) }

// group fills c.Settings, and returns them by keyOf their values. The rows' values on the axis
// of replicates, unless that is negative, tell a setting's runs apart.
func (c *Comparison) group(rows []output.Row, replicates int) map[string]*Setting {
	byValues := map[string]*Setting{}
	for _, r := range rows {
		d := draw{seed: r.Seed}
		if replicates >= 0 {
			d.value, r.Values = r.Values[replicates].Label, slices.Delete(slices.Clone(r.Values), replicates, replicates+1)
		}
		key := keyOf(r.Values)
		s := byValues[key]
		if s == nil {
			s = &Setting{Values: r.Values, runs: map[draw]output.Metrics{}, windows: map[string]window{}}
			byValues[key], c.Settings = s, append(c.Settings, s)
		}
		if r.Record == nil {
			s.missing = append(s.missing, d)
		} else if _, repeat := s.runs[d]; !repeat { // A seed given twice is no more evidence.
			s.finished, s.runs[d] = append(s.finished, d), r.Record.Summary
		}
		if r.Record != nil && replicates >= 0 {
			if w, known := windowOf(r.Record); known {
				s.windows[d.value] = w
			}
		}
	}
	return byValues
}

func (s *Setting) cell(metric string, replicates [][]draw) Cell {
	var values, differences, bases []float64
	for _, draws := range replicates {
		value, difference, base := s.observe(metric, draws)
		values, differences, bases = appendMean(values, value), appendMean(differences, difference), appendMean(bases, base)
	}
	return Cell{Estimate: estimate(values), Difference: estimate(differences), Base: estimate(bases).Mean}
}

// observe returns a metric in those of some runs to which it applies, and the pairs that they have with the baseline's.
func (s *Setting) observe(metric string, draws []draw) (values, differences, bases []float64) {
	for _, d := range draws {
		value, applies := s.runs[d].Get(metric)
		if !applies {
			continue
		}
		values = append(values, value)
		if s.Baseline == nil || s.Baseline == s {
			continue
		}
		if base, applies := s.Baseline.runs[d].Get(metric); applies {
			differences, bases = append(differences, value-base), append(bases, base)
		}
	}
	return values, differences, bases
}

func appendMean(means, values []float64) []float64 {
	if len(values) == 0 {
		return means
	}
	return append(means, estimate(values).Mean)
}
