package units

import "testing"

func TestDurations(t *testing.T) {
	for text, want := range map[string]Time{"90": 90e3, "1h30m": 5400e3, "1-00:00:01.5": 86401500, "2 days, 0:00:00": 172800e3, "PT1M": 60e3} {
		got, err := ParseDuration(text)
		if again, _ := ParseDuration(got.String()); got != want || again != want || err != nil {
			t.Errorf("%s: got %d, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "-1s", "NaN", "1:30", "1h30", "1,5h", "P", "1001y"} {
		if got, err := ParseDuration(text); err == nil {
			t.Errorf("%q: got %d", text, got)
		}
	}
}

func TestMemoryAndRounding(t *testing.T) {
	for text, want := range map[string]MiB{"128Gi": 131072, "1 GB": 954, "0": 0, "512": -1, "50EiB": -1, "-1MiB": -1} {
		if got, err := ParseMemory(text); (err != nil) != (want < 0) || err == nil && RoundUp[MiB](got) != want {
			t.Errorf("%s: got %g, %v", text, got, err)
		}
	}
	if cores := 2.007; RoundUp[Millicores](cores*1000) != 2007 || RoundDown[MiB](953.7) != 953 {
		t.Error("rounds the wrong way")
	}
}

func TestMegaIsNotMilli(t *testing.T) {
	for text, want := range map[string]Watts{"1MW": 1e6, "0.25 MW": 250e3, "2KW": 2000, "1mW": -1, "1mw": -1, "1kMW": -1, "MW": -1} {
		if got, err := ParseWatts(text); (err != nil) != (want < 0) || err == nil && got != want {
			t.Errorf("%s: got %g, %v", text, got, err)
		}
	}
	for text, want := range map[string]KWh{"1.5MWh": 1500, "500 Wh": 0.5, "2KWH": 2, "1mWh": -1, "1mwh": -1} {
		if got, err := ParseKWh(text); (err != nil) != (want < 0) || err == nil && got != want {
			t.Errorf("%s: got %g, %v", text, got, err)
		}
	}
}
