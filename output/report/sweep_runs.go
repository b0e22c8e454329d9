package report

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"strconv"
	"sync"

	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/output/readback"
)

// The most runs that a sweep's page holds with their plots, and the most that it holds at all.
const mostRunsInFull, mostRunsInBrief = 12, 500

// distinct returns the finished runs, each once: settings that are spelt apart may be one run.
func (s sweep) distinct() (rows []output.Row) {
	seen := map[string]bool{}
	for _, r := range s.rows {
		if finished(r) && !seen[r.Run] {
			rows, seen[r.Run] = append(rows, r), true
		}
	}
	return rows
}

// inFull chooses the runs that have their plots: all if they are few, or else those that decided a search,
// or the first of each setting if those are few.
func (s sweep) inFull(rows []output.Row) (ids []string) {
	if len(rows) > mostRunsInFull {
		if ids = s.decisive(); ids != nil {
			return ids[:min(len(ids), mostRunsInFull)]
		}
		rows = slices.CompactFunc(slices.Clone(rows), func(a, b output.Row) bool { return slices.Equal(a.Values, b.Values) })
	}
	if len(rows) > mostRunsInFull && s.found == nil {
		return nil
	}
	for _, r := range rows[:min(len(rows), mostRunsInFull)] {
		ids = append(ids, r.Run)
	}
	return ids
}

// runPages works on as many runs at once as a sweep does.
func (s sweep) runPages() ([]*page, error) {
	rows := s.distinct()
	inFull := s.inFull(rows)
	plotted := slices.DeleteFunc(slices.Clone(rows), func(r output.Row) bool { return !slices.Contains(inFull, r.Run) })
	if len(rows) > mostRunsInBrief {
		rows = plotted
	}
	if err := s.dealColours(plotted); err != nil {
		return nil, err
	}
	pages, errs := make([]*page, len(rows)), make([]error, len(rows))
	var group sync.WaitGroup
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	for i, row := range rows {
		if !slices.Contains(inFull, row.Run) {
			pages[i] = s.briefPage(row)
			continue
		}
		cores <- struct{}{}
		group.Go(func() {
			pages[i], errs[i] = s.runPage(row)
			<-cores
		})
	}
	group.Wait()
	return pages, cmp.Or(errs...)
}

// briefPage has what the summary says of a run.
func (s sweep) briefPage(row output.Row) *page {
	return &page{
		ID: row.Run, Brief: true, About: s.aboutRun(row), Alerts: shortfall(row.Record.Summary), Tiles: headline(row.Record.Summary),
		Sections: []section{{Title: "Plots", Text: []string{"For this run's plots, give: simctl report OUT --run " + row.Run}}},
	}
}

// runs lists every run, with links to those that have pages.
func (s sweep) runs(pages []*page) section {
	shown := slices.DeleteFunc(slices.Clone(headlines), func(name string) bool { return len(slices.DeleteFunc(s.column(name), math.IsNaN)) == 0 })
	t := table{Header: slices.Concat([]string{"run"}, s.names, []string{"seed"}), Left: 1 + len(s.axes)}
	for _, name := range shown {
		t.Header = append(t.Header, midSentence(quantity(name)))
	}
	for _, r := range s.rows {
		row := slices.Concat([]cell{linkTo(r.Run, pages)}, labelCells(r.Values), []cell{{Text: strconv.FormatInt(r.Seed, 10)}})
		first := len(row)
		row = append(row, make([]cell, len(shown))...)
		if finished(r) {
			for i, name := range shown {
				row[first+i] = figureOf(r.Record.Summary, name)
			}
			if incomplete(r.Record.Summary) != "" {
				row[first].Text += " of " + format.Whole(readback.Metric(r.Record.Summary, "tasks"))
			}
		} else {
			row[first].Text = "missing"
		}
		t.Rows = append(t.Rows, row)
	}
	return section{Title: "Runs", Text: []string{aboutLinks(pages) + "For a page of any one run, give: simctl report OUT --run ID"}, Tables: []table{t}}
}

// linkTo is a run's id, which opens its page if it has one.
func linkTo(run string, pages []*page) cell {
	c := cell{Text: run, Code: true}
	if pageOf(run, pages) != nil {
		c.Link = run
	}
	return c
}

// pageOf is nil for a run that has no page.
func pageOf(run string, pages []*page) *page {
	if i := slices.IndexFunc(pages, func(p *page) bool { return p.ID == run }); i >= 0 {
		return pages[i]
	}
	return nil
}

func aboutLinks(pages []*page) string {
	inFull := len(slices.DeleteFunc(slices.Clone(pages), func(p *page) bool { return p.Brief }))
	switch inFull {
	case len(pages):
		if inFull == 0 {
			return ""
		}
		return "A link opens that run's plots, below. "
	case 0:
		return "A link opens that run's headline figures. "
	}
	return "A link opens that run's headline figures, and for the " + format.Count(inFull, "run") + " below the table its plots too. "
}
