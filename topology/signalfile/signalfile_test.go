package signalfile

import (
	"fmt"
	"os"
	"testing"

	"github.com/simctl/simctl/internal/table"
)

func TestRowsAreSortedAndMustAgree(t *testing.T) {
	t.Chdir(t.TempDir())
	const text = "timestamp;carbon_intensity\n1970-01-01 01:00;2,5\n1970-01-01;7\n1970-01-01;"
	_ = os.WriteFile("good", []byte(text+"7"), 0o600)
	_ = os.WriteFile("bad", []byte(text+"8"), 0o600)
	if got, err := Carbon.Read("good", table.Options{}); err != nil || fmt.Sprint(got.Carbon) != "&{good [0 3600000] [7 2.5]}" {
		t.Error(got, err)
	}
	if _, err := Carbon.Read("bad", table.Options{}); err == nil {
		t.Error("two values for one time are accepted")
	}
}

func TestUnitsOfAPowerCap(t *testing.T) {
	t.Chdir(t.TempDir())
	for header, want := range map[string]float64{"power_cap": 2, "power_cap (kW)": 2e3, "Power cap [MW]": 2e6, "power_cap_mw": 2e6, "power_cap (mW)": -1} {
		_ = os.WriteFile("cap", []byte("timestamp,"+header+"\n2024-01-01,2\n"), 0o600)
		if got, err := PowerCap.Read("cap", table.Options{}); (err != nil) != (want < 0) || err == nil && got.Intensity[0] != want {
			t.Errorf("%s: got %v, %v", header, got, err)
		}
	}
}
