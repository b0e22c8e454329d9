//go:build unix

package main

import (
	"fmt"
	"strings"
)

// A table is what a section found. It prints as Markdown.
type table struct {
	head []string
	rows [][]string
	note string // how often each case ran
}

func newTable(note string, head ...string) table { return table{head: head, note: note} }

func (t *table) add(cells ...string) { t.rows = append(t.rows, cells) }

func (t table) String() string {
	line := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }
	var text strings.Builder
	text.WriteString(line(t.head) + strings.Repeat("|---", len(t.head)) + "|\n")
	for _, row := range t.rows {
		text.WriteString(line(row))
	}
	return text.String() + "\n" + t.note + "\n"
}

// replace returns page with t between the comments that mark a section's place.
func (t table) replace(page, section string) (string, error) {
	begin, end := "<!-- bench "+section+" -->\n", "<!-- end -->"
	before, rest, _ := strings.Cut(page, begin)
	_, after, found := strings.Cut(rest, end)
	if !found {
		return "", fmt.Errorf("want %q and then %q", begin, end)
	}
	return before + begin + t.String() + end + after, nil
}

func medianOf(runs int) string {
	if runs == 1 {
		return "one run"
	}
	return fmt.Sprintf("the median of %d runs", runs)
}

func seconds(s float64) string {
	if s < 1 {
		return fmt.Sprintf("%.3f s", s)
	}
	return fmt.Sprintf("%.2f s", s)
}

func mebibytes(n float64) string { return fmt.Sprintf("%.0f MiB", n) }
func ratio(a, b float64) string  { return fmt.Sprintf("%.2f", a/b) }
func code(name string) string    { return "`" + name + "`" }
