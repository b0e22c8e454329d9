package tracefile_test

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/simctl/simctl/internal/testenv"
)

func loading(path string) func(*testing.B) {
	return func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			load(b, path)
		}
	}
}

func BenchmarkMillionTasks(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	text := []byte("id,submit,duration,cores,memory_gib,utilization\n")
	for i := range 1_000_000 {
		text = fmt.Appendf(text, "%d,%.3f,%.3f,%d,%d,0.6\n", i, float64(i)/50, 1800*random.ExpFloat64(), 1<<random.IntN(5), 1<<random.IntN(7))
	}
	path := filepath.Join(b.TempDir(), "tasks")
	if err := os.WriteFile(path, text, 0o600); err != nil {
		b.Fatal(err)
	}
	b.Run("encoding-csv alone", func(b *testing.B) {
		for b.Loop() {
			file, err := os.Open(path)
			for records := csv.NewReader(bufio.NewReader(file)); err == nil; {
				_, err = records.Read()
			}
			_ = file.Close()
		}
	})
	b.Run("CSV", loading(path))
	b.Run("Parquet", func(b *testing.B) {
		const convert = "import pandas, sys; pandas.read_csv(sys.argv[1], dtype={'id': str}).to_parquet(sys.argv[1] + '.parquet')"
		if err := exec.Command(testenv.Python(b, "pandas", "pyarrow"), "-c", convert, path).Run(); err != nil {
			b.Fatal(err)
		}
		loading(path + ".parquet")(b)
	})
}

// Rows in no order, with ids that must be checked against each other, are the slowest to load.
func BenchmarkShuffledRows(b *testing.B) {
	for _, rows := range []int{100_000, 1_000_000} {
		random := rand.New(rand.NewPCG(1, 2))
		text := []byte("id,submit,duration,cores,memory_gib,utilization\n")
		for range rows {
			text = fmt.Appendf(text, "%x,%.3f,%.3f,%d,%d,0.6\n", random.Uint64(), 2e4*random.Float64(), 1800*random.ExpFloat64(), 1<<random.IntN(5), 1<<random.IntN(7))
		}
		path := filepath.Join(b.TempDir(), "tasks")
		if err := os.WriteFile(path, text, 0o600); err != nil {
			b.Fatal(err)
		}
		b.Run(fmt.Sprint(rows), loading(path))
	}
}

func BenchmarkFragments(b *testing.B) {
	for _, name := range []string{"surf-week", "tasks-100k", "fragments-10m"} {
		b.Run(name, loading(testenv.Shared(b, "data/opendc/"+name)))
	}
}
