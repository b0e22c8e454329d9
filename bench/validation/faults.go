package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A fault is a mistake that the simulator might have had: one replacement in its source. It names
// no file, so code may move; right is just long enough to occur once in the project.
type fault struct {
	what         string
	right, wrong string
	cases        []string // each must notice it
}

// source finds the file that the fault belongs in, below the working directory, and returns its faulty text.
func (f fault) source() (path string, faulty []byte, err error) {
	var found []string
	err = filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name == "bench" || name == ".git" || entry.Name() == "testdata":
			if entry.IsDir() {
				return fs.SkipDir
			}
		case strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go"):
			text, err := os.ReadFile(name)
			for range strings.Count(string(text), f.right) {
				found, faulty = append(found, name), []byte(strings.Replace(string(text), f.right, f.wrong, 1))
			}
			return err
		}
		return nil
	})
	if err != nil {
		return "", nil, err
	} else if len(found) != 1 {
		return "", nil, fmt.Errorf("found %q in %q, want it once; update bench/validation/faults.go", f.right, found)
	}
	return found[0], faulty, nil
}

// faults are chosen to leave a simulator that runs without complaint, and most to leave it nearly right.
var faults = []fault{
	{
		what: "Gaps between arrivals are uniform, with the right mean", cases: []string{"mm1"},
		right: "gaps.ExpFloat64()", wrong: "2 * gaps.Float64()",
	}, {
		what: "Exponential draws are 2% too long", cases: []string{"mm1", "mmc"},
		right: "Rate: 1 / d.Mean()", wrong: "Rate: 1 / (1.02 * d.Mean())",
	}, {
		what: "The queue serves the newest task first", cases: []string{"mm1", "mmc"},
		right: "inOrder.Key = tasktree.Key{Ready: t.Ready", wrong: "inOrder.Key = tasktree.Key{Ready: -t.Ready",
	}, {
		what: "A host lends one core more than it has", cases: []string{"mmc", "erlang-b"},
		right: "overcommit(capacity.Cores, r.Cores)", wrong: "overcommit(capacity.Cores, r.Cores) + units.Core",
	}, {
		what: "Gamma draws have the right mean and 10% less variance", cases: []string{"mg1"},
		right: "Alpha: d.Shape, Beta: 1 / float64(d.Scale)", wrong: "Alpha: d.Shape / 0.9, Beta: 1 / (0.9 * float64(d.Scale))",
	}, {
		what: "Tasks wait a second longer than max_wait", cases: []string{"erlang-b"},
		right: "MaxWait: s.MaxWait", wrong: "MaxWait: new(*s.MaxWait + units.Second)",
	}, {
		what: "Priorities 2 and 3 rank alike", cases: []string{"priority"},
		right: "return ^t.Priority", wrong: "return ^min(t.Priority, 2)",
	}, {
		what: "An overloaded host supplies 2% more than it has", cases: []string{"sharing"},
		right: "fairLevel(h.loads, cpu, capacity[cpu])", wrong: "fairLevel(h.loads, cpu, 1.02*capacity[cpu])",
	}, {
		what: "A waking host draws what a sleeping one does", cases: []string{"setup"},
		right: "s.set(host, topology.Waking)", wrong: "s.set(host, topology.Waking); s.meter.SetState(s.now, host, topology.Asleep)",
	}, {
		what: "A host stays awake 10% longer than it should", cases: []string{"setup"},
		right: ".since + g.After", wrong: ".since + g.After*11/10",
	}, {
		what: "A task's wait is only its last stretch", cases: []string{"little"},
		right: "t.record.Wait +=", wrong: "t.record.Wait =",
	}, {
		what: "A task's run time is only its last attempt", cases: []string{"little"},
		right: "t.record.Run +=", wrong: "t.record.Run =",
	}, {
		what: "Hosts are new at time zero", cases: []string{"availability"},
		right: "-units.Time(head)", wrong: "-units.Time(0 * head)",
	}, {
		what: "An outage that outlasts the run is not counted as downtime", cases: []string{"availability"},
		right: "if r.hosts[host].downs > 0 {", wrong: "if false {",
	}, {
		what: "A checkpoint counts from its start", cases: []string{"checkpoints"},
		right: "elapsed/cycle*c.Interval", wrong: "(elapsed+c.Duration)/cycle*c.Interval",
	}, {
		what: "A failure loses only half of the unsaved work", cases: []string{"checkpoints"},
		right: "p.save(saved)", wrong: "p.save(saved + lost/2)",
	}, {
		what: "A task uses what its first fragment does, throughout", cases: []string{"surf"},
		right: "f := s.Fragments[next]", wrong: "f := s.Fragments[next]\nf.CPU = s.Fragments[l.attempt.Task.Fragments.From].CPU",
	}, {
		what: "The carbon intensity is an hour late", cases: []string{"surf"},
		right: "[i+1] - origin.UnixMilli()", wrong: "[i+1] - origin.Add(-time.Hour).UnixMilli()",
	}, {
		what: "EASY never backfills past the reserved start", cases: []string{"kth"},
		right: "r.surplusBeside(t) >= 0", wrong: "false",
	}, {
		what: "The scheduler knows the true durations", cases: []string{"kth"},
		right: "Length(source.Estimate)", wrong: "Length(source.Duration)",
	},
}
