//go:build unix

package cmd_test

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/parquet/file"
	"github.com/google/go-cmp/cmp"

	pq "github.com/simctl/simctl/internal/parquetout"
	"github.com/simctl/simctl/internal/testenv"
	"github.com/simctl/simctl/internal/units"
)

// An excess is an input just past a limit.
type excess struct {
	limit   string // the constant, and after a space what sets this case apart
	command string // split at spaces. By default: run e.yaml
	set     string // a --set for it
	file    string
	content func() string
	want    string // in the message
	warns   bool   // and goes on
}

const (
	smallExperiment = "topology: {clusters: {hosts: {name: h, cores: 4, memory: 8GiB}}}\nworkload: t.csv\n"
	traceHeader     = "submit,duration,cores"
	hostsKey        = "topology.clusters.hosts"
	swfJob          = "1 0 0 10 1 -1 -1 1 10 -1 1 1 1 -1 1 -1 -1 -1\n"
	sacctJob        = "JobID|Submit|Elapsed|NNodes|NCPUS|Partition|NodeList\n7|2024-03-01T10:00:00|00:01:00|1|1|a|"
	opendcCluster   = `"hosts": [{"cpu": {"coreCount": 4, "coreSpeed": "1 GHz"}, "memory": {"size": "8 GiB"}}]`
)

