package cmd_test

import (
	"os/exec"
	"regexp"
	"strconv"
	"testing"

	"github.com/simctl/simctl/output"
)

func TestCompareRoundsAndTellsOfMissingRuns(t *testing.T) {
	var rows []output.Row
	for label, waits := range [][]float64{{1000, 0, 1002}, {1003, 1005, 1007}} {
		for seed, wait := range waits {
			row := output.Row{Run: "r" + strconv.Itoa(len(rows)), Seed: int64(seed), Values: []output.Value{{Label: "ab"[label : label+1]}}}
			if wait > 0 {
				row.Record = &output.Record{Summary: output.Metrics{{Name: "wait_mean_s", Value: wait, Valid: true}}}
			}
			rows = append(rows, row)
		}
	}
	dir := t.TempDir()
	folder, err := output.Open(dir, "study")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = folder.Close() }()
	if err := folder.WriteSummary([]output.Axis{{Key: "k", Kind: output.AxisText}}, rows); err != nil {
		t.Fatal(err)
	}
	text, err := exec.Command("simctl", "compare", dir, "--baseline", "k=a", "--metric", "wait_mean_s").CombinedOutput()
	// From a table, t is 12.71 for two values and 4.30 for three. The differences are 3 and 5.
	for _, want := range []string{
		`a +2 +1,001 ± 13 +baseline\n`,
		`b +3 \(2 paired\) +1,005\.0 ± 5\.0 +\+4 ± 13 +\+0\.40%\n`,
		`Runs are missing, 1 of 6: seed 1 of a\.`,
	} {
		if err != nil || !regexp.MustCompile(want).Match(text) {
			t.Errorf("got %v and no %s in:\n%s", err, want, text)
		}
	}
}
