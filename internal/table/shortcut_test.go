package table

import (
	"strconv"
	"testing"
	"time"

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
		zone := rapid.SampledFrom([]*time.Location{time.UTC, time.FixedZone("", 7200)}).Draw(t, "zone")
		got, err := parseDate(text, zone)
		if want, _ := parseAnyDate(text, zone); err != nil || got != want {
			t.Errorf("got %v (%v), want %v", got, err, want)
		}
	})
}
