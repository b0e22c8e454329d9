package tracefile_test

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/simctl/simctl/internal/testenv"
	"github.com/simctl/simctl/trace"
	"github.com/simctl/simctl/trace/tracefile"
)

type totals struct {
	Tasks, Origin, Submit, Cores, Memory, GPUs, Parents, Duration int64
	CPU, GPU                                                      float64
}

func count(tr *trace.Trace) totals {
	sum := totals{Tasks: int64(len(tr.Tasks)), Origin: tr.Origin.UnixMilli()}
	for _, t := range tr.Tasks {
		sum.Submit += int64(t.Submit)
		sum.Cores += int64(t.Request.Cores.Float())
		sum.Memory += int64(t.Request.Memory)
		sum.GPUs += int64(t.Request.GPUs.Float())
		sum.Parents += int64(len(t.Parents))
		sum.Duration += int64(t.Duration)
		for i := t.Fragments.From; i < t.Fragments.To; i++ {
			f := tr.Fragments[i]
			sum.CPU += float64(f.Duration) * float64(f.CPU)
			if tr.GPUUsage != nil {
				sum.GPU += float64(f.Duration) * float64(tr.GPUUsage[i])
			}
		}
	}
	return sum
}

func TestPublicOpenDCTracesEqualPandasCounts(t *testing.T) {
	folders, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "data/opendc"), "*"))
	args := []string{"testdata/count.py"}
	for _, folder := range folders {
		files, err := tracefile.Files(folder, tracefile.Options{})
		if err != nil {
			t.Fatal(err)
		}
		args = append(args, files...)
	}
	out, err := exec.Command(testenv.Python(t, "pandas", "pyarrow"), args...).Output()
	if err != nil || len(folders) == 0 {
		t.Fatalf("counting %d traces: %v", len(folders), err)
	}
	counts := json.NewDecoder(bytes.NewReader(out))
	for _, folder := range folders {
		var want totals
		if err := counts.Decode(&want); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, count(load(t, folder).Trace), cmpopts.EquateApprox(1e-10, 0)); diff != "" {
			t.Errorf("%s: %s", folder, diff)
		}
	}
}
