package cmd

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/simctl/simctl/internal/units"
)

// rows are indented lines of a label and a text, with the texts aligned.
type rows [][2]string

func (r *rows) add(label, format string, args ...any) {
	*r = append(*r, [2]string{label, fmt.Sprintf(format, args...)})
}

func (r rows) String() string {
	width := 0
	for _, row := range r {
		width = max(width, utf8.RuneCountInString(row[0]))
	}
	var text string
	for _, row := range r {
		text += fmt.Sprintf("  %-*s  %s\n", width, row[0], row[1])
	}
	return text
}

// cells are a table, row by row.
type cells [][]string

// format aligns the first few columns to the left, and the others to the right.
func (g cells) format(left int) string {
	widths := make([]int, len(g[0]))
	for _, row := range g {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	for i := range left {
		widths[i] = -widths[i]
	}
	var text strings.Builder
	for _, row := range g {
		line := ""
		for i, cell := range row {
			line += fmt.Sprintf("  %*s", widths[i], cell)
		}
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return text.String()
}

// commas spells a count that is not negative as 1,234,567.
func commas(n int) string {
	text := strconv.Itoa(n)
	for i := len(text) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return commas(n) + " " + noun
}

// figure spells an amount that is not negative with three digits, or all its whole ones.
func figure(x float64) string {
	switch {
	case x >= 1e15 || x < 99.95:
		return strconv.FormatFloat(x, 'g', 3, 64)
	default:
		return commas(int(math.Round(x)))
	}
}

// scaled spells x of the first unit in the largest that it fills, each being step
// times the one before.
func scaled(x, step float64, names ...string) string {
	for len(names) > 1 && x >= step {
		x, names = x/step, names[1:]
	}
	return figure(x) + " " + names[0]
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// span spells a duration in its two largest units, as 3d4h or 12m5s.
func span(seconds float64) string {
	step := units.Millisecond
	switch t := seconds * float64(units.Second); {
	case t >= float64(units.Day):
		step = units.Hour
	case t >= float64(units.Hour):
		step = units.Minute
	case t >= float64(10*units.Second):
		step = units.Second
	}
	return (units.Time(math.Round(seconds/step.Seconds())) * step).String()
}

var plainWord = regexp.MustCompile(`^[\w./:+@-]+$`)

// shellWord quotes a path, where needed, for a command that the user is to paste.
func shellWord(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	if plainWord.MatchString(path) {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
