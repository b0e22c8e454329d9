package chart

import (
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// An XY is a place, in the axes' units.
type XY = plotter.XY

// Line joins points. Here and in other marks, a label that is not empty goes in the key.
func (c *Chart) Line(label string, s Style, points []XY) {
	line := &plotter.Line{XYs: points, LineStyle: s.line()}
	if len(points) > 0 {
		c.plot.Add(line)
	}
	c.explain(label, 16, line)
	c.follow(label, points, nil)
}

// Band fills the space between two lines.
func (c *Chart) Band(label string, s Style, low, high []XY) {
	outline := slices.Concat(high, low)
	slices.Reverse(outline[len(high):])
	c.fill(label, s, []plotter.XYs{outline})
	if s.Color.A == 0xff && len(low) > 0 { // A faint band is the range of a line.
		c.follow(label, high, low)
	}
}

// A Box is a rectangle, in the axes' units.
type Box struct{ X0, X1, Y0, Y1 float64 }

// Boxes fills rectangles.
func (c *Chart) Boxes(label string, s Style, boxes []Box) {
	var outlines []plotter.XYs
	for _, b := range boxes {
		outlines = append(outlines, plotter.XYs{{X: b.X0, Y: b.Y0}, {X: b.X1, Y: b.Y0}, {X: b.X1, Y: b.Y1}, {X: b.X0, Y: b.Y1}})
	}
	c.fill(label, s, outlines)
}

func (c *Chart) fill(label string, s Style, outlines []plotter.XYs) {
	polygon := &plotter.Polygon{XYs: outlines, Color: s.Color}
	if len(outlines) > 0 {
		c.plot.Add(polygon)
	}
	c.explain(label, 9, polygon)
}

// A Point is an estimate, with bars that reach so far each way.
type Point struct {
	XY
	MarginX, MarginY float64
	Hollow           bool
}

// Points marks estimates.
func (c *Chart) Points(label string, s Style, points []Point) {
	var across, up bars
	dots := &plotter.Scatter{GlyphStyle: s.glyph(false), GlyphStyleFunc: func(i int) draw.GlyphStyle { return s.glyph(points[i].Hollow) }}
	for _, p := range points {
		dots.XYs = append(dots.XYs, p.XY)
		across.add(p.XY, p.MarginX)
		up.add(p.XY, p.MarginY)
	}
	stroke := draw.LineStyle{Color: s.Color, Width: 0.7}
	c.plot.Add(
		inside{&plotter.XErrorBars{XYs: across.at, XErrors: plotter.XErrors(across.reach), LineStyle: stroke, CapWidth: 4}},
		inside{&plotter.YErrorBars{XYs: up.at, YErrors: plotter.YErrors(up.reach), LineStyle: stroke, CapWidth: 4}},
		inside{dots})
	c.explain(label, 7, dots)
}

// ExplainHollow says in the key what a hollow Point means.
func (c *Chart) ExplainHollow(label string) {
	c.explain(label, 7, &plotter.Scatter{GlyphStyle: Total.glyph(true)})
}

type bars struct {
	at    plotter.XYs
	reach plotter.Errors
}

func (b *bars) add(at XY, margin float64) {
	if margin > 0 {
		b.at, b.reach = append(b.at, at), append(b.reach, struct{ Low, High float64 }{margin, margin})
	}
}

type mark interface {
	plot.Plotter
	plot.DataRanger
}

// inside hides a mark's glyph boxes, for which the plot would pull its axes apart.
type inside struct{ mark }

// A layer draws what gonum has no mark for. It is given the axes' transform.
type layer func(canvas draw.Canvas, at func(XY) vg.Point)

func (l layer) Plot(canvas draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&canvas)
	l(canvas, func(xy XY) vg.Point { return vg.Point{X: x(xy.X), Y: y(xy.Y)} })
}

// Outages marks stretches of the x axis in a strip above the plot, and if they are few, behind it too.
func (c *Chart) Outages(stretches [][2]float64) {
	if len(stretches) == 0 {
		return
	}
	var covered float64
	for _, s := range stretches {
		covered += (s[1] - s[0]) / (c.x.Max - c.x.Min)
	}
	c.plot.Add(layer(func(canvas draw.Canvas, at func(XY) vg.Point) {
		paint := func(s Style, bottom, top vg.Length) {
			var path vg.Path
			for _, stretch := range stretches {
				left, right := at(XY{X: stretch[0]}).X, at(XY{X: stretch[1]}).X
				path = append(path, vg.Rectangle{Min: vg.Point{X: left, Y: bottom}, Max: vg.Point{X: max(right, left+0.5), Y: top}}.Path()...)
			}
			canvas.SetColor(s.Color)
			canvas.Fill(path)
		}
		paint(Outage, canvas.Max.Y+1, canvas.Max.Y+4)
		if covered < 0.25 && len(stretches) <= 30 {
			paint(Outage.Faint(0.12), canvas.Min.Y, canvas.Max.Y+1)
		}
	}))
	c.Boxes("some host is down", Outage, nil)
}

// Rings singles out points.
func (c *Chart) Rings(label string, places []XY) {
	rings := &plotter.Scatter{XYs: places, GlyphStyle: draw.GlyphStyle{Color: Total.Color, Radius: 4.5, Shape: draw.RingGlyph{}}}
	c.plot.Add(inside{rings})
	c.explain(label, 9, rings)
}
