package tracefile_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/simctl/simctl/internal/input"
	pq "github.com/simctl/simctl/internal/parquetout"
	"github.com/simctl/simctl/trace/internal/formattest"
	"github.com/simctl/simctl/trace/tracefile"
)

// parquetOf returns a file of three rows, in which each of the columns counts from 1.
func parquetOf(f *testing.F, names ...string) string {
	columns := []pq.Column[int]{pq.Text("id", "", func(i *int) string { return "abc"[*i:][:1] })}
	for _, name := range names {
		columns = append(columns, pq.Int(name, "", "", func(i *int) int { return *i + 1 }))
	}
	var file bytes.Buffer
	w := pq.NewWriter(&file, columns, nil)
	for i := range 3 {
		_ = w.Write(&i) // Close returns the error.
	}
	if err := w.Close(); err != nil {
		f.Fatal(err)
	}
	return file.String()
}

func FuzzNativeText(f *testing.F) {
	formattest.Fuzz(f, "native",
		"id,submit,duration,cores,memory,gpus,replicas,parents,selector,deadline\na,2024-03-01 10:00,1-02:00:00,0.5,1GiB,1,2,,x=y|z,\nb,2024-03-02,1h,1,,,,a,,2024-04-01\n",
		"Title\n\nSubmit (ms);Duration;Cores;utilization\n1.000,5;60;0,5;60%\n")
}

func FuzzNativeParquet(f *testing.F) {
	formattest.Fuzz(f, "native", parquetOf(f, "submit", "duration", "cores"))
}

func FuzzOpenDC(f *testing.F) {
	f.Add(parquetOf(f, "submission_time", "cpu_count", "cpu_capacity", "mem_capacity"), parquetOf(f, "duration", "cpu_usage"))
	f.Add("id,submission_time,cpu_count,cpu_capacity,mem_capacity,children\n1,0,1,1,1,2\n2,0,1,1,1,\n", "id,duration,cpu_usage,gpu_usage\n1,5,1,0\n2,1,1,1\n1,2,3,4\n")
	f.Fuzz(func(t *testing.T, tasks, fragments string) {
		dir := t.TempDir()
		for name, text := range map[string]string{"tasks.parquet": tasks, "fragments.parquet": fragments} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if _, err := tracefile.Read(dir, tracefile.Options{Format: "opendc"}); err != nil && !input.IsError(err) {
			t.Fatalf("%v is not bad input", err)
		}
	})
}
