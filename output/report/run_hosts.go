package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/output/report/internal/chart"
)

// The largest run that gets a Gantt chart, and the most rows in a heat map.
const (
	ganttHosts = 32
	ganttBoxes = 600 // attempts and outages
	heatRows   = 300
)

func (r *run) overHosts(tenants ranking) section {
	s := section{Title: "Hosts"}
	switch lacks := r.lacks("attempts", "tasks", "hosts"); {
	case lacks != "":
		s.Text = []string{lacks}
	case len(r.attempts.task) == 0 || r.clock.end == 0:
		s.Text = []string{"Nothing to show: no task ran for any time."}
	case len(r.hosts.host) <= ganttHosts && len(r.attempts.task)+len(r.outages.host) <= ganttBoxes:
		s.Figures = []figure{r.gantt(tenants)}
	default:
		s.Figures = []figure{r.heatMap()}
	}
	if mean, known := r.Summary.Get("hosts_active_mean"); known && len(s.Figures) > 0 {
		s.Text = []string{fmt.Sprintf("Of %s, %s ran tasks on average%s, and at most %s at once.",
			format.Count(len(r.hosts.host), "host"), format.Figure(mean), r.lessWarmup(), format.Whole(r.metric("hosts_active_max")))}
	}
	return s
}

// held returns how much of a resource an attempt held on its host, given each task's request.
func (r *run) held(attempt int, requests []float64) float64 {
	return r.attempts.replicas[attempt] * requests[r.attempts.task[attempt]]
}

// heat returns the allocated share of each row's cores in each column, or chart.Down.
// The hosts are dealt into the rows in order.
func (r *run) heat(rows int) [][]float64 {
	rowOf := func(host int32) int { return int(host) * rows / len(r.hosts.host) }
	allocated, down, cores := make([]load, rows), make([]load, rows), make([]float64, rows)
	for host, n := range r.hosts.cores {
		cores[rowOf(int32(host))] += n
	}
	for i, host := range r.attempts.host {
		allocated[rowOf(host)].add(r.clock, r.attempts.start[i], r.attempts.end[i], r.held(i, r.tasks.cores))
	}
	for i, host := range r.outages.host {
		down[rowOf(host)].add(r.clock, r.outages.start[i], r.outages.end[i], r.hosts.cores[host])
	}
	cells := make([][]float64, rows)
	for row := range cells {
		cells[row] = allocated[row].means(cores[row])
		for column, share := range down[row].means(cores[row]) {
			if share >= 0.5 {
				cells[row][column] = chart.Down
			}
		}
	}
	return cells
}

func (r *run) heatMap() figure {
	hosts := len(r.hosts.host)
	cells := r.heat(min(hosts, heatRows))
	most := max(1, math.Ceil(10*largest(cells...)-1e-6)/10)
	height := min(max(60+10*float64(hosts), 110), 270)
	c := r.clock.chart(height, r.hostAxis(int(height-40)/10))
	c.Heat(cells, most, "Cores allocated: 0%", fmt.Sprintf("%.0f%%", 100*most))
	r.noteHeat(c, cells)
	caption := "A row is a host, in the topology's order"
	if hosts > heatRows {
		perRow := int(math.Round(float64(hosts) / heatRows))
		caption = "A row is about " + format.Count(perRow, "host") + " of " + format.Commas(hosts) + ", in the topology's order"
	}
	caption += ", and a cell is the mean over " + r.clock.length(1) + "."
	if slices.ContainsFunc(cells, func(row []float64) bool { return slices.Contains(row, chart.Down) }) {
		c.Boxes("down for half of the cell or more", chart.Outage, nil)
	}
	return r.clock.drawn("Allocation by host", caption, c)
}

// noteHeat gives the mean of each of a few blocks of cells. A note for each cell would outweigh the page.
func (r *run) noteHeat(c *chart.Chart, cells [][]float64) {
	const mostBands, span = 16, 20 // of rows; in columns
	hosts, rows := len(r.hosts.host), len(cells)
	firstHost := func(row int) int { return (row*hosts + rows - 1) / rows }
	for band, bands := 0, min(rows, mostBands); band < bands; band++ {
		top, bottom := band*rows/bands, (band+1)*rows/bands
		first, last := firstHost(top), firstHost(bottom)-1
		name := r.hostNames.Texts[first]
		if last > first {
			name += " to " + r.hostNames.Texts[last]
		}
		for left := 0; left < columns; left += span {
			var shares []float64
			for _, row := range cells[top:bottom] {
				shares = append(shares, slices.DeleteFunc(slices.Clone(row[left:left+span]), func(x float64) bool { return x == chart.Down })...)
			}
			words := "down"
			if len(shares) > 0 {
				words = "cores allocated: " + format.Percent(mean(shares))
			}
			from, to := r.clock.edge(left), r.clock.edge(left+span)
			c.NoteBox(chart.Box{X0: r.clock.at(from), X1: r.clock.at(to), Y0: float64(first), Y1: float64(last + 1)}, name, r.clock.stretch(from, to), words)
		}
	}
}

// hostAxis names evenly spaced hosts, no more than so many.
func (r *run) hostAxis(most int) chart.Axis {
	hosts := len(r.hosts.host)
	every := 1
	for i := 0; every*most < hosts; i++ {
		every = []int{2, 5, 10}[i%3] * int(math.Pow10(i/3)) // 2, 5, 10, 20, 50 and so on
	}
	axis := chart.Axis{Label: "Host", Max: float64(hosts), Rows: true}
	for host := 0; host < hosts; host += every {
		axis.Ticks = append(axis.Ticks, chart.Tick{Value: float64(host) + 0.5, Label: r.hostNames.Texts[host]})
	}
	return axis
}
