package report_test

import (
	"context"
	_ "embed"
	"fmt"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/simctl/simctl/cmd"
	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/internal/testenv"
)

//go:embed testdata/inspect.js
var inspectScript string

// A view is what inspectScript finds.
type view struct {
	Title     string                `json:"title"`
	Text      string                `json:"text"` // all that shows
	Scripts   int                   `json:"scripts"`
	Overflows bool                  `json:"overflows"`
	Tiles     map[string]float64    `json:"tiles"`
	Tables    map[string][][]string `json:"tables"` // a figure is given unrounded
	Plots     []plot                `json:"plots"`
}

// A plot has its first series as it is drawn, in the units of its upright axis.
type plot struct {
	Title string      `json:"title"`
	Texts []string    `json:"texts"`
	Span  float64     `json:"span"`
	Line  []float64   `json:"line"`
	Bars  [][]float64 `json:"bars"`

	Labels []label `json:"labels"` // one for each of Texts
	Dots   []box   `json:"dots"`   // the round points of the first series, with the key's
	Frame  box     `json:"frame"`
}

// A box is a part of the document, in pixels.
type box struct{ Left, Right, Top, Bottom float64 }

func (a box) gap(b box) float64 {
	return math.Hypot(max(a.Left-b.Right, b.Left-a.Right, 0), max(a.Top-b.Bottom, b.Top-a.Bottom, 0))
}

func (a box) middle() (x, y float64) { return (a.Left + a.Right) / 2, (a.Top + a.Bottom) / 2 }

// A label is a text as it is drawn.
type label struct {
	box
	Size float64 // of its font, in pixels
	Ems  float64 // its length
}

func (v view) plot(t *testing.T, title string) plot {
	t.Helper()
	i := slices.IndexFunc(v.Plots, func(p plot) bool { return p.Title == title })
	if i < 0 {
		t.Fatalf("the page has no plot %q", title)
	}
	return v.Plots[i]
}

// A tab is headless Chromium. It fails the test if a page writes to the console, throws,
// opens a dialog, or asks for anything that is not in it.
type tab struct {
	t   *testing.T
	ctx context.Context

	mutex          sync.Mutex
	opened, faults []string
}

// chromium is the browser that all tests share, once one has needed it.
var chromium struct {
	once sync.Once
	ctx  context.Context
	err  error
	stop func()
}

// asSimctl in the environment makes the tests' program the command.
const asSimctl = "REPORT_TEST_AS_SIMCTL"

func TestMain(m *testing.M) {
	if os.Getenv(asSimctl) != "" {
		cmd.Main(experiments.DefaultRegistry())
		return
	}
	m.Run()
	if chromium.stop != nil {
		chromium.stop()
	}
}

func startChromium(path string) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.WindowSize(desktop, 800),
		chromedp.Flag("no-sandbox", os.Getuid() == 0), chromedp.DisableGPU, chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	chromium.ctx, chromium.stop = ctx, func() { closeTab(); stop() }
	chromium.err = chromedp.Do(ctx, chromedp.Navigate("about:blank"))
}

// The widths of two screens, in pixels.
const desktop, phone = 1280, 390

func newTab(t *testing.T) *tab {
	path := testenv.Program(t, "chromium")
	if chromium.once.Do(func() { startChromium(path) }); chromium.err != nil {
		t.Fatal(chromium.err)
	}
	b := &tab{t: t}
	ctx, closeTab := chromedp.NewContext(chromium.ctx, chromedp.WithListener(b.hear))
	ctx, stopClock := context.WithTimeout(ctx, 2*time.Minute)
	b.ctx = ctx
	t.Cleanup(func() {
		closeTab()
		stopClock()
		b.mutex.Lock()
		defer b.mutex.Unlock()
		for _, fault := range b.faults {
			t.Error(fault)
		}
	})
	return b
}

func (b *tab) hear(event any) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if to := e.Request.URL; !slices.Contains(b.opened, to) && !strings.HasPrefix(to, "data:") {
			b.faults = append(b.faults, "the page asked for "+to)
		}
	case *log.EventEntryAdded:
		b.faults = append(b.faults, "the console has: "+e.Entry.Text)
	case *runtime.EventConsoleAPICalled, *runtime.EventExceptionThrown, *page.EventJavascriptDialogOpening:
		b.faults = append(b.faults, fmt.Sprintf("%T: %+[1]v", e))
	}
}

func (b *tab) do(action chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, action); err != nil {
		b.t.Fatal(err)
	}
}

func (b *tab) resize(width int64) {
	b.t.Helper()
	b.do(chromedp.EmulateViewport(width, 800))
}

// open opens a file, whose path may end in an anchor.
func (b *tab) open(path string) {
	b.t.Helper()
	path, anchor, _ := strings.Cut(path, "#")
	address := (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
	b.mutex.Lock()
	b.opened = append(b.opened, address)
	b.mutex.Unlock()
	if anchor != "" {
		address += "#" + anchor
	}
	b.do(chromedp.Navigate(address))
}

func evaluate[T any](b *tab, script string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script))
	if err != nil {
		b.t.Fatal(err)
	}
	return value
}

func (b *tab) inspect() view {
	b.t.Helper()
	v := evaluate[view](b, inspectScript)
	if v.Scripts != 1 || v.Overflows {
		b.t.Errorf("the page has %d scripts, want its own alone; wider than the window: %v", v.Scripts, v.Overflows)
	}
	return v
}

// save clicks the button of the plot with this title, and returns the file that arrives.
func (b *tab) save(title string) (path string) {
	b.t.Helper()
	dir := b.t.TempDir()
	begun, progress := chromedp.Events(b.ctx, browser.DownloadWillBegin), chromedp.Events(b.ctx, browser.DownloadProgress)
	must(chromedp.Call(b.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: dir, EventsEnabled: new(true),
	}))
	b.do(chromedp.Click(chromedp.JSPath(fmt.Sprintf(`[...document.querySelectorAll("h3")].find(h => h.textContent == %q).nextSibling`, title))))
	for event, err := range begun {
		path = filepath.Join(dir, must(event, err).SuggestedFilename)
		break
	}
	for event, err := range progress {
		if must(event, err).State != browser.DownloadProgressStateInProgress {
			break
		}
	}
	return path
}