var excesses = []excess{
	{limit: "MaxHosts", set: hostsKey + ".count=1000001", want: "past the limit of 1000000"},
	{limit: "MaxHosts far", file: "e.yaml", content: literal(strings.Replace(smallExperiment, "name: h", "name: h, count: 1000000000000", 1)),
		want: "count: 1000000000000 hosts in all is past the limit of 1000000"},
	{limit: "MaxHosts in rows", set: hostsKey + "=h.gz", file: "h.gz", content: zipped("name,cores,memory\n", "h,1,1GiB\n", 1_000_001),
		want: "past the limit of 1000000 hosts"},
	{limit: "MaxHosts in counts", set: hostsKey + "=h.csv", file: "h.csv", content: literal("name,count,cores,memory\na,1,1,1GiB\nb,1000000,1,1GiB\n"),
		want: "past the limit of 1000000"},
	{limit: "MaxHostName", set: hostsKey + ".name=" + strings.Repeat("h", 256), want: "past the limit of 255 bytes"},
	{limit: "MaxCores", set: hostsKey + ".cores=1000001", want: "past the limit of 1000000"},
	{limit: "MaxCores of a task", file: "t.csv", content: literal(traceHeader + "\n0,1,1000001\n"), want: "1000000"},
	{limit: "MaxMemory", set: hostsKey + ".memory=1025PiB", want: "past the limit of 1EiB"},
	{limit: "MaxGPUs", set: hostsKey + ".gpus=1000001", want: "at most 1000000"},
	{limit: "MaxMHz", set: hostsKey + ".speed=1000000001GHz", want: "past the limit of 1e+12MHz"},
	{limit: "MaxWatts", set: hostsKey + ".power.max=1000001kW", want: "past the limit of 1e+09W"},
	{limit: "MaxIntensity", set: "topology.clusters.carbon=1000001", want: "at most 1000000"},
	{limit: "MaxIntensity in a file", set: "topology.clusters.carbon=c.csv", file: "c.csv", content: literal("timestamp,carbon_intensity\n2024-03-01,1000001\n"),
		want: "from 0 to 1000000"},
	{limit: "MaxEnergy", set: "topology.clusters.battery={capacity: 1000000001kWh, charge_power: 1kW, policy: carbon}", want: "past the limit of 1e+09kWh"},
	{limit: "MaxPrice", set: "topology.clusters.price=1000001", want: "1000000"},
	{limit: "MaxPace", set: hostsKey + ".pace=10001", want: "at most 10000"},

	{limit: "MaxTasks", set: "workload={generate: {tasks: 100000001}}", want: "at most 100000000"},
	{limit: "MaxTasks by rate", set: "workload={generate: {rate: 1/s, span: 100000001s}}", want: "past the limit of 100000000"},
	{limit: "MaxTasks in text", file: "t.csv", content: zipped(traceHeader+"\n", "0,1,1\n", 100_000_001), want: "past the limit of 100000000 tasks"},
	{limit: "MaxTasks in Parquet", file: "t.csv", content: claiming(100_000_001, "submit", "duration", "cores"), want: "past the limit of 100000000 tasks"},
	{limit: "MaxFragments", set: "workload=.", file: "fragments.parquet", content: claiming(2_000_000_001, "id", "duration", "cpu_mhz"),
		want: "past the limit of 2000000000 fragments"},
	{limit: "MaxRequests", file: "t.csv", content: padded(traceHeader+",memory_mib,replicas\n0,1,1,1,1\n", "0,1,1,1e12,1000000\n", 4), want: "past the limit of 4e+18 MiB"},
	{limit: "MaxReplicas", file: "t.csv", content: literal(traceHeader + ",replicas\n0,1,1,1000001\n"), want: "from 1 to 1000000"},
	{limit: "MaxReplicas drawn", set: "workload={generate: {replicas: 1000001}}", want: "from 1 to 1000000 replicas"},

	{limit: "MaxTime", set: "until=365000d1ms", want: "past the limit of 1000 years"},
	{limit: "MaxTime of a task", file: "t.csv", content: literal(traceHeader + "\n0,365001d,1\n"), want: "past the limit of 1000 years"},
	{limit: "MaxTime reached", file: "t.csv", content: literal(traceHeader + "\n0,1,4\n0,365000d,4\n"), want: "past the limit of 1000 years"},
	{limit: "MaxRuns", set: "seeds=100001", want: "past the limit of 100000 runs"},
	{limit: "MaxRuns far", file: "e.yaml", content: literal(smallExperiment + "seeds: 100000000000\n"), want: "past the limit of 100000 runs"},
	{limit: "MaxRuns in a sweep", file: "e.yaml", content: literal(smallExperiment + "seeds: 11\nsweep: {max_failures: {from: 1, to: 9091, step: 1}}\n"),
		want: "past the limit of 100000 runs"},
	{limit: "MaxSizes", command: "size e.yaml --vary max_failures=1..1000002 --target wait_p95_s<=1", want: "past the limit of 1000001 values"},
	{limit: "MaxSampleRows", command: "validate e.yaml --set output.interval=1ms --set until=1000000001ms", want: "past the limit of 1000000000"},
	{limit: "MaxSampleRows of hosts", command: "validate e.yaml --set output.tables=host_samples --set until=5000001m", set: hostsKey + ".count=1000",
		want: "past the limit of 1000000000"},
	{limit: "MaxSampleRows reached", set: "output.interval=1ms", file: "t.csv", content: literal(traceHeader + "\n0,1000000001ms,1\n"),
		want: "past the limit of 1000000000 rows"},

	{limit: "MaxOutages", command: "run e.yaml --set until=10000000001s", set: "failures={mtbf: 900ms, mttr: 100ms}", want: "past the limit of 10000000000"},
	{limit: "MaxOutages of a share", command: "run e.yaml --set until=10000000001s", set: "failures={mtbf: 900ms, mttr: 100ms, share: 0}",
		want: "past the limit of 10000000000"},
	{limit: "MaxOutages of a trace", command: "run e.yaml --set until=10000000001s", set: "failures={trace: f.csv}", file: "f.csv",
		content: literal("failure_interval,failure_duration,failure_intensity\n900,100,1\n"), want: "past the limit of 10000000000"},
	{limit: "MaxFailingHosts", command: "run e.yaml --set " + hostsKey + ".count=9901", set: "failures=[" + strings.Repeat("{mtbf: 1d, mttr: 1h},", 1010) + "]",
		want: "past the limit of 10000000"},
	{limit: "MaxSeriesRows of carbon", set: "topology.clusters.carbon=c.gz", file: "c.gz", content: zipped("timestamp,carbon_intensity\n", "2024-03-01,1\n", 10_000_001),
		want: "past the limit of 10000000 for a carbon trace"},
	{limit: "MaxSeriesRows of failures", set: "failures={trace: f.gz}", file: "f.gz", content: zipped("host,start,end\n", "h-0,1,2\n", 10_000_001),
		want: "past the limit of 10000000 for a file of failures"},

	{limit: "MaxSettingsBytes", file: "e.yaml", content: padded(smallExperiment, "#", 8<<20+1-len(smallExperiment)), want: "past the limit of 8 MiB"},
	{limit: "MaxSettingsBytes in JSON", command: "import opendc e.json", file: "e.json", content: padded("{}", " ", 8<<20-1), want: "past the limit of 8 MiB"},
	{limit: "MaxValues", file: "e.yaml", content: padded("", "- 1\n", 1_000_000), want: "past the limit of 1000000 values"},
	{limit: "MaxValues by aliases", file: "e.yaml", content: literal("a: &a [" + strings.Repeat("1,", 999) + "]\nb: [" + strings.Repeat("*a,", 999) + "]\n"),
		want: "past the limit of 1000000 values"},
	{limit: "MaxSettingsText", file: "e.yaml", content: padded("- &a "+strings.Repeat("x", 1<<20)+"\n", "- *a\n", 127), want: "past the limit of 128 MiB"},
	{limit: "MaxDepth", file: "e.yaml", content: literal(nested(65)), want: "past the limit of 64 levels"},
	{limit: "MaxDepth by an alias", file: "e.yaml", content: literal("a: &a [*a]\n"), want: "past the limit of 64 levels"},
	{limit: "MaxDepth in JSON", command: "run e.json", file: "e.json", content: literal(nested(65)), want: "past the limit of 64 levels"},
	{limit: "MaxDepth in a flag", set: "name=" + nested(65), want: "past the limit of 64 levels"},
	{limit: "MaxKey", file: "e.yaml", content: literal(strings.Repeat("k", 1001) + ": 1\n"), want: "past the limit of 1000 bytes"},
	{limit: "MaxImports", command: "run e.json", file: "e.json", content: literal(`{"topologies": [` + strings.Repeat(`{"importFrom": "empty.json"},`, 10_001) + `{}]}`),
		want: "past the limit of 10000"},
	{limit: "MaxOpenDCGroups", command: "run e.json", file: "e.json",
		content: literal(`{"topologies": [{"clusters": [{"count": 50001, ` + opendcCluster + `}]}], "workloads": [{"type": "trace", "source": "t.csv"}]}`),
		want:    "past the limit of 50000 groups"},

	{limit: "MaxLine", file: "t.csv", content: padded(traceHeader+"\n0,1,1", " ", 4<<20-4), want: "t.csv:2: the line is past the limit of 4 MiB"},
	{limit: "MaxLine in SWF", file: "t.csv", content: padded(swfJob, ";", 4<<20+1), want: "t.csv:2: the line is past the limit of 4 MiB"},
	{limit: "MaxLine in sacct", file: "t.csv", content: padded(sacctJob, "n", 4<<20), want: "t.csv:2: the line is past the limit of 4 MiB"},
	{limit: "MaxExpanded", file: "t.csv", content: zipped(traceHeader+"\n", "0,1,1"+strings.Repeat(" ", 1018)+"\n", 1<<20+64), want: "past the limit of 1 GiB"},
	{limit: "MaxExpansion in Parquet", file: "t.csv", content: repeatedText(1<<20, 1025), want: "or 100 times the file's size"},
	{limit: "MaxBatsimBytes", file: "t.csv", content: zipped(`{"jobs": [`, " ", 512<<20-9), want: "past the limit of 512 MiB"},
	{limit: "MaxSlurmName", command: "init lab --from .", file: "slurm.conf",
		content: literal("NodeName=n CPUs=1\nPartitionName=" + strings.Repeat("p", 256) + " Nodes=n\n"), want: "past the limit of 255 bytes"},
	{limit: "MaxSlurmNodes", file: "t.csv", content: literal(sacctJob + "n[1-200001]\n"), want: "past the limit of 200000", warns: true},
}

