package external

import (
	"io"
	"math"
	"slices"
	"strings"
	"testing"
)

// FuzzAnswer holds the quick reading of an answer equal to the plain one, which a leading space forces.
func FuzzAnswer(f *testing.F) {
	for _, seed := range []string{`{"values":[1.5,null]}`, `{"values":"AAAAAAAA8D8AAAAAAAAAQA=="}`, `{"error":"no"}`} {
		f.Add(seed)
	}
	read := func(answer string) ([]float64, error) {
		values := make([]float64, 2)
		return values, NewLink(strings.NewReader(answer), io.Discard).ask(nil, values)
	}
	f.Fuzz(func(t *testing.T, answer string) {
		want, err := read(" " + answer)
		got, quickErr := read(answer)
		same := func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
		if err == nil && (quickErr != nil || !slices.EqualFunc(got, want, same)) {
			t.Fatalf("got %v, %v; want %v", got, quickErr, want)
		}
	})
}
