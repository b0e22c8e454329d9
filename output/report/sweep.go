package report

import (
	"cmp"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/output/compare"
	"github.com/simctl/simctl/output/readback"
)

// The most runs that a sweep's page shows in full, and the most warnings that it repeats.
const (
	mostRunsInFull = 12
	mostWarnings   = 8
)

// A sweep is a folder of several runs.
type sweep struct {
	*folder
	chosen *compare.Comparison // of the metrics to show
	fixed  *compare.Comparison // of fixedMetrics, with the same settings
}

// fixedMetrics are needed whichever are shown. The constants are their indexes.
var fixedMetrics = []string{"tasks", "completed", "energy_kwh", "wait_mean_s", "wait_p95_s"}

const (
	tasksMetric = iota
	completedMetric
	energyMetric
	meanWaitMetric
	p95WaitMetric
)

func (f *folder) sweepPage(o compare.Options) (p *page, err error) {
	s := sweep{folder: f}
	if s.chosen, err = compare.New(f.axes, f.rows, o); err != nil {
		return nil, err
	}
	if s.fixed, err = compare.New(f.axes, f.rows, compare.Options{Metrics: fixedMetrics}); err != nil {
		return nil, err
	}
	p = &page{Title: f.name, About: s.about()}
	if err := s.addAlerts(p); err != nil {
		return nil, err
	}
	if p.Runs, err = f.runPages(s.inFull()); err != nil {
		return nil, err
	}
	found, err := f.finding()
	if err != nil {
		return nil, err
	}
	if found != nil {
		// Each combination has tried values of its own, so only along the varied key is there a curve to draw.
		p.Sections = append(s.sizing(found), s.overAxes(func(a output.Axis) bool { return a.Key == found.Key })...)
	} else {
		p.Sections = append([]section{s.fairness(p.Runs)}, s.overAxes(func(output.Axis) bool { return true })...)
	}
	p.Sections = append(p.Sections, s.overSeeds(), s.tradeOff(), s.comparison(), s.runs(p.Runs))
	return p, nil
}

// runPages works on as many runs at once as a sweep does.
func (f *folder) runPages(rows []output.Row) ([]*page, error) {
	if err := f.dealColours(rows); err != nil {
		return nil, err
	}
	pages, errs := make([]*page, len(rows)), make([]error, len(rows))
	var group sync.WaitGroup
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	for i, row := range rows {
		cores <- struct{}{}
		group.Go(func() {
			pages[i], errs[i] = f.runPage(row)
			<-cores
		})
	}
	group.Wait()
	return pages, cmp.Or(errs...)
}

func (s sweep) about() string {
	text := format.Count(len(s.rows), "run")
	if len(s.axes) == 0 {
		return text + ", one for each seed. They are listed under Runs."
	}
	settings := len(s.chosen.Settings)
	return fmt.Sprintf("%s: %s of %s, by %s. They are listed under Runs.", text, format.Count(settings, "setting"),
		strings.Join(s.keys(), ", "), format.Count(len(s.rows)/settings, "seed"))
}

func (s sweep) keys() (keys []string) {
	for _, axis := range s.axes {
		keys = append(keys, axis.Key)
	}
	return keys
}

// assignments spells values as KEY = VALUE.
func (f *folder) assignments(values []output.Value) string {
	var parts []string
	for i, axis := range f.axes {
		parts = append(parts, axis.Key+" = "+values[i].Label)
	}
	return strings.Join(parts, ", ")
}

// addAlerts tells of tasks that did not complete, and gives compare's notes and the runs' warnings.
func (s sweep) addAlerts(p *page) error {
	var short []output.Metrics
	var records []*output.Record
	for _, row := range s.rows {
		if !finished(row) {
			continue
		}
		if incomplete(row.Record.Summary) != "" {
			short = append(short, row.Record.Summary)
		}
		record, err := output.ReadRecord(s.dir, row.Run)
		if err != nil {
			return err
		}
		records = append(records, record)
	}
	if len(short) > 0 {
		p.Alerts = append(p.Alerts, fmt.Sprintf("In %s of %s, some tasks did not complete: %s in all.",
			format.Count(len(short), "run"), format.Commas(len(s.rows)), incomplete(short...)))
	}
	for _, note := range s.chosen.Notes {
		p.Alerts = append(p.Alerts, note.Text)
	}
	warnings := format.Condense(compare.Warnings(records, len(s.chosen.Settings) > 1))
	if len(warnings) > mostWarnings {
		warnings = append(warnings[:mostWarnings], "And "+format.Count(len(warnings)-mostWarnings, "more warning")+", in the runs' own reports.")
	}
	p.Alerts = append(p.Alerts, warnings...)
	return nil
}

