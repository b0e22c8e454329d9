package chart

import (
	"image/color"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Bar is a box of a Gantt chart.
type Bar struct {
	Box
	Style Style
	Name  string // written in it, if there is room
}

// Bars draws boxes with a thin gap round each. Give Boxes no boxes to put their styles in the key.
func (c *Chart) Bars(bars []Bar) {
	c.plot.Add(layer(func(canvas draw.Canvas, at func(XY) vg.Point) {
		for _, bar := range bars {
			a, b := at(XY{X: bar.X0, Y: bar.Y0}), at(XY{X: bar.X1, Y: bar.Y1})
			size := vg.Point{X: max(b.X-a.X, 0.3), Y: max(a.Y-b.Y, b.Y-a.Y)}
			gap := vg.Point{X: min(0.4, size.X/4), Y: min(0.3, size.Y/4)}
			box := vg.Rectangle{Max: size.Sub(gap)}.Add(vg.Point{X: a.X, Y: min(a.Y, b.Y)})
			canvas.SetColor(bar.Style.Color)
			canvas.Fill(box.Path())

			style := smallText(6.5, color.Black)
			if bar.Style.Color.A == 0xff && color.GrayModel.Convert(bar.Style.Color).(color.Gray).Y < 125 {
				style.Color = color.White
			}
			if name := fit(bar.Name, 6.5, 150); size.Y >= 8 && style.Width(name)+4 < size.X {
				canvas.FillText(style, box.Min.Add(vg.Point{X: 2, Y: size.Y/2 + 0.5}), name)
			}
		}
	}))
}
