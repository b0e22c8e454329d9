package tracefile_test

import (
	"testing"

	"github.com/simctl/simctl/internal/testenv"
	"github.com/simctl/simctl/trace/tracefile"
)

func BenchmarkPublicOpenDC(b *testing.B) {
	for _, name := range []string{"surf-week", "tasks-100k", "fragments-10m", "bitbrains-gen1", "workflow"} {
		b.Run(name, func(b *testing.B) {
			path := testenv.Shared(b, "data/opendc/"+name)
			b.ReportAllocs()
			for b.Loop() {
				if _, err := tracefile.Read(path, tracefile.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
