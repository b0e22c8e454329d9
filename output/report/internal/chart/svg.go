package chart

import (
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// A sheet is gonum's SVG canvas, which notes how wide it took each text to be.
type sheet struct {
	*vgsvg.Canvas
	widths []vg.Length // zero for a guess
	coarse bool        // it is for the screen alone, where fewer digits keep the page small
}

func (s *sheet) FillString(face font.Face, at vg.Point, text string) {
	width, guessed := measure(face, text)
	if guessed {
		width = 0
	}
	s.widths = append(s.widths, width)
	s.Canvas.FillString(face, at, text)
}

func (s *sheet) Stroke(path vg.Path) { s.Canvas.Stroke(s.simplify(path)) }

func (s *sheet) Fill(path vg.Path) { s.Canvas.Fill(s.simplify(path)) }

// simplify rounds the lines of a coarse sheet, and joins the level ones that follow each other.
func (s *sheet) simplify(path vg.Path) (simple vg.Path) {
	if !s.coarse {
		return path
	}
	round := func(x vg.Length) vg.Length { return vg.Length(math.Round(10*float64(x)) / 10) }
	for _, part := range path {
		if part.Type == vg.ArcComp {
			return path
		}
		part.Pos = vg.Point{X: round(part.Pos.X), Y: round(part.Pos.Y)}
		if n := len(simple); n > 1 && part.Type == vg.LineComp && simple[n-1].Type == vg.LineComp {
			a, b, c := simple[n-2].Pos, simple[n-1].Pos, part.Pos
			if b == c || a.Y == b.Y && b.Y == c.Y && (b.X-a.X)*(c.X-b.X) >= 0 {
				simple = simple[:n-1]
			}
		}
		simple = append(simple, part)
	}
	return simple
}

// element returns the svg element. It holds each text to its width, so that labels do not collide where the reader has
// only a wider font. An unseen rectangle over the data tells page.js the values at its left, right, top and bottom.
func (s *sheet) element(data vg.Rectangle, edges [4]float64) string {
	var document, out strings.Builder
	_, _ = s.WriteTo(&document) // A Builder does not fail.
	_, rest, _ := strings.Cut(mend.Replace(document.String()), "<svg ")
	out.WriteString(`<svg font-family="Arial, Helvetica, 'Liberation Sans', sans-serif" stroke-linejoin="round" `)
	for _, width := range s.widths {
		var before string
		before, rest, _ = strings.Cut(rest, "<text ")
		out.WriteString(before + "<text ")
		if width > 0 {
			fmt.Fprintf(&out, `textLength="%.1f" lengthAdjust="spacingAndGlyphs" `, width)
		}
	}
	rest, _, _ = strings.Cut(rest, "</svg>")
	_, height := s.Size()
	fmt.Fprintf(&out, `%s<rect class="data" x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="none" data-edges="%.9g %.9g %.9g %.9g"/></svg>`,
		rest, data.Min.X, height-data.Max.Y, data.Size().X, data.Size().Y, edges[0], edges[1], edges[2], edges[3])
	return out.String()
}

// mend has text inherit the list of fonts, and calls a PNG a PNG.
// Users' text cannot match, since its quotes are escaped.
var mend = strings.NewReplacer(
	`style="font-family:Liberation Sans;font-variant:normal;font-weight:normal;font-style:normal;`, `style="`,
	`xlink:href="data:image/jpg;`, `preserveAspectRatio="none" style="image-rendering:pixelated" xlink:href="data:image/png;`,
)
