package chart

import (
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"pgregory.net/rapid"

	"github.com/simctl/simctl/internal/testenv"
)

func TestShortenedLabelsFitAndDiffer(t *testing.T) {
	part := rapid.SampledFrom([]string{"production_", "traces/2024/", "a", "b", "0000000000000000", " ", "\x01", "東京データ", "فيزياء"})
	label := rapid.Map(rapid.SliceOfN(part, 1, 8), func(parts []string) string { return strings.Join(parts, "") })
	testenv.Property(t, func(t *rapid.T) {
		labels := rapid.SliceOfNDistinct(label, 1, 6, rapid.ID).Draw(t, "labels")
		fitted := fitAll(labels, 8, 90)
		for i, short := range fitted {
			if widthOf(short, 8) > 90.01 || slices.Index(fitted, short) != i {
				t.Fatalf("%q is too wide, or twice in %q", short, fitted)
			}
		}
	})
}

func TestANameIsNearestItsPointOrTiedToIt(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		n := namer{frame: draw.Canvas{Rectangle: vg.Rectangle{Max: vg.Point{X: 200, Y: 200}}}}
		for range rapid.IntRange(1, 6).Draw(t, "points") {
			n.points = append(n.points, vg.Point{X: vg.Length(rapid.IntRange(90, 115).Draw(t, "x")), Y: vg.Length(rapid.IntRange(90, 115).Draw(t, "y"))})
		}
		for i, own := range n.points {
			placed, found := n.place(own, vg.Point{X: 30, Y: 8})
			if !found && i == 0 && len(n.points) < 4 {
				t.Fatalf("among %v, the first name has no place", n.points)
			} else if !found {
				continue
			}
			nearer := func(p vg.Point) bool { return p != own && gap(placed.box, dot(p)) <= gap(placed.box, dot(own)) }
			tied := placed.leader != nil && gap(dot(placed.leader[0]), dot(own)) < 3 && gap(dot(placed.leader[1]), placed.box) < 2
			if !tied && slices.ContainsFunc(n.points, nearer) || slices.ContainsFunc(n.tags, func(o tag) bool { return gap(o.box, placed.box) == 0 }) {
				t.Fatalf("among %v, the name of %v is at %v", n.points, own, placed)
			}
			n.tags = append(n.tags, placed)
		}
	})
}
