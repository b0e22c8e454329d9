// Validation sets simctl against queueing theory and other simulators, and prints the results
// of docs/validation.md, which gives the method. From the project's root:
//
//	go run ./bench/validation [-data DIR] [-seeds SEEDS] [-break] [CASE...]
//
// The program exits with 1 if a check fails or a fault goes unnoticed, and with 2 if it cannot tell.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"

	"github.com/simctl/simctl/internal/input"
)

// A validation is the settings of one invocation.
type validation struct {
	cases       []testCase
	data, seeds string // empty if not given
	out         io.Writer
}

// errFailed is a finding, as opposed to a failure to find out.
var errFailed = errors.New("failed")

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := command(ctx, os.Args[1:], os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "validation:", err)
		if errors.Is(err, errFailed) {
			os.Exit(1)
		}
		os.Exit(2)
	}
}

func command(ctx context.Context, args []string, out io.Writer) error {
	v, flags := validation{out: out}, flag.NewFlagSet("validation", flag.ExitOnError)
	flags.StringVar(&v.data, "data", "", "the `folder` of public traces (default: leave out the cases that need them)")
	flags.StringVar(&v.seeds, "seeds", "", "other `seeds` for the cases against theory, such as '{from: 100, to: 129, step: 1}'")
	breaking := flags.Bool("break", false, "then build the simulator with one fault after another, and see that the cases notice")
	if err := flags.Parse(args); err != nil {
		return err
	}
	chosen, err := choose(flags.Args())
	if err != nil {
		return err
	}
	if _, err := os.Stat(casesFolder); err != nil {
		return fmt.Errorf("%w; run this from the project's root", err)
	}
	for _, c := range chosen {
		if c.inputs != nil && v.data == "" {
			fmt.Fprintln(out, c.leftOut())
			continue
		}
		if _, err := c.inputsIn(v.data); err != nil { // before minutes go to the other cases
			return err
		}
		v.cases = append(v.cases, c)
	}
	if v.cases == nil {
		return errors.New("no case can run without -data")
	}
	// That a case fails on a fault shows something only if it holds without.
	if err := v.checkCases(ctx); err != nil || !*breaking {
		return err
	}
	fmt.Fprintln(out)
	return v.tryFaults(ctx)
}

// choose returns the named cases, or all if none is named.
func choose(names []string) (chosen []testCase, err error) {
	var known []string
	for _, c := range cases {
		known = append(known, c.name)
		if len(names) == 0 || slices.Contains(names, c.name) {
			chosen = append(chosen, c)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("unknown case %q; %s", name, input.Suggest(name, known))
		}
	}
	return chosen, nil
}

// checkCases prints a row for each check, as soon as its case has run.
func (v *validation) checkCases(ctx context.Context) error {
	t := markdown{v.out, []int{12, 21, 21, 24, 17, 12}}
	t.head("Case", "Setting", "Figure", "Expected", "Simulated", "Holds")
	var total, failed int
	for _, c := range v.cases {
		sets, err := c.inputsIn(v.data)
		if err != nil {
			return err
		}
		if v.seeds != "" && c.inputs == nil {
			sets = append(sets, "seeds="+v.seeds)
		}
		checks, err := c.simulate(ctx, sets...)
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		for _, one := range checks {
			verdict := one.judge(widestMargin)
			expected, simulated := one.cells()
			t.row(c.name, one.setting, one.figure, expected, simulated, string(verdict))
			if total++; verdict != holds {
				failed++
			}
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d checks %w", failed, total, errFailed)
	}
	fmt.Fprintf(v.out, "\nAll %d checks hold. Each ± is a %.4g%% confidence interval over seeds.\n", total, 100*confidence)
	return nil
}
