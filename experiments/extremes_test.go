package experiments_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"regexp"
	"slices"
	"testing"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/sim"
)

var (
	notNumbers = []string{"NaN", "Inf", "-.inf", "1e999"}
	extremes   = []string{"-1", "0", "1e-320", "1e300", "4294967297", "9007199254740991", "9223372036854775808"}
	numeral    = regexp.MustCompile(`"-?\d[\d.]*(?:e-\d)?[a-zA-Z/]*"|[:,\[]-?\d[\d.]*|^-?\d[\d.]*$`)
	digits     = regexp.MustCompile(`-?\d[\d.]*(?:e-\d)?`)
)

// The trials of testdata/settings.txtar reach every setting. Here each of their numbers gives way to extreme ones.
func TestNoNumberInASettingOverflowsOrGivesNaN(t *testing.T) {
	simulated := 0
	for _, trial := range readTrials(t) {
		start := map[string]any{}
		maps.Copy(start, trial.Given)
		for key, values := range trial.Vary {
			start[key] = values[0]
		}
		for key, values := range trial.Vary {
			value := string(must(json.Marshal(values[len(values)-1])))
			for _, at := range numeral.FindAllStringIndex(value, -1) {
				for _, number := range slices.Concat(notNumbers, extremes) {
					sets := []string{key + "=" + value[:at[0]] + digits.ReplaceAllString(value[at[0]:at[1]], number) + value[at[1]:]}
					for _, other := range slices.Sorted(maps.Keys(start)) {
						if other != key {
							sets = append(sets, other+"="+string(must(json.Marshal(start[other]))))
						}
					}
					switch err := simulateSoundly(t, sets); {
					case err == nil && slices.Contains(notNumbers, number):
						t.Errorf("%s is accepted", sets[0])
					case err == nil:
						simulated++
					case !input.IsError(err):
						t.Errorf("%s: %v", sets, err)
					}
				}
			}
		}
	}
	if simulated < 300 {
		t.Errorf("just %d values came as far as a run", simulated)
	}
}

// simulateSoundly runs experiment.yaml, and fails if a figure of any record is unsound.
func simulateSoundly(t *testing.T, sets []string) error {
	e, err := (&experiments.Loader{Registry: experiments.DefaultRegistry()}).Plan(t.Context(), "experiment.yaml", sets...)
	if err != nil {
		return err
	}
	config, err := e.Runs[0].Config()
	if err != nil {
		return err
	}
	config.Interval = units.MaxTime / 10 // Some of these runs last centuries.
	summary, err := sim.Run(t.Context(), config, sim.Sink{
		Task: sound[sim.TaskRecord], Host: sound[sim.HostRecord], Outage: sound[sim.OutageRecord], Tenant: sound[sim.TenantRecord],
		ClusterSample: sound[sim.Sample], TenantSample: sound[sim.TenantSample],
	})
	if err != nil {
		return err
	}
	return sound(&summary)
}

func sound[R any](record *R) error {
	if name := unsoundField(reflect.ValueOf(record).Elem()); name != "" {
		return fmt.Errorf("%s in %+v", name, *record)
	}
	return nil
}

// unsoundField names a field that is NaN, infinite or negative. Only money may be negative.
func unsoundField(record reflect.Value) string {
	for field, v := range record.Fields() {
		if field.Name == "Cost" || field.Name == "Price" {
			v = reflect.ValueOf(math.Abs(v.Float()))
		}
		switch {
		case v.Kind() == reflect.Struct && unsoundField(v) != "",
			v.CanFloat() && !(v.Float() >= 0 && v.Float() <= math.MaxFloat64),
			v.CanInt() && v.Int() < 0 && field.Name != "Host":
			return field.Name
		}
	}
	return ""
}
