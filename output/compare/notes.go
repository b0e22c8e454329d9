package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Note warns of something that the figures do not show.
type Note struct {
	// Kind is missing_runs, different_tasks, one_seed, seed_changed_nothing,
	// identical_settings, null_metric, one_replicate or overlapping_windows.
	Kind string `json:"kind"`
	Text string `json:"text"`
}

// mostListed bounds each list in a note.
const mostListed = 5

func (c *Comparison) note(kind, format string, args ...any) {
	c.Notes = append(c.Notes, Note{kind, fmt.Sprintf(format, args...)})
}

func (c *Comparison) addNotes(filled bool) {
	c.noteMissing()
	if !filled { // There, how many tasks complete is the question.
		c.noteTasks()
	}
	c.noteOverlap()
	if where, found := c.where(func(s *Setting) bool { return len(c.replicates(s)) == 1 }); found && c.Replicates != "" {
		c.note("one_replicate", "There is only one value of %s%s, and so no interval.", c.Replicates, where)
	} else if found && c.isPartial() {
		c.note("one_seed", "Only one seed has finished%s, and so there is no interval.", cmp.Or(where, " for each setting that has any"))
	} else if found {
		c.note("one_seed", "There is only one seed%s, and so no interval. "+
			"If anything in the experiment is random, raise seeds to tell a difference from chance.", where)
	}
	if where, found := c.where((*Setting).ignoresSeed); found && c.Replicates != "" {
		c.note("seed_changed_nothing", "%s changed nothing%s, so its values are no replicates.", c.Replicates, where)
	} else if found && c.isPartial() {
		c.note("seed_changed_nothing", "The seed changed nothing%s, in the runs that have finished.", where)
	} else if found {
		c.note("seed_changed_nothing", "The seed changed nothing%s. An interval of no width shows that these runs repeat, "+
			"not that another workload would give the same.", where)
	}
	c.noteIdentical()
	c.noteNulls()
}

// isPartial reports whether runs are missing, of which a note must claim nothing.
func (c *Comparison) isPartial() bool {
	return slices.ContainsFunc(c.Settings, func(s *Setting) bool { return len(s.missing) > 0 })
}

func (c *Comparison) noteMissing() {
	var missing, finished int
	var gaps []string
	for _, s := range c.Settings {
		missing, finished = missing+len(s.missing), finished+len(s.finished)
		if len(s.missing) == 0 {
			continue
		}
		gap := c.name(s.missing)
		if len(c.Axes) > 0 {
			gap += " of " + s.name()
		}
		gaps = append(gaps, gap)
	}
	if missing > 0 {
		c.note("missing_runs", "Runs are missing, %d of %d: %s. The figures leave them out; simctl run does them.",
			missing, missing+finished, list(gaps, "; "))
	}
}

// noteTasks lets seeds differ where each draws its own workload and all of it completes.
func (c *Comparison) noteTasks() {
	var counts []float64
	underSeed := map[draw]float64{}
	var undone, unlike bool
	for _, s := range c.Settings {
		for _, seed := range s.finished {
			completed := valueOf(s.runs[seed], "completed")
			other, seen := underSeed[seed]
			undone = undone || completed != valueOf(s.runs[seed], "tasks")
			unlike = unlike || seen && other != completed
			counts, underSeed[seed] = append(counts, completed), completed
		}
	}
	switch {
	case undone && slices.Min(counts) != slices.Max(counts) && (unlike || c.Replicates == ""): // Windows differ in their tasks anyway.
		c.note("different_tasks", "Runs completed different numbers of tasks, from %.0f to %.0f. Waits count completed tasks only, "+
			"so they are not comparable: a setting can look better by leaving tasks undone.", slices.Min(counts), slices.Max(counts))
	case unlike:
		c.note("different_tasks", "Settings have different workloads, from %.0f to %.0f tasks. All tasks completed.",
			slices.Min(counts), slices.Max(counts))
	}
}

func (s *Setting) ignoresSeed() bool {
	return len(s.finished) > 1 && !slices.ContainsFunc(s.finished, func(seed draw) bool { return !slices.Equal(s.runs[seed], s.runs[s.finished[0]]) })
}

func (c *Comparison) noteIdentical() {
	var groups [][]*Setting
	for _, s := range c.Settings {
		i := slices.IndexFunc(groups, func(group []*Setting) bool { return !slices.ContainsFunc(group, s.differsFrom) })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], s)
	}
	var alike []string
	for _, group := range groups {
		if len(group) > 1 {
			alike = append(alike, list(names(group), " = "))
		}
	}
	if len(alike) > 0 && c.isPartial() {
		c.note("identical_settings", "Some settings gave identical results under the seeds that they have both finished: %s.", list(alike, "; "))
	} else if len(alike) > 0 {
		c.note("identical_settings", "Some settings gave identical results, in every column of the summary: %s. "+
			"What sets them apart has no effect on this workload and topology.", list(alike, "; "))
	}
}

// differsFrom is false if the settings share a seed, and agree under all that they share.
func (s *Setting) differsFrom(other *Setting) bool {
	shared := false
	for _, seed := range s.finished {
		if theirs, finished := other.runs[seed]; finished {
			shared = true
			if !slices.Equal(s.runs[seed], theirs) {
				return true
			}
		}
	}
	return !shared
}

func (c *Comparison) noteNulls() {
	for _, m := range c.Metrics {
		var finished, null int
		for _, s := range c.Settings {
			values, _, _ := s.observe(m.Name, s.finished)
			finished, null = finished+len(s.finished), null+len(s.finished)-len(values)
		}
		if null > 0 {
			c.note("null_metric", "%s is null in %d of %d runs, where it does not apply. Its figures leave those out.", m.Name, null, finished)
		}
	}
}

// where words the settings that pass a test as " for A, B", or as nothing if all that ran do.
func (c *Comparison) where(test func(*Setting) bool) (words string, found bool) {
	var passed []*Setting
	all := true
	for _, s := range c.Settings {
		if test(s) {
			passed = append(passed, s)
		} else if len(s.finished) > 0 {
			all = false
		}
	}
	if !all {
		words = " for " + list(names(passed), ", ")
	}
	return words, len(passed) > 0
}

func (s *Setting) name() string {
	labels := make([]string, len(s.Values))
	for i, v := range s.Values {
		labels[i] = v.Label
	}
	if len(labels) == 1 {
		return labels[0]
	}
	return "(" + strings.Join(labels, ", ") + ")"
}

func names(settings []*Setting) []string {
	names := make([]string, len(settings))
	for i, s := range settings {
		names[i] = s.name()
	}
	return names
}

func list[T any](items []T, separator string) string {
	var words []string
	for _, item := range items[:min(len(items), mostListed)] {
		words = append(words, fmt.Sprint(item))
	}
	text := strings.Join(words, separator)
	if len(items) > mostListed {
		text += fmt.Sprintf(" and %d more", len(items)-mostListed)
	}
	return text
}
