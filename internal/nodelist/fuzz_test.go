package nodelist

import (
	"slices"
	"testing"
)

func FuzzExpand(f *testing.F) {
	f.Add("r[1-2]n[01-03,07],gpu1")
	f.Add("1,04-12:2")
	f.Fuzz(func(t *testing.T, list string) {
		_, _ = Count(list)
		names, err := Expand(list)
		if err != nil || len(names) > 1000 {
			return
		}
		if again, err := Expand(Join(names)); err != nil || !slices.Equal(again, names) {
			t.Fatalf("%q is joined as %q, which gives %q, %v", names, Join(names), again, err)
		}
	})
}
