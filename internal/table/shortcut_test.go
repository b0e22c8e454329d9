package table

import (
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/simctl/simctl/internal/testenv"
)

func TestPlainNumbersRoundAsParseFloatDoes(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[0-9]{1,7}(\.([0-9]{0,2}|[0-9]{4,7}))?`).Draw(t, "text")
		got, ok := (&Column{r: new(Reader)}).parsePlain(text)
		if want, _ := strconv.ParseFloat(text, 64); !ok || got != want {
			t.Errorf("got %v (%t), want %v", got, ok, want)
		}
	})
}

func TestISODatesReadAsAnyDateDoes(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		text := rapid.StringMatching(`20[0-9]{2}-0[1-9]-[12][0-8][T ]1[0-9](:[0-5][0-9]){2}(\.[0-9]{1,6})?(Z|[+-]0[0-9]:[03]0)?`).Draw(t, "text")
		got, zoned, ok := parseISO(text)
		if want, wantZoned, _ := parseAnyDate(text, ""); !ok || !got.Equal(want) || zoned != wantZoned {
			t.Errorf("got %v (%t), want %v (%t)", got, zoned, want, wantZoned)
		}
	})
}