func TestAnInputJustPastALimitIsRefusedWithin2GiB(t *testing.T) {
	program := filepath.Join(t.TempDir(), "simctl") // This test's own may carry the race detector's memory.
	succeed(t, exec.Command("go", "build", "-pgo=off", "-buildvcs=false", "-o", program, "./simctl"))
	for _, c := range excesses {
		t.Run(c.limit, func(t *testing.T) {
			dir := t.TempDir()
			for name, text := range map[string]string{
				"e.yaml": smallExperiment, "t.csv": traceHeader + "\n0,1,1\n", "empty.json": "{}", "tasks.parquet": claiming(1, "submit", "duration", "cores")(),
				"jobs.txt": sacctJob + "n\n",
			} {
				writeFile(t, filepath.Join(dir, name), text)
			}
			if c.file != "" {
				writeFile(t, filepath.Join(dir, c.file), c.content())
			}
			args := []string{"run", "e.yaml"}
			if c.command != "" {
				args = strings.Fields(c.command)
			}
			if c.set != "" {
				args = append(args, "--set", c.set)
			}
			// The cap is on data, since Go reserves far more addresses than it uses.
			command := exec.Command("sh", append([]string{"-c", `ulimit -d 2097152 && exec "$0" "$@"`, program}, args...)...)
			command.Dir = dir
			status := 2
			if c.warns {
				status = 0
			}
			fail(t, command, status, regexp.QuoteMeta(c.want)+`\b`)
		})
	}
}

