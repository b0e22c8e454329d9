package cmd

import (
	"fmt"
	"math"
	"strings"

	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/trace/survey"
)

func (in inspection) text(path string) string {
	title := fmt.Sprintf("%s: %s, in the %s format\n", format.OneLine(path), format.Count(in.Tasks, "task"), in.Format)
	sections := []string{title, in.overview()}
	if in.Tasks > 0 {
		sections = append(sections, in.percentiles())
	}
	if len(in.Tenants) > 1 {
		sections = append(sections, in.tenants())
	}
	if in.Span > 0 {
		sections = append(sections, in.demand(), in.plot("Cores", func(a survey.Amount) float64 { return a.Cores }))
	}
	if in.GPUHours > 0 {
		sections = append(sections, in.plot("GPUs", func(a survey.Amount) float64 { return a.GPUs }))
	}
	return strings.Join(sections, "\n")
}

func (in inspection) overview() string {
	var lines format.Rows
	lines.Add("Rows", "%s read", format.Commas(in.Rows))
	for _, d := range in.Dropped {
		text := fmt.Sprintf("%s dropped: %s", format.Commas(d.Rows), d.Reason)
		if d.CoreHours > 0 {
			text += fmt.Sprintf(" (%s core-hours)", format.Figure(d.CoreHours))
		}
		lines.Add("", "%s", text)
	}
	if in.Cut > 0 {
		lines.Add("", "%s left out by the settings", format.Commas(in.Cut))
	}
	if in.Tasks == 0 {
		return lines.String()
	}
	tasks := format.Commas(in.Tasks)
	for _, kind := range []struct {
		n    int
		have string
	}{{in.Gangs, "several replicas"}, {in.Children, "parents"}, {in.Selective, "a selector"}} {
		if kind.n > 0 {
			tasks += fmt.Sprintf("; %s with %s", format.Commas(kind.n), kind.have)
		}
	}
	lines.Add("Tasks", "%s", tasks)
	submitted := "over " + format.Span(in.Submissions)
	if in.Origin != nil {
		submitted += ", from " + in.Origin.UTC().Format("2006-01-02 15:04 MST")
	}
	lines.Add("Submitted", "%s", submitted)
	work := format.Figure(in.CoreHours) + " core-hours"
	if in.GPUHours > 0 {
		work += ", " + format.Figure(in.GPUHours) + " GPU-hours"
	}
	lines.Add("Work", "%s", work)
	if in.Fragments > 0 {
		lines.Add("Usage", "%s", format.Count(in.Fragments, "fragment"))
	}
	lines.Add("Tenants", "%s", format.Commas(len(in.Tenants)))
	return lines.String()
}

func (in inspection) percentiles() string {
	table := format.Cells{{"Per task", "tasks", "min", "median", "mean", "p95", "p99", "max"}}
	add := func(name string, s *survey.Spread, write func(float64) string) {
		if s == nil {
			return
		}
		row := []string{name, format.Commas(s.Tasks)}
		for _, x := range []float64{s.Min, s.P50, s.Mean, s.P95, s.P99, s.Max} {
			row = append(row, write(x))
		}
		table = append(table, row)
	}
	add("Cores", in.Cores, format.Figure)
	add("Memory", in.Memory, format.Memory)
	add("GPUs", in.GPUs, format.Figure)
	add("Duration", in.Duration, format.Span)
	add("Estimate", in.Estimate, format.Span)
	add("Recorded wait", in.RecordedWait, format.Span)
	return table.Align(1)
}

func (in inspection) tenants() string {
	const most = 5
	table := format.Cells{{"Tenant", "tasks", "core-hours", "share"}}
	if in.GPUHours > 0 {
		table[0] = append(table[0], "GPU-hours", "share")
	}
	add := func(name string, t survey.Tenant) {
		share := t.CoreHours / max(in.CoreHours, math.SmallestNonzeroFloat64)
		row := []string{name, format.Commas(t.Tasks), format.Figure(t.CoreHours), format.Percent(share)}
		if in.GPUHours > 0 {
			row = append(row, format.Figure(t.GPUHours), format.Percent(t.GPUHours/in.GPUHours))
		}
		table = append(table, row)
	}
	var others survey.Tenant
	for i, t := range in.Tenants {
		if i < most || len(in.Tenants) == most+1 {
			add(format.OneLine(t.Name), t)
		} else {
			others.Tasks, others.CoreHours, others.GPUHours = others.Tasks+t.Tasks, others.CoreHours+t.CoreHours, others.GPUHours+t.GPUHours
		}
	}
	if others.Tasks > 0 {
		add("("+format.Count(len(in.Tenants)-most, "other")+")", others)
	}
	return table.Align(1)
}

func (in inspection) demand() string {
	table := format.Cells{{"Demand"}, {"Mean"}, {"Peak, if no task waited"}}
	amounts := []survey.Amount{in.Mean, in.Peak}
	if in.RecordedPeak != nil {
		table, amounts = append(table, []string{"Peak, as recorded"}), append(amounts, *in.RecordedPeak)
	}
	column := func(name string, used bool, write func(survey.Amount) string) {
		if used {
			table[0] = append(table[0], name)
			for i, amount := range amounts {
				table[i+1] = append(table[i+1], write(amount))
			}
		}
	}
	column("cores", true, func(a survey.Amount) string { return format.Figure(a.Cores) })
	column("memory", in.Memory != nil, func(a survey.Amount) string { return format.Memory(a.Memory) })
	column("GPUs", in.GPUs != nil, func(a survey.Amount) string { return format.Figure(a.GPUs) })
	return table.Align(1)
}

// plot draws the demand for a resource as bars, in eighths of a line. Any demand at all shows.
func (in inspection) plot(resource string, of func(survey.Amount) float64) string {
	const height = 6
	blocks, top := []rune(" ▁▂▃▄▅▆▇█"), 0.0
	for _, part := range in.OverTime {
		top = max(top, of(part))
	}
	margin := max(len(format.Figure(top)), len(format.Figure(top/2))) + 2
	text := fmt.Sprintf("  %s in demand if no task waited, as means over %s\n", resource, format.Span(in.Span/survey.Parts))
	for line := height; line > 0; line-- {
		bars := make([]rune, survey.Parts)
		for i, part := range in.OverTime {
			eighths := int(math.Round(of(part) / top * 8 * height))
			if of(part) > 0 {
				eighths = max(eighths, 1)
			}
			bars[i] = blocks[min(max(eighths-8*(line-1), 0), 8)]
		}
		tick, axis := "", "│"
		if line == height || line == height/2 {
			tick, axis = format.Figure(top*float64(line)/height), "┤"
		}
		text += strings.TrimRight(fmt.Sprintf("%*s %s%s", margin, tick, axis, string(bars)), " ") + "\n"
	}
	const half = survey.Parts / 2
	text += fmt.Sprintf("%*s └%s┬%s┐\n", margin, "0", strings.Repeat("─", half-1), strings.Repeat("─", half-1))
	middle := format.Span(in.Span / 2)
	return text + fmt.Sprintf("%*s 0%*s%*s\n", margin, "", half+len(middle)/2, middle, half-len(middle)/2, format.Span(in.Span))
}
