package experiments_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/simctl/simctl/internal/testenv"
)

func TestTheManualsExamplesLoad(t *testing.T) {
	page, err := os.ReadFile(testenv.Root("docs/experiments.md"))
	if err != nil {
		t.Fatal(err)
	}
	examples := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	if len(examples) == 0 {
		t.Fatal("found no examples")
	}
	others := files{
		"topology.yaml": "clusters: {hosts: {name: std, count: 2, cores: 1, memory: 1GiB, labels: {partition: short}}}",
		"nodes.csv":     "name,cores,memory\nn1,1,1GiB\n",
		"trace.csv":     "submit,duration,cores,tenant\n0,100,1,physics\n0,100,1,students\n",
	}
	for _, example := range examples {
		text := example[1]
		for line := range strings.Lines(base) {
			if key, _, _ := strings.Cut(line, " "); !strings.Contains(text, key) {
				text += line
			}
		}
		if e, err := tryLoad(t, text, others); err != nil || len(e.Warnings) > 0 {
			t.Errorf("%s\ngives %v, %+v", text, err, e)
		}
	}
}
