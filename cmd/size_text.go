package cmd

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/simctl/simctl/experiments/search"
	"github.com/simctl/simctl/internal/format"
)

// describe gives the answers first, and then the evidence for each.
func (s *sized) describe(took time.Duration) string {
	text := s.headline() + "\n"
	for _, a := range s.Answers {
		if len(s.Axes) > 0 {
			text += "With " + s.combination(a) + ":\n\n"
		}
		text += s.table(a) + "\n" + strings.Join(s.notes(a), "\n") + "\n\n"
	}
	runs := format.Count(len(s.results)+s.beside, "run")
	switch s.simulated {
	case 0:
		text += "All " + runs + " were done before."
	case len(s.results) + s.beside:
		text += fmt.Sprintf("Took %s for %s.", format.Span(took.Seconds()), runs)
	default:
		text += fmt.Sprintf("Took %s for %s of %s.", format.Span(took.Seconds()), format.Commas(s.simulated), runs)
	}
	return text + linef(" Results are in %s", s.experiment.Out) + "For a plot:\n  simctl report " + format.ShellWord(s.experiment.Out) + "\n"
}

func (s *sized) headline() string {
	var targets []string
	for _, t := range s.Targets {
		targets = append(targets, t.Text)
	}
	goal := strings.Join(targets, " and ")
	if seeds := len(s.Answers[0].Trials[0].Outcomes); seeds > 1 {
		goal += fmt.Sprintf(" under each of %d seeds", seeds)
	}
	name, key, values := s.experiment.Name, s.Range.Key, s.Range.Values
	if len(s.Axes) == 0 {
		if best := s.Answers[0].Smallest(); best != nil {
			text := fmt.Sprintf("%s: %s is the smallest %s found to meet %s.\n", name, s.Value(best), key, goal)
			if accuracy := accuracyOf(s.Answers[0]); accuracy != nil {
				text += fmt.Sprintf("Error of the mean wait against the recorded one, at the present size: %s.\n", accuracy.All.Gap())
			}
			return text
		}
		return fmt.Sprintf("%s: NO VALUE of %s from %s to %s was found to meet %s.\n", name, key, values[0], values[len(values)-1], goal)
	}
	var header []string
	for _, axis := range s.Axes {
		header = append(header, axis.Key)
	}
	table, caveats := format.Cells{append(header, s.setting())}, []string{""}
	for _, a := range s.Answers {
		var row []string
		for _, value := range a.Values {
			row = append(row, value.Label)
		}
		answer := "NONE"
		if best := a.Smallest(); best != nil {
			answer = s.Value(best)
		}
		table, caveats = append(table, append(row, answer)), append(caveats, s.caveat(a))
	}
	return fmt.Sprintf("%s: the smallest %s found to meet %s:\n\n%s", name, key, goal, annotated(table.Align(len(s.Axes)), caveats))
}

// caveat is the notes on an answer in a few words.
func (s *sized) caveat(a *search.Answer) string {
	var words []string
	if safer := a.Safer(); safer != nil {
		words = append(words, "not monotonic: safer from "+s.Value(safer))
	} else if !a.Monotonic() {
		words = append(words, "not monotonic")
	}
	if len(a.Stragglers) > 0 {
		words = append(words, "not for each partition")
	}
	if accuracy := accuracyOf(a); accuracy != nil {
		words = append(words, "error at the present size: "+accuracy.All.Gap().String())
	}
	return strings.Join(words, "; ")
}

func (s *sized) combination(a *search.Answer) string {
	var pairs []string
	for i, value := range a.Values {
		pairs = append(pairs, s.Axes[i].Key+"="+format.OneLine(value.Label))
	}
	return strings.Join(pairs, ", ")
}

// table has a line for each value tried, with the least and the most of each figure over the seeds.
func (s *sized) table(a *search.Answer) string {
	header := []string{s.setting()}
	for _, target := range s.Targets {
		header = append(header, target.Subject)
	}
	billed := s.billed(a)
	table, verdicts := format.Cells{slices.Concat(header, billed, []string{"not completed"})}, []string{""}
	for _, t := range a.Trials {
		row := []string{s.Value(t)}
		for i, target := range s.Targets {
			row = append(row, spread(t.Readings[i].Figures, target.Spell))
		}
		for _, metric := range billed {
			row = append(row, spread(overSeeds(t, metric), format.Figure))
		}
		var undone []float64
		for _, result := range t.Outcomes {
			f := figures{result.Record.Summary}
			undone = append(undone, f.value("tasks")-f.value("completed"))
		}
		table, verdicts = append(table, append(row, spread(undone, format.Figure))), append(verdicts, s.verdict(a, t))
	}
	return annotated(table.Align(0), verdicts)
}

// annotated puts a remark after each line of a table.
func annotated(table string, remarks []string) string {
	var text string
	for i, line := range slices.Collect(strings.Lines(table)) {
		text += strings.TrimRight(strings.TrimSuffix(line, "\n")+"  "+remarks[i], " ") + "\n"
	}
	return text
}

func spread(xs []float64, write func(float64) string) string {
	if len(xs) == 0 {
		return "-"
	}
	low, high := write(slices.Min(xs)), write(slices.Max(xs))
	if low == high {
		return low
	}
	return low + " to " + high
}

func (s *sized) verdict(a *search.Answer, t *search.Trial) string {
	switch {
	case t == a.Smallest():
		return "passes: the smallest"
	case t.Passes():
		return "passes"
	}
	return "fails: " + strings.Join(s.causes(t), "; ")
}

// causes says why a trial fails.
func (s *sized) causes(t *search.Trial) []string {
	causes := []string{}
	for _, loss := range t.Losses {
		causes = append(causes, format.Commas(loss.Tasks)+" "+loss.State)
	}
	for i, target := range s.Targets {
		add := func(seeds int, pattern string) {
			if cause := fmt.Sprintf(pattern, target.Subject); seeds == len(t.Outcomes) {
				causes = append(causes, cause)
			} else if seeds > 0 {
				causes = append(causes, fmt.Sprintf("%s (%d of %d seeds)", cause, seeds, len(t.Outcomes)))
			}
		}
		add(t.Readings[i].Missed, "%s")
		add(t.Readings[i].Null, "%s is null")
		add(t.Readings[i].CutOff, "%s once unfinished tasks count")
	}
	return causes
}
