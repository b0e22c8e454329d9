package chart

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const nameFont = 8

// Name writes each name by its point, in order, and leaves out those for which there is no room. A name that could be
// taken for another point's stands further off, at the end of a line. The points after the last name are only kept clear.
func (c *Chart) Name(points []XY, names []string) {
	c.plot.Add(layer(func(canvas draw.Canvas, at func(XY) vg.Point) {
		n := namer{frame: canvas}
		for _, p := range points {
			n.points = append(n.points, at(p))
		}
		for i, name := range fitAll(names, nameFont, min(130, canvas.Size().X/2)) {
			if name == "" || !canvas.Contains(n.points[i]) {
				continue
			}
			if t, found := n.place(n.points[i], vg.Point{X: widthOf(name, nameFont), Y: nameFont}); found {
				if t.leader != nil {
					canvas.StrokeLines(draw.LineStyle{Color: color.Gray{Y: 102}, Width: 0.4}, t.leader)
				}
				canvas.SetColor(color.NRGBA{0xff, 0xff, 0xff, 0xd0}) // Bars and lines would strike it out.
				canvas.Fill(t.box.Path())
				canvas.FillText(smallText(nameFont, color.Black), t.box.Min.Add(vg.Point{Y: 5}), name)
				n.tags = append(n.tags, t)
			}
		}
	}))
}

// A tag is the place of a name.
type tag struct {
	box    vg.Rectangle
	leader []vg.Point // from its point to the box, unless it is next to it
}

// A namer finds room for names among points.
type namer struct {
	frame  draw.Canvas
	points []vg.Point
	tags   []tag
}

// directions are those in which a name is tried, in degrees from the right.
var directions = []float64{45, 315, 135, 225, 0, 180, 90, 270, 30, 330, 150, 210, 60, 300, 120, 240, 15, 345, 165, 195, 75, 285, 105, 255}

// place returns the nearest free place to which no other point is as close, or failing that the nearest free one.
func (n *namer) place(point, size vg.Point) (_ tag, found bool) {
	const beside, clearly = 6, 5
	for _, margin := range []vg.Length{clearly, 0, vg.Length(math.Inf(-1))} {
		for _, reach := range []vg.Length{beside, 14, 22, 32, 44, 60, 80} {
			for _, degrees := range directions {
				sin, cos := math.Sincos(degrees * math.Pi / 180)
				way := vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}
				end := point.Add(way.Scale(reach))
				t := tag{box: vg.Rectangle{Max: size}.Add(end.Sub(vg.Point{X: size.X * before(cos), Y: size.Y * before(sin)}))}
				if reach > beside {
					t.leader = []vg.Point{point.Add(way.Scale(2.5)), end.Sub(way)}
				} else if margin < clearly {
					continue
				}
				if n.free(t, point, max(reach+margin, 5)) {
					return t, true
				}
			}
		}
	}
	return tag{}, false
}

// before returns the share of a box that lies before the end of a line with this sine or cosine.
func before(part float64) vg.Length {
	if math.Abs(part) < 0.1 {
		return 0.5
	}
	return vg.Length(1-math.Copysign(1, part)) / 2
}

// free reports whether a tag for own is in the frame, clear of other tags, and at least so far from other points.
func (n *namer) free(t tag, own vg.Point, clearance vg.Length) bool {
	if !n.frame.Contains(t.box.Min) || !n.frame.Contains(t.box.Max) {
		return false
	}
	for _, p := range n.points {
		fromOwn := gap(dot(p), dot(own))
		if fromOwn > 0.5 && gap(t.box, dot(p)) < clearance || fromOwn > 4 && passes(t.leader, dot(p), 2.5) {
			return false
		}
	}
	return !slices.ContainsFunc(n.tags, func(o tag) bool {
		nearLeader := t.leader != nil && passes(o.leader, dot(t.leader[1]), 3)
		return gap(t.box, o.box) < 3 || passes(t.leader, o.box, 2) || passes(o.leader, t.box, 2) || nearLeader || cross(t.leader, o.leader)
	})
}

func dot(p vg.Point) vg.Rectangle { return vg.Rectangle{Min: p, Max: p} }

func gap(a, b vg.Rectangle) vg.Length {
	return vg.Length(math.Hypot(float64(max(a.Min.X-b.Max.X, b.Min.X-a.Max.X, 0)), float64(max(a.Min.Y-b.Max.Y, b.Min.Y-a.Max.Y, 0))))
}

// passes reports whether a leader comes within some distance of a box.
func passes(leader []vg.Point, box vg.Rectangle, within vg.Length) bool {
	const steps = 30
	for i := 0; leader != nil && i <= steps; i++ {
		if gap(dot(leader[0].Add(leader[1].Sub(leader[0]).Scale(vg.Length(i)/steps))), box) < within {
			return true
		}
	}
	return false
}

func cross(a, b []vg.Point) bool {
	parts := func(line, ends []vg.Point) bool {
		side := func(p vg.Point) vg.Length {
			return (line[1].X-line[0].X)*(p.Y-line[0].Y) - (line[1].Y-line[0].Y)*(p.X-line[0].X)
		}
		return side(ends[0])*side(ends[1]) < 0
	}
	return a != nil && b != nil && parts(a, b) && parts(b, a)
}