func TestEachLimitIsTried(t *testing.T) {
	constants := regexp.MustCompile(`(?m)^\t(Max\w+) `).FindAllStringSubmatch(readProject(t, "internal/units/limits.go"), -1)
	if len(constants) == 0 {
		t.Fatal("found no constants")
	}
	for _, constant := range constants {
		if !slices.ContainsFunc(excesses, func(c excess) bool { return strings.Fields(c.limit)[0] == constant[1] }) {
			t.Errorf("nothing tries %s", constant[1])
		}
		if !strings.Contains(readProject(t, "cmd/limits_test.go"), "units."+constant[1]) {
			t.Errorf("the manual is not held to %s", constant[1])
		}
	}
}

func TestTheManualStatesTheLimits(t *testing.T) {
	const mib, gib = 1 << 20, 1 << 30
	want := map[string][]float64{
		"Hosts":                                {units.MaxHosts, units.MaxHostName},
		"A host, or a replica":                 {units.MaxCores.Float(), float64(units.MaxMemory >> 40), units.MaxGPUs.Float()},
		"A speed, a power, a carbon intensity": {float64(units.MaxMHz), float64(units.MaxWatts), units.MaxIntensity},
		"A workload":                           {units.MaxTasks, units.MaxFragments},
		"All its requests together":            {units.MaxRequests},
		"Replicas of a task":                   {units.MaxReplicas},
		"Simulated time, and any duration":     {float64(units.MaxTime) / float64(365*units.Day)},
		"Runs in a sweep, seeds included":      {units.MaxRuns},
		"Values that `size` chooses among":     {units.MaxSizes},
		"Rows in a run's table of samples":     {units.MaxSampleRows},
		"Failures":                             {units.MaxOutages, units.MaxFailingHosts},
		"A pace":                               {units.MaxPace},

		"A battery's capacity, the price of a kWh":                  {float64(units.MaxEnergy), units.MaxPrice},
		"Rows in a file of carbon, prices, caps, paces or failures": {units.MaxSeriesRows},

		"A YAML file, or a JSON file of OpenDC's":             {units.MaxSettingsBytes / mib, units.MaxDepth, units.MaxKey, units.MaxValues, units.MaxSettingsText / mib},
		"An experiment of OpenDC's":                           {units.MaxImports, units.MaxOpenDCGroups},
		"A line of a table or log":                            {units.MaxLine / mib},
		"What a gzip or Parquet file expands to":              {units.MaxExpanded / gib, units.MaxExpansion},
		"A Batsim workload":                                   {units.MaxBatsimBytes / mib},
		"Nodes named in a Slurm dump, summed over partitions": {units.MaxSlurmNodes},

		"The name of a Slurm site's partition, QOS, account or user": {units.MaxSlurmName},
	}
	stated := map[string][]float64{}
	for _, row := range regexp.MustCompile(`(?m)^\| (.+) \| (.+) \|$`).FindAllStringSubmatch(readProject(t, "docs/limits.md"), -1) {
		for _, figure := range regexp.MustCompile(`\d[\d,e]*`).FindAllString(row[2], -1) {
			stated[row[1]] = append(stated[row[1]], surely(units.ParseNumber(strings.ReplaceAll(figure, ",", ""))))
		}
	}
	if diff := cmp.Diff(want, stated); diff != "" {
		t.Errorf("docs/limits.md (-constants +stated):\n%s", diff)
	}
}

