package report_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// legible checks that each text of each plot is large enough, whole, and clear of the others.
func legible(t *testing.T, v view) {
	t.Helper()
	for _, p := range v.Plots {
		for i, l := range p.Labels {
			if l.Size < 10 && p.Title != "Tasks on hosts" || l.Size < 8.5 { // Tasks' names in their boxes are smaller.
				t.Errorf("in %s, %q is %.1f px", p.Title, p.Texts[i], l.Size)
			}
			if l.Left < p.Frame.Left-1 || l.Right > p.Frame.Right+1 {
				t.Errorf("in %s, %q is cut off", p.Title, p.Texts[i])
			}
			for j, o := range p.Labels[:i] {
				if min(l.Right, o.Right) > max(l.Left, o.Left)+1 && min(l.Bottom, o.Bottom) > max(l.Top, o.Top)+0.5*l.Size {
					t.Errorf("in %s, %q runs into %q", p.Title, p.Texts[i], p.Texts[j])
				}
			}
		}
	}
}

func TestAPageCanBeReadOnAPhone(t *testing.T) {
	b := newTab(t)
	b.open(write(t, simulate(t, busy, "", "sweep.scheduler.queue=[fifo, drf]", "sweep."+hosts+"count=[4, 40]")))
	evaluate[bool](b, `document.querySelectorAll("details").forEach((run, i) => run.open = i < 4), true`)
	for _, width := range []int64{phone, 741, desktop} {
		b.resize(width)
		v := b.inspect()
		legible(t, v)
		b.everyPlotShowsValues()
		for _, title := range []string{"Mean wait", "Energy against mean wait", "Power", "Tasks on hosts", "Allocation by host", "Distribution of waits"} {
			if frame := v.plot(t, title).Frame; frame.Left < 0 || frame.Right > float64(width) || frame.Right-frame.Left < 300 {
				t.Errorf("on a screen of %d px, %s spans %v", width, title, frame)
			}
		}
	}
}

func TestTheLastTickIsNotCutOff(t *testing.T) {
	// The axis of waits ends at 1.3 times the longest, just beyond the tick of 14 days.
	legible(t, newTab(t).show(simulate(t, small, "submit,duration,cores\n0,935000,2\n0,1,2\n", "output.interval=1d"), ""))
}

func TestEachNameStandsByItsOwnPoint(t *testing.T) {
	b, out := newTab(t), t.TempDir()
	simctl(t, ".", "run", "../../examples/carbon/experiment.yaml", "--out", out)
	b.open(write(t, out))
	for _, width := range []int64{desktop, phone} {
		b.resize(width)
		v := b.inspect()
		for _, title := range []string{"Carbon against mean wait", "Carbon against 95th-percentile wait"} {
			p := v.plot(t, title)
			for own, name := range []string{"at_once", "forecast", "no_forecast", "pausing"} { // The points are drawn in the sweep's order.
				i := slices.Index(p.Texts, name)
				if i < 0 {
					t.Fatalf("at %d px, %s lacks %s", width, title, name)
				}
				for other, dot := range p.Dots {
					if other != own && p.Labels[i].gap(dot) <= p.Labels[i].gap(p.Dots[own]) {
						t.Errorf("at %d px in %s, %s is as near to point %d as to its own", width, title, name, other)
					}
				}
			}
		}
		if !strings.Contains(v.Text, "Energy is the same for every setting.") {
			t.Error("the page does not say why energy has no front")
		}
	}
}

func TestLongValuesKeepWhatSetsThemApart(t *testing.T) {
	const long = "the_production_scheduler_as_it_is_today_with_%s_and_no_backfilling_of_any_kind_at_all: {queue: %[1]s}"
	b := newTab(t)
	b.open(write(t, simulate(t, small, "submit,duration,cores\n0,900,2\n0,600,2\n0,60,2\n0,60,1\n",
		"sweep.scheduler={"+fmt.Sprintf(long, "fifo")+", "+fmt.Sprintf(long, "shortest")+"}", "sweep."+hosts+"count=[1, 2]")))
	for _, width := range []int64{desktop, phone} {
		b.resize(width)
		v := b.inspect()
		legible(t, v)
		for _, p := range v.Plots { // They are on an axis, or in the key.
			for _, word := range []string{"fifo", "shortest"} {
				if !strings.Contains(strings.Join(p.Texts, " "), word) {
					t.Errorf("at %d px, %s lacks %s: %q", width, p.Title, word, p.Texts)
				}
			}
		}
	}
}

