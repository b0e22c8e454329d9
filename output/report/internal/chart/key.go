package chart

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const keyFont, keyLine = 8, 12

// An entry is a sample of a mark and its label. The key runs above the plot, where it hides no data.
type entry struct {
	label  string
	width  vg.Length // of the sample
	sample plot.Thumbnailer
	at     vg.Point // from the chart's top left corner
}

// explain adds an entry to the key, unless it has no label.
func (c *Chart) explain(label string, width vg.Length, sample plot.Thumbnailer) {
	if label != "" {
		c.key = append(c.key, entry{label: label, width: width, sample: sample})
	}
}

// Heading adds words to the key, such as what the entries after them are values of.
func (c *Chart) Heading(words string) { c.explain(words, 0, nil) }

// layOutKey returns the entries with their places, and with labels that fit.
func (c *Chart) layOutKey(across vg.Length) (key []entry, height vg.Length) {
	left := vg.Length(4)
	if across == Wide {
		left = leftMargin(Wide)
	}
	labels := make([]string, len(c.key))
	for i, e := range c.key {
		labels[i] = e.label
	}
	labels = fitAll(labels, keyFont, across-left-22)
	x := across
	for i, e := range c.key {
		width := e.width + 3 + widthOf(labels[i], keyFont)
		if x+width > across {
			x, height = left, height+keyLine
		}
		e.label, e.at = labels[i], vg.Point{X: x, Y: keyLine/2 - height}
		key = append(key, e)
		x += width + 3
		if e.sample != nil {
			x += 7
		}
	}
	return key, height
}

func drawKey(canvas draw.Canvas, key []entry) {
	for _, e := range key {
		x, y := e.at.X, canvas.Max.Y+e.at.Y-2
		if e.sample != nil {
			box := vg.Rectangle{Min: vg.Point{X: x, Y: y - 3.5}, Max: vg.Point{X: x + e.width, Y: y + 3.5}}
			e.sample.Thumbnail(&draw.Canvas{Canvas: canvas.Canvas, Rectangle: box})
			x += e.width + 3
		}
		canvas.FillText(smallText(keyFont, color.Black), vg.Point{X: x, Y: y + 1}, e.label)
	}
}
