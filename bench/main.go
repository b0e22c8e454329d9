//go:build unix

// Bench builds simctl, times it as a whole process, and prints the tables of
// docs/speed.md, which gives the method. From the project's root:
//
//	go run ./bench [FLAGS] [SECTION or WORKLOAD...]
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/simctl/simctl/internal/input"
)

// A section measures one table.
type section struct {
	name    string
	measure func(*bench) (table, error)
	usual   bool // it runs when nothing is named
}

// guideSection makes a file, and has no figures for the manual.
const guideSection = "pgo"

var sections = []section{
	{"workloads", (*bench).againstOpenDC, true},
	{"floors", (*bench).floors, true},
	{"sweep-of-ten", (*bench).sweepOfTen, true},
	{"presets", (*bench).presets, true},
	{"audit", (*bench).audit, true},
	{"scaling", (*bench).scaling, true},
	{"memory", (*bench).memory, true},
	{"deep-queues", (*bench).deepQueues, true},
	{"sweeps", (*bench).sweeps, false},
	{"report", (*bench).reports, false},
	{guideSection, (*bench).refreshGuide, false},
	{"features", (*bench).features, false},
	{"gangs", (*bench).gangs, false},
	{"slurm", (*bench).slurm, false},
}

// A bench is the settings and the scratch folder of one invocation.
type bench struct {
	runs, openDCRuns, presetRuns int
	shared, openDC, manual       string
	presetNames                  []string // empty: all
	workloads                    []workload

	scratch string // holds the programs, the generated traces, and results until they are checked
}

func main() {
	var b bench
	flag.IntVar(&b.runs, "runs", 5, "how many times simctl runs each case")
	flag.IntVar(&b.openDCRuns, "opendc-runs", 1, "how many times OpenDC runs each workload")
	flag.IntVar(&b.presetRuns, "preset-runs", 1, "how many times simctl runs each case of the section presets")
	flag.StringVar(&b.shared, "shared", filepath.Join("..", "shared"), "the `folder` of public traces and reference experiments")
	flag.StringVar(&b.openDC, "opendc", "", "a `program` that runs the OpenDC experiment given as its argument (default: use recorded figures)")
	flag.StringVar(&b.manual, "write", "", "also put each table in its place in this `page`, such as docs/speed.md")
	flag.Func("presets", "the `names` of the presets to time and audit, with commas (default: all but those for GPUs)", func(names string) error {
		b.presetNames = strings.Split(names, ",")
		return nil
	})
	flag.Parse()
	if err := b.run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// run measures the named sections. One that fails does not stop the others.
func (b *bench) run(names []string) (err error) {
	if min(b.runs, b.openDCRuns, b.presetRuns) < 1 {
		return errors.New("-runs, -opendc-runs and -preset-runs must be 1 or more")
	}
	var chosen []section
	if chosen, b.workloads, err = choose(names); err != nil {
		return err
	}
	if b.shared, err = filepath.Abs(b.shared); err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "simctl-bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()
	if err := b.build(); err != nil {
		return err
	}
	fmt.Printf("%d cores, %s/%s, %s\n", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
	for _, s := range chosen {
		if failure := b.report(s); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", s.name, failure))
		}
	}
	return err
}

func (b *bench) report(s section) error {
	began := time.Now()
	t, err := s.measure(b)
	if err != nil {
		return err
	}
	fmt.Printf("\n## %s (%.0f s)\n\n%s", s.name, time.Since(began).Seconds(), t)
	if b.manual == "" || s.name == guideSection {
		return nil
	}
	page, err := os.ReadFile(b.manual)
	if err != nil {
		return err
	}
	filled, err := t.replace(string(page), s.name)
	if err != nil {
		return fmt.Errorf("%s: %w", b.manual, err)
	}
	return os.WriteFile(b.manual, []byte(filled), 0o666)
}

// choose sorts names into sections and workloads. With no workload named it gives all. With
// no section named it gives the usual ones, or if workloads are named just their comparison.
func choose(names []string) (chosen []section, work []workload, err error) {
	var known []string
	for _, s := range sections {
		known = append(known, s.name)
		if slices.Contains(names, s.name) || len(names) == 0 && s.usual {
			chosen = append(chosen, s)
		}
	}
	for _, w := range workloads {
		known = append(known, w.name)
		if slices.Contains(names, w.name) {
			work = append(work, w)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, nil, fmt.Errorf("unknown section or workload %q; %s", name, input.Suggest(name, known))
		}
	}
	if chosen == nil {
		chosen = sections[:1]
	}
	if work == nil {
		work = workloads
	}
	return chosen, work, nil
}