func readProject(t *testing.T, path string) string {
	text, err := os.ReadFile(testenv.Root(path))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func surely[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

func literal(text string) func() string { return func() string { return text } }

func padded(head, unit string, n int) func() string {
	return func() string { return head + strings.Repeat(unit, n) }
}

func nested(levels int) string {
	return strings.Repeat("[", levels) + "1" + strings.Repeat("]", levels)
}

// zipped is padded in gzip, whose members may follow each other: one block is compressed once.
func zipped(head, unit string, n int) func() string {
	member := func(text string) string {
		var packed strings.Builder
		w := gzip.NewWriter(&packed)
		surely(surely(w.Write([]byte(text))), w.Close())
		return packed.String()
	}
	return func() string {
		each := 1 << 20 / len(unit)
		return member(head) + strings.Repeat(member(strings.Repeat(unit, each)), n/each) + member(strings.Repeat(unit, n%each))
	}
}

// ones returns Parquet in which the named columns are 1 in each row.
func ones(rows int, names []string, more ...pq.Column[int]) []byte {
	for _, name := range names {
		more = append(more, pq.Int(name, "", "", func(*int) int { return 1 }))
	}
	var data bytes.Buffer
	w := pq.NewWriter(&data, more, nil)
	for row := range rows {
		surely(0, w.Write(&row))
	}
	surely(0, w.Close())
	return data.Bytes()
}

// claiming is Parquet of one row, whose footer counts so many.
func claiming(rows int64, names ...string) func() string {
	return func() string {
		data := ones(1, names)
		footer := surely(file.NewParquetReader(bytes.NewReader(data))).MetaData()
		changed := bytes.NewBuffer(data[:len(data)-8-footer.Size()])
		footer.NumRows, footer.RowGroups[0].NumRows = rows, rows
		size := surely(footer.WriteTo(changed, nil))
		return string(binary.LittleEndian.AppendUint32(changed.Bytes(), uint32(size))) + "PAR1"
	}
}

// repeatedText is a Parquet trace whose rows share one long text, which its dictionary holds once.
func repeatedText(length, rows int) func() string {
	return func() string {
		tenant := pq.Enum("tenant", "", []string{strings.Repeat("x", length)}, func(*int) int32 { return 0 })
		return string(ones(rows, strings.Split(traceHeader, ","), tenant))
	}
}
