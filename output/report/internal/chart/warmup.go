package chart

import (
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Warmup veils the marks so far from the start of the x axis until a place on it, where it draws a line.
func (c *Chart) Warmup(until float64) {
	veil := Rest.Faint(0.35)
	c.plot.Add(layer(func(canvas draw.Canvas, at func(XY) vg.Point) {
		right := min(at(XY{X: until}).X, canvas.Max.X)
		canvas.SetColor(veil.Color)
		canvas.Fill(vg.Rectangle{Min: canvas.Min, Max: vg.Point{X: right, Y: canvas.Max.Y}}.Path())
		canvas.StrokeLine2(Total.Faint(0.6).Dashed().line(), right, canvas.Min.Y, right, canvas.Max.Y)
	}))
	c.Boxes("warm-up", veil, nil)
}
