package scheduler_test

import (
	"strings"
	"testing"

	"github.com/simctl/simctl/scheduler"
)

func TestARegistryMatchesNamesLooselyAndWithinAKind(t *testing.T) {
	var r scheduler.Registry
	weigher := scheduler.WeigherPlugin("BestFit", "", scheduler.NoOptions{}, nil)
	if err := r.Add(scheduler.PresetPlugin("BestFit", "", scheduler.Placement{}), weigher); err != nil {
		t.Fatal(err)
	}
	if p, err := r.Find(scheduler.KindWeigher, "best-fit"); err != nil || p.Kind != scheduler.KindWeigher {
		t.Errorf("best-fit finds the %s %s, and the error %v", p.Kind, p.Name, err)
	}
	if err := r.Add(scheduler.PresetPlugin("best_fit", "", scheduler.Placement{})); err == nil {
		t.Error("a second preset of that name was accepted")
	}
	if _, err := r.Find(scheduler.KindPreset, "BestFti"); err == nil || !strings.Contains(err.Error(), `did you mean "BestFit"`) {
		t.Errorf("a near miss gives %v", err)
	}
}
