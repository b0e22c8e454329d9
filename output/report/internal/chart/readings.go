package chart

import (
	"cmp"
	"encoding/json"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/simctl/simctl/internal/format"
)

// A reading is a place whose values the page shows on hover and on focus.
type reading struct {
	XY
	value float64 // Y, or the thickness of a band
	words string  // all that is shown, if not empty
	reach XY      // of a box, from its middle
}

// MarshalJSON gives [x, y], and then the words or the value if they add anything, and the reach of a box.
func (r reading) MarshalJSON() ([]byte, error) {
	short := func(x float64) json.Number { return json.Number(strconv.FormatFloat(x, 'g', 5, 64)) }
	parts := []any{short(r.X), short(r.Y)}
	if r.words != "" {
		parts = append(parts, r.words)
	} else if r.value != r.Y {
		parts = append(parts, short(r.value))
	}
	if r.reach != (XY{}) {
		parts = append(parts, short(r.reach.X), short(r.reach.Y))
	}
	return json.Marshal(parts)
}

// A track is the readings of one mark.
type track struct {
	Name     string    `json:"name"`
	Readings []reading `json:"readings"`
}

// Note gives the lines to show for a place. A chart with notes shows nothing else; one without shows its marks' values.
func (c *Chart) Note(at XY, lines ...string) {
	c.notes = append(c.notes, reading{XY: at, words: strings.Join(slices.DeleteFunc(slices.Clone(lines), func(l string) bool { return l == "" }), "\n")})
}

// NoteBox is Note for every place in a box.
func (c *Chart) NoteBox(b Box, lines ...string) {
	c.Note(XY{X: (b.X0 + b.X1) / 2, Y: (b.Y0 + b.Y1) / 2}, lines...)
	c.notes[len(c.notes)-1].reach = XY{X: (b.X1 - b.X0) / 2, Y: (b.Y1 - b.Y0) / 2}
}

// follow adds a track along a line, which is the top of a band if it has another below it.
func (c *Chart) follow(label string, line, below []XY) {
	var all []reading
	for i, p := range line {
		r := reading{XY: p, value: p.Y}
		if below != nil {
			if i == 0 || line[i-1].X == p.X {
				continue // The side of a step has no thickness.
			}
			r.X, r.Y = (line[i-1].X+p.X)/2, (line[i-1].Y+p.Y)/2
			r.value = r.Y - heightAt(below, r.X)
			r.Y -= r.value / 2
		}
		all = append(all, r)
	}
	if c.x.Ticks != nil && len(line) > 0 { // Only its ticks say what such an axis means.
		all = nil
		for _, tick := range slices.SortedFunc(slices.Values(c.x.Ticks), func(a, b Tick) int { return cmp.Compare(a.Value, b.Value) }) {
			y := heightAt(line, tick.Value)
			name, _, _ := strings.Cut(c.x.Label, " (")
			words := label + "\n" + name + ": " + tick.Label + "\n" + c.y.Label + ": " + format.Figure(y)
			all = append(all, reading{XY: XY{X: tick.Value, Y: y}, words: strings.TrimSpace(words)})
		}
	}
	if len(all) > 0 && !c.y.Rows {
		c.tracks = append(c.tracks, track{label, extremes(all)})
	}
}

// heightAt returns the height of a line that runs from left to right.
func heightAt(line []XY, x float64) float64 {
	i := sort.Search(len(line), func(i int) bool { return line[i].X > x })
	if i == 0 || i == len(line) {
		return line[max(i-1, 0)].Y
	}
	a, b := line[i-1], line[i]
	return a.Y + (b.Y-a.Y)*(x-a.X)/(b.X-a.X)
}

// extremes keeps the lowest and the highest reading of each of a hundred stretches, which is as close as a hand can point.
func extremes(all []reading) (kept []reading) {
	byValue := func(a, b reading) int { return cmp.Compare(a.value, b.value) }
	for stretch := range slices.Chunk(all, (len(all)+99)/100) {
		low, high := slices.MinFunc(stretch, byValue), slices.MaxFunc(stretch, byValue)
		if low.X > high.X {
			low, high = high, low
		}
		kept = append(kept, low, high)
	}
	return slices.Compact(kept)
}

// Readings returns JSON for page.js: the axes' labels and the tracks. It is empty if there is nothing to read.
func (c *Chart) Readings() string {
	tracks := c.tracks
	if c.notes != nil {
		tracks = []track{{Readings: c.notes}}
	}
	text, err := json.Marshal(map[string]any{"x": c.x.Label, "y": c.y.Label, "tracks": tracks})
	if err != nil || tracks == nil { // JSON has no infinity.
		return ""
	}
	return string(text)
}