func TestEastAsianNamesHaveTheirRoom(t *testing.T) {
	const name = "物理学研究所" // Each letter is square.
	b := newTab(t)
	b.open(write(t, simulate(t, small, strings.ReplaceAll(three, ",a\n", ","+name+"\n"), "sweep.scheduler={"+name+": {queue: fifo}, b: {backfill: greedy, period: 7m}}")))
	evaluate[bool](b, `document.querySelector("td a").click(), true`)
	v := b.inspect()
	legible(t, v)
	for _, title := range []string{"Mean wait", "Energy against mean wait", "Tasks on hosts"} { // on an axis, by a point, and in a key
		p := v.plot(t, title)
		if i := slices.Index(p.Texts, name); i < 0 {
			t.Errorf("%s lacks the name: %q", title, p.Texts)
		} else {
			near(t, "its length in "+title, p.Labels[i].Ems, 6, 0.3)
		}
	}
}

func TestAPointShowsItsValues(t *testing.T) {
	// On one host the tasks wait 0, 10 and 19 minutes, and on two only the last waits, for 9.
	b := newTab(t)
	b.open(write(t, simulate(t, small, three, "sweep."+hosts+"count=[1, 2]")))
	shows := func(when string, want ...string) {
		t.Helper()
		tip := evaluate[string](b, `(tip => tip.checkVisibility() ? tip.innerText : "")(document.querySelector("[role=tooltip]"))`)
		if slices.ContainsFunc(want, func(text string) bool { return !strings.Contains(tip, text) }) || want == nil && tip != "" {
			t.Errorf("%s, the page shows %q, want %q", when, tip, want)
		}
	}
	for _, width := range []int64{desktop, phone} {
		b.resize(width)
		x, y := b.inspect().plot(t, "Mean wait").Dots[1].middle()
		y -= evaluate[float64](b, fmt.Sprintf(`scrollTo(0, %v), scrollY`, y-400))
		b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x, y))
		shows("on hover", "hosts = 2", "Mean wait: 3 min")
		b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, 1, 1))
		shows("after it")
	}
	b.do(chromedp.KeyEvent(kb.Tab + kb.Tab)) // past the plot's button
	shows("on focus", "hosts = 1", "Mean wait: 9.667 min")
	b.do(chromedp.KeyEvent(kb.ArrowRight))
	shows("after an arrow", "hosts = 2")
	b.do(chromedp.KeyEvent(kb.Escape))
	shows("after Escape")

	evaluate[bool](b, `document.querySelector("td a").click(),
		[...document.querySelectorAll("h3")].find(h => h.textContent == "Waiting tasks").nextSibling.focus(), true`)
	b.do(chromedp.KeyEvent(kb.Tab))
	shows("on a line", "(min): 5\nTasks waiting: 2")

	// The run ends after 40 minutes, and its last task has the whole host for the last 20.
	pointAt := func(title string, across float64) {
		at := evaluate[[]float64](b, fmt.Sprintf(`(() => {
			const plot = [...document.querySelectorAll("figure")].find(f => f.querySelector("h3").textContent == %q && !f.closest("details:not([open])"));
			plot.scrollIntoView();
			const box = plot.querySelector("svg:last-child .data").getBoundingClientRect();
			return [box.left + %v * box.width, box.top + box.height / 2];
		})()`, title, across))
		b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, at[0], at[1]))
	}
	pointAt("Tasks on hosts", 0.52)
	shows("at the edge of a box", "of b", "cores on node-0: 2", "20m to 40m: completed")

	// A task fills the first 17 of 33 hosts, and the block in the middle has the last of those and the next.
	b.open(write(t, simulate(t, small, "submit,duration,cores,replicas\n0,1200,2,17\n", hosts+"count=33")))
	pointAt("Allocation by host", 0.52)
	shows("on a heat map", "node-16 to node-17", "10m to 11m", "cores allocated: 50.0%")
}

// everyPlotShowsValues gives the focus to each plot on show.
func (b *tab) everyPlotShowsValues() {
	b.t.Helper()
	silent := evaluate[[]string](b, `[...document.querySelectorAll(".plot")].filter((plot) => {
		if (plot.closest("details:not([open])")) return false;
		document.activeElement.blur();
		plot.focus();
		plot.dispatchEvent(new FocusEvent("focus")); // A tab in the background gets none.
		const tip = document.querySelector("[role=tooltip]"), silent = tip.hidden || !/\d/.test(tip.textContent);
		plot.dispatchEvent(new FocusEvent("blur"));
		return silent;
	}).map((plot) => plot.parentNode.querySelector("h3").textContent)`)
	if len(silent) > 0 {
		b.t.Errorf("%q show no values", silent)
	}
}
