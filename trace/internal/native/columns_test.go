package native_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/simctl/simctl/trace/internal/formattest"
	"github.com/simctl/simctl/trace/tracefile"
)

type names = map[string]string

func TestStartAndEnd(t *testing.T) {
	formattest.Expect(t, "native", "submit,start,end,cores\n0,10,70,1\n1,,,1\n2,5,NA,1\n9,8,8,1\n", tracefile.Options{}, `
0 at 0 for 60: 1 x 1 cores, waited 10
3 at 9 for 0: 1 x 1 cores
file: dropped 2 of 4 rows (never started: 1; never ended: 1)
file:5: start: this is before the submission, or ages after it, so the task has no recorded wait; such tasks: 1`)

	const both = "submit,start,end,duration,cores,began\n0,10,70,5,1,20\n"
	for want, columns := range map[string]names{
		"0 at 0 for 5: 1 x 1 cores, waited 10":  nil,
		"0 at 0 for 60: 1 x 1 cores, waited 10": {"end": "end"},
		"0 at 0 for 50: 1 x 1 cores, waited 20": {"end": "end", "start": "began"},
		"0 at 0 for 5: 1 x 1 cores":             {"submit": "start"},
	} {
		formattest.Expect(t, "native", both, tracefile.Options{Columns: columns}, want)
	}
	formattest.Expect(t, "native", "start,end,cores\n5,7,1", tracefile.Options{Columns: names{"submit": "start"}}, "0 at 0 for 2: 1 x 1 cores")
	formattest.Refuse(t, "native", names{
		"submit,start,end,cores\n0,10,9,1":               `file:2: end: found "9", want a time from the task's start`,
		"submit,start,end,cores\n0,2024-03-01,9,1":       "file:2: start:",
		"submit,end,cores\n0,9,1":                        `no column "duration"`,
		"id,submit,start,end,cores\n,0,0,1,1\n0,0,0,1,1": `"0" is also the id`,
	})
}

func TestJobsThatNeverRanAsPythonWritesThem(t *testing.T) {
	formattest.Expect(t, "native", "submit,start,end,total_cores,replicas\n0,None,None,1,1\n0,1,NaT,1,1\n0,1,1,0,0\n0,1,3,4,2\n", tracefile.Options{}, `
3 at 0 for 2: 2 x 2 cores, waited 1
file: dropped 3 of 4 rows (never started: 2; never ended: 1)`)
}

func TestABadStartBesideADurationStopsNoRun(t *testing.T) {
	got, warnings, err := read(save(t, "submit,duration,cores,start\n0,1,1,cold\n0,1,1,3\n"))
	if err != nil || len(warnings) != 1 || !strings.Contains(warnings[0], `"cold"`) || got.Tasks[1].RecordedWait != 3000 {
		t.Errorf("got %v, %q, %v", got, warnings, err)
	}
}

func TestATaskMayEndAsTheClocksGoBack(t *testing.T) {
	path := save(t, "submit,start,end,cores\n2024-10-27 01:00,2024-10-27 02:50,2024-10-27 02:10,1\n")
	got, err := tracefile.Read(path, tracefile.Options{Timezone: "Europe/Amsterdam"})
	if err != nil || got.Trace.Tasks[0].Duration.Seconds() != 20*60 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestTotalsAreSharedAmongReplicas(t *testing.T) {
	formattest.Expect(t, "native", `total_cores,total_memory_gib,total_gpus,replicas,submit,duration
16,8,4,2,0,1
10,1,4,3,0,1
1,,1.5,3,0,1
1,,1,,0,1`, tracefile.Options{}, `
0 at 0 for 1: 2 x 8 cores, MiB 4096, gpus 2
1 at 0 for 1: 3 x 3.334 cores, MiB 342, gpus 2
2 at 0 for 1: 3 x 0.334 cores, gpus 0.5
3 at 0 for 1: 1 x 1 cores, gpus 1
file:3: total_gpus: 4 GPUs do not divide among 3 replicas, so each gets 2; such tasks: 1`)

	const text = "submit,duration,replicas,cores,total_cores\n0,1,2,4,100\n"
	formattest.Expect(t, "native", text, tracefile.Options{}, "0 at 0 for 1: 2 x 4 cores")
	formattest.Expect(t, "native", text, tracefile.Options{Columns: names{"total_cores": "cores"}}, "0 at 0 for 1: 2 x 2 cores")
	for want, o := range map[string]tracefile.Options{
		"found both cores and total_cores": {Columns: names{"cores": "a", "total_cores": "b"}},
		"give one for gpus":                {Defaults: names{"total_gpus": "1"}},
		"want one of the units":            {Units: names{"duration": "date"}},
	} {
		if err := o.Check(); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestDistinctHosts(t *testing.T) {
	path := save(t, "submit,duration,cores,distinct_hosts\n0,1,1,no\n0,1,1,\n")
	got, err := tracefile.Read(path, tracefile.Options{Defaults: names{"distinct_hosts": "true"}})
	if err != nil || got.Trace.Tasks[0].DistinctHosts || !got.Trace.Tasks[1].DistinctHosts {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAnUnreadResourceGetsOneWarning(t *testing.T) {
	for header, want := range (names{
		"cores,gpu_num": `{gpus: "gpu_num"}`, "cores,NumGPUs": "{gpus:", "cores,gpu": "{gpus:", "cores,gpus_per_node": "{gpus:",
		"cores,ReqMem": "{memory:", "cores,ram_gb": "{memory:", "cores,mem_per_cpu": "{memory:", "ncpus": "{cores:",
		"cores,node_num": "{replicas:", "cores,gpus,mig_1g.5gb": "slices", "cores,gpus,gpu_slices": "slices",
		"cores,gpu_type": "", "cores,cpu_num": "", "cores,total_gpus,gpu_num": "", "cores,member": "", "cores,program": "",
		"cores,node": "", "credit_score": "", "cores,gpu_util": "", "cores,endpoint,start_time,total": "", "cores,migrated": "",
	}) {
		got, err := tracefile.Read(save(t, "submit,duration,"+header+"\n"), tracefile.Options{Defaults: names{"cores": "1"}})
		if err != nil {
			t.Fatal(err)
		}
		if len(got.Warnings) != min(len(want), 1) || !strings.Contains(strings.Join(got.Warnings, ""), want) {
			t.Errorf("%s: got %q, want %s", header, got.Warnings, want)
		}
	}
}

func TestDatesInDigitsAlone(t *testing.T) {
	const text, seconds = "submit,duration,cores\n20240301,1,1\n20240401,1,1\n", "0 at 0 for 1: 1 x 1 cores\n1 at 100 for 1: 1 x 1 cores"
	formattest.Expect(t, "native", text, tracefile.Options{}, seconds+`
file:2: submit: 20240301 is read as seconds, but like every number in this column it could be a date; if these are dates, set units: {submit: date}, and if seconds, units: {submit: s}`)
	formattest.Expect(t, "native", text, tracefile.Options{Units: names{"submit": "s"}}, seconds)
	formattest.Expect(t, "native", strings.ReplaceAll(text, "01,", "41,"), tracefile.Options{}, seconds)
	formattest.Expect(t, "native", text+"20240301000130,1,1", tracefile.Options{Units: names{"submit": "date"}, Timezone: "Asia/Tokyo"}, `
origin 2024-02-29 15:00:00
0 at 0 for 1: 1 x 1 cores
2 at 90 for 1: 1 x 1 cores
1 at 2.6784e+06 for 1: 1 x 1 cores`)
	formattest.Refuse(t, "native", names{"submit,duration,cores\n20240301143000,1,1": "set units: {submit: date}"})
}