// inFull returns all finished runs if they are few, or else the first of each setting if those are.
func (s sweep) inFull() []output.Row {
	var rows []output.Row
	seen := map[string]bool{} // Settings that are spelt apart may be one run.
	for _, r := range s.rows {
		if finished(r) && !seen[r.Run] {
			rows, seen[r.Run] = append(rows, r), true
		}
	}
	if len(rows) > mostRunsInFull {
		rows = slices.CompactFunc(rows, func(a, b output.Row) bool { return slices.Equal(a.Values, b.Values) })
	}
	if len(rows) > mostRunsInFull {
		return nil
	}
	return rows
}

// comparison is the table that simctl compare prints.
func (s sweep) comparison() section {
	c := s.chosen
	grid := compare.Plain.Grid(c)
	out := section{Title: "Comparison", Narrow: len(c.Axes) == 1 && len(c.Baseline) == 0}
	out.Text = []string{strings.Join(c.LegendWithHint(), " ")}
	byMetric := table{Header: append([]string{"metric"}, grid.Header...), Left: 1}
	for i, m := range c.Metrics {
		t := table{Title: m.Name, Note: meaning(m), Header: grid.Header, Left: len(c.Axes)}
		for j, texts := range grid.Blocks[i] {
			row := make([]cell, len(texts))
			for k, text := range texts {
				row[k].Text = text
			}
			if e := c.Settings[j].Cells[i]; e.N > 0 {
				row[len(c.Axes)+1].Value = exact(e.Mean) // The mean follows the axes and the seeds.
			}
			t.Rows = append(t.Rows, row)
		}
		if e, same := c.SameForAll(i); same {
			out.Text = append(out.Text, m.Name+": "+compare.Plain.Estimate(e, false)+" for every setting.")
		} else if len(c.Axes) == 0 {
			byMetric.Rows = append(byMetric.Rows, append([]cell{{Text: m.Name, Code: true}}, t.Rows[0]...))
			out.Tables = []table{byMetric}
		} else {
			out.Tables = append(out.Tables, t)
		}
	}
	return out
}

// runs lists every run, with links to those that are shown in full.
func (s sweep) runs(inFull []*page) section {
	shown := slices.DeleteFunc(slices.Clone(mainHighlights), func(h highlight) bool {
		hasSome := func(r output.Row) bool {
			return finished(r) && math.Abs(readback.Metric(r.Record.Summary, h.metric)) > 0
		}
		return h.optional && !slices.ContainsFunc(s.rows, hasSome)
	})
	t := table{Header: slices.Concat([]string{"run"}, s.keys(), []string{"seed"}), Left: 1 + len(s.axes)}
	for _, h := range shown {
		t.Header = append(t.Header, h.label)
	}
	for _, r := range s.rows {
		row := []cell{{Text: r.Run, Code: true}}
		if slices.ContainsFunc(inFull, func(p *page) bool { return p.ID == r.Run }) {
			row[0].Link = r.Run
		}
		for _, v := range r.Values {
			row = append(row, cell{Text: v.Label})
		}
		row = append(row, cell{Text: strconv.FormatInt(r.Seed, 10)})
		first := len(row)
		row = append(row, make([]cell, len(shown))...)
		if finished(r) {
			for i, h := range shown {
				row[first+i] = amount(readback.Metric(r.Record.Summary, h.metric), h.spell)
			}
			if incomplete(r.Record.Summary) != "" {
				row[first].Text += " of " + format.Whole(readback.Metric(r.Record.Summary, "tasks"))
			}
		} else {
			row[first].Text = "missing"
		}
		t.Rows = append(t.Rows, row)
	}
	text := "For a page of any one run, give: simctl report OUT --run ID"
	if len(inFull) > 0 {
		text = "A link opens that run's plots, below. " + text
	}
	return section{Title: "Runs", Text: []string{text}, Tables: []table{t}}
}
