package chart

import (
	"image/color"
	"math"
	"strings"
	"unicode"

	"golang.org/x/text/width"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

func smallText(size vg.Length, ink color.Color) text.Style {
	return text.Style{Color: ink, Font: sans(size), YAlign: draw.YCenter, Handler: anyScript}
}

func widthOf(label string, size vg.Length) vg.Length {
	return smallText(size, color.Black).Width(label)
}

// measure returns the width of a text, some of which the reader's other fonts may have to supply.
// East Asian letters are square in all of those. For the rest that the face lacks, it is a generous guess.
func measure(face font.Face, label string) (length vg.Length, guessed bool) {
	var ems vg.Length
	known := strings.Map(func(r rune) rune {
		if r <= unicode.MaxASCII {
			return r
		}
		if glyph, _ := face.Face.GlyphIndex(nil, r); glyph != 0 {
			return r
		}
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.Is(unicode.Mn, r):
		case unicode.Is(unicode.So, r):
			ems, guessed = ems+1.3, true
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			ems++
		default:
			ems, guessed = ems+0.75, true
		}
		return -1
	}, label)
	return face.Width(known) + ems*face.Font.Size, guessed
}

// A typesetter is gonum's, with widths from measure.
type typesetter struct{ text.Plain }

var anyScript = typesetter{text.Plain{Fonts: font.DefaultCache}}

func (t typesetter) Box(label string, f font.Font) (length, height, depth vg.Length) {
	face := t.Fonts.Lookup(f, f.Size)
	length, _ = measure(face, label)
	return length, face.Extents().Ascent, face.Extents().Descent
}

func (t typesetter) Draw(canvas vg.Canvas, label string, style text.Style, at vg.Point) {
	sin, cos := math.Sincos(style.Rotation)
	shift := vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(vg.Length(style.XAlign) * style.Width(label))
	style.XAlign = draw.XLeft
	t.Plain.Draw(canvas, label, style, at.Add(shift))
}

// oneLine makes a user's text one line that XML can hold.
func oneLine(label string) string {
	return strings.Join(strings.FieldsFunc(label, func(r rune) bool { return !unicode.IsGraphic(r) || unicode.IsSpace(r) }), " ")
}
