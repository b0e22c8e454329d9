// Package chart draws a report's plots in one style, as SVG that can stand in a page or alone.
package chart

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// The widths of a chart, in points: across a paper's page, and across one of two columns.
const (
	Wide   = 500
	Narrow = 245
)

// phone is the width at which a point is 4/3 pixels on a screen of 390, as it is in print.
const phone = 270

const rightMargin = 10

// leftMargin is the least room beside the data, so that time axes line up down the page.
func leftMargin(width vg.Length) vg.Length {
	switch width {
	case Wide:
		return 58
	case phone:
		return 42
	}
	return 0
}

// A Chart is a plot under its key. Set its axes, add marks from back to front, and take its SVG.
type Chart struct {
	plot          *plot.Plot
	x, y          Axis
	width, height vg.Length // without the key
	key           []entry
	tracks        []track
	notes         []reading
}

// New returns an empty chart of this size, in points.
func New(width, height float64, x, y Axis) *Chart {
	c := &Chart{plot: plot.New(), x: x, y: y, width: vg.Length(width), height: vg.Length(height)}
	c.plot.BackgroundColor = nil
	for _, a := range []*plot.Axis{&c.plot.X, &c.plot.Y} {
		a.Label.TextStyle.Font, a.Tick.Label.Font = sans(9), sans(8)
		a.Label.TextStyle.Handler, a.Tick.Label.Handler = anyScript, anyScript
		a.Label.Padding, a.Padding, a.Tick.Length = 4, 0, 3
	}
	grid := plotter.NewGrid()
	grid.Horizontal = draw.LineStyle{Color: color.Gray{Y: 228}, Width: 0.4}
	grid.Vertical = grid.Horizontal
	if y.Rows {
		grid.Horizontal.Color = nil
	} else {
		grid.Vertical.Color = nil
	}
	c.plot.Add(grid)
	return c
}

// SVG draws the chart. It is an svg element, with all text escaped.
func (c *Chart) SVG() string { return c.draw(c.width) }

// PhoneSVG lays a Wide chart out again across a phone, where SVG's text would shrink too far. It is empty for a Narrow one.
func (c *Chart) PhoneSVG() string {
	if c.width <= phone {
		return ""
	}
	return c.draw(phone)
}

func (c *Chart) draw(width vg.Length) string {
	p := *c.plot // Its axes keep the marks' range, for the next drawing.
	left := leftMargin(width)
	c.y.apply(&p.Y, c.height, c.height, min(90, width/2.7))
	area := draw.Canvas{Rectangle: vg.Rectangle{Min: vg.Point{X: 2, Y: 2}, Max: vg.Point{X: width - rightMargin, Y: c.height - 2}}}
	p.X.Tick.Marker = plot.ConstantTicks{}
	length := area.Max.X - max(left, p.DataCanvas(area).Min.X)
	p.X = c.plot.X
	c.x.applyAcross(&p.X, length, width)
	if c.width == Wide { // Its data reach the margin, whatever the last tick needs.
		dropOverhang(&p.X, length, rightMargin)
	}

	key, keyHeight := c.layOutKey(width)
	svg := &sheet{Canvas: vgsvg.New(width, c.height+keyHeight+4), coarse: width != c.width}
	whole := draw.New(svg)
	whole.SetColor(color.White)
	whole.Fill(whole.Path())
	area.Canvas = svg
	if data := p.DataCanvas(area); c.width == Wide {
		area.Min.X += max(0, left-data.Min.X)
		area.Max.X += area.Max.X - data.Max.X
	}
	p.Draw(area)
	drawKey(whole, key)
	return svg.element(p.DataCanvas(area).Rectangle, c.edges(&p))
}

// edges returns the values at the data's left, right, top and bottom.
func (c *Chart) edges(p *plot.Plot) [4]float64 {
	if c.y.Rows {
		return [4]float64{p.X.Min, p.X.Max, p.Y.Min, p.Y.Max}
	}
	return [4]float64{p.X.Min, p.X.Max, p.Y.Max, p.Y.Min}
}
