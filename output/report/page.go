package report

import (
	"crypto/sha256"
	_ "embed" // for the page's parts
	"encoding/base64"
	"fmt"
	"html/template"
	"math"
	"strconv"
	"strings"

	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/output/report/internal/chart"
)

// A page is all that is said of a run or of a sweep. The template escapes its text.
type page struct {
	ID           string // a run's
	Title, About string
	Alerts       []string // what to know before trusting the figures
	Tiles        []tile
	Sections     []section // an empty one is left out
	Settings     string
	Runs         []*page // of a sweep
	Brief        bool    // it is of a run in a sweep, without plots, and shows only when it is asked for
}

// A tile is a headline figure.
type tile struct {
	Metric, Label string
	Cell          cell
}

type section struct {
	Title   string
	Answers []string // stand out, before the text
	Lead    string   // what the section finds, which other parts of the page may repeat
	Text    []string
	Figures []figure
	Tables  []table
	Narrow  bool // its figures and tables stand two abreast
}

// inShort is the title of the section that a page opens with.
const inShort = "In short"

// A figure is a plot, or if it has no SVG, a caption that says why not.
type figure struct {
	Title, Caption string
	SVG, PhoneSVG  template.HTML
	Readings       string // what to show on hover and on focus
}

func drawn(title, caption string, c *chart.Chart) figure {
	return figure{title, caption, template.HTML(c.SVG()), template.HTML(c.PhoneSVG()), c.Readings()}
}

type table struct {
	Title, Note string
	Header      []string
	Left        int // the number of columns that hold text; the rest hold figures
	Rows        [][]cell
}

// mostRows bounds the tables that only a trace bounds otherwise.
const mostRows = 25

// first cuts a table short at mostRows, with a remark on the rest.
func (t table) first(remark string) table {
	if more := len(t.Rows) - mostRows; more > 0 {
		t.Rows, t.Note = t.Rows[:mostRows], "And "+format.Commas(more)+" more, "+remark+"."
	}
	return t
}

type cell struct {
	Text  string
	Value string // the figure that Text rounds
	Link  string // the ID of a page within this one
	Code  bool
	Under string // a second line
}

func amount(x float64, words func(float64) string) cell {
	if math.IsNaN(x) {
		return cell{Text: "n/a"}
	}
	return cell{Text: words(x), Value: exact(x)}
}

func exact(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

func whole(x float64) cell { return amount(x, format.Whole) }

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

func (p *page) html() ([]byte, error) {
	t, err := template.New("").Parse(layout)
	if err != nil {
		return nil, err
	}
	// Should escaping ever fail, the browser still fetches nothing, and runs this script alone.
	digest := sha256.Sum256([]byte(script))
	policy := fmt.Sprintf("default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-%s'",
		base64.StdEncoding.EncodeToString(digest[:]))
	var text strings.Builder
	err = t.Execute(&text, map[string]any{"Page": p, "Policy": policy, "Style": template.CSS(style), "Script": template.JS(script)})
	return []byte(format.Lines(text.String())), err
}
