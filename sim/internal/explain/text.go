package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
)

type causeWord struct {
	cause scheduler.Cause
	words string
}

// causeWords has a heading for each built-in cause.
var causeWords = []causeWord{
	{Parents, "its parents"},
	{Begin, "its time to begin"},
	{Throttle, "its array's throttle"},
	{Carbon, "high carbon"},
	{Price, "a high price"},
	{Quota, "its tenant's quota"},
	{Limit, "a limit"},
	{Share, "its tenant's share"},
	{NoRoom, "no room"},
	{Reservation, "a reservation"},
	{TaskAhead, "the task ahead"},
	{NextPass, "the next pass"},
	{Queue, "the queue's rule"},
}

// Text puts the story in words, as simctl explain prints it.
func (s *Story) Text() string {
	parts := []string{headline(s)}
	if len(s.Holds) > 0 {
		parts = append(parts, "What held it\n"+causeTotals(s.Holds))
	}
	heading := "What happened"
	if !s.Origin.IsZero() {
		heading += " (time zero is " + s.Origin.UTC().Format(time.RFC3339) + ")"
	}
	parts = append(parts, heading+"\n"+timeline(s).String())
	const most = 3 // A task may have had a hundred attempts.
	for i, a := range s.Attempts {
		if i < most-1 || i == len(s.Attempts)-1 {
			for _, choice := range a.Choices {
				parts = append(parts, tellChoice(s, a, choice))
			}
		}
	}
	if len(s.Attempts) > most {
		parts = append(parts, "--json has the choices of the attempts in between.\n")
	}
	return strings.Join(parts, "\n")
}

func headline(s *Story) string {
	request := []string{amount(s.Cores, "core")}
	if s.Memory > 0 {
		request = append(request, units.MiB(s.Memory).String())
	}
	if s.GPUs > 0 {
		request = append(request, amount(s.GPUs, "GPU"))
	}
	asked := strings.Join(request, ", ")
	if s.Replicas > 1 {
		asked = format.Count(s.Replicas, "replica") + " of " + asked
	}
	if s.Selector != "" {
		asked += ", on " + format.OneLine(s.Selector)
	}
	waited := "It waited " + s.Wait.String() + " in the queue"
	if s.Wait == 0 {
		waited = "It did not wait in the queue"
	}
	return fmt.Sprintf("Task %s of tenant %s, in run %s: %s\n%s, and ended as %s.\n",
		format.OneLine(s.Task), format.OneLine(s.Tenant), s.Run, asked, waited, s.State)
}

// amount is format.Count for what need not be whole.
func amount(x float64, noun string) string {
	if x != 1 {
		noun += "s"
	}
	return strconv.FormatFloat(x, 'f', -1, 64) + " " + noun
}

// causeTotals adds up the holds by cause, the longest first.
func causeTotals(holds []Hold) string {
	totals, all := map[scheduler.Cause]units.Time{}, units.Time(0)
	causes := slices.Clone(causeWords)
	for _, h := range holds {
		if h.StrandedGPUs > 0 {
			h.Cause = "stranded_GPUs"
		}
		if !slices.ContainsFunc(causes, func(c causeWord) bool { return c.cause == h.Cause }) {
			causes = append(causes, causeWord{h.Cause, strings.ReplaceAll(string(h.Cause), "_", " ")})
		}
		totals[h.Cause] += h.End - h.Start
		all += h.End - h.Start
	}
	slices.SortStableFunc(causes, func(a, b causeWord) int { return cmp.Compare(totals[b.cause], totals[a.cause]) })
	var table format.Cells
	for _, c := range causes[:len(totals)] {
		table = append(table, []string{c.words, totals[c.cause].String(), format.Percent(float64(totals[c.cause]) / float64(all))})
	}
	return table.Align(1)
}

func timeline(s *Story) (lines format.Rows) {
	at := func(t units.Time, format string, args ...any) { lines.Add(t.String(), format, args...) }
	holds := s.Holds
	switch {
	case s.Finish < s.Submit: // The run ended first.
	case s.Ready != nil && *s.Ready == s.Submit:
		at(s.Submit, "Submitted, and ready at once.")
	default:
		at(s.Submit, "Submitted.")
		if len(holds) > 0 && holds[0].Cause == Parents {
			lines, holds = append(lines, tellHolds(holds[:1])...), holds[1:]
		}
		if s.Ready != nil {
			at(*s.Ready, "Ready.")
		}
	}
	for _, a := range s.Attempts {
		before, _ := slices.BinarySearchFunc(holds, a.Start, func(h Hold, t units.Time) int { return cmp.Compare(h.Start, t) })
		lines, holds = append(lines, tellHolds(holds[:before])...), holds[before:]
		at(a.Start, "Attempt %d started on %s.", a.Attempt, tellStays(a.Hosts))
		if a.Handover > 0 {
			lines.Add("", "It could not work for %v, while suspended work was being saved.", a.Handover)
		}
		if a.Resume > 0 {
			lines.Add("", "It needed %v to load its saved work.", a.Resume)
		}
		if text := tellInterruption(a); text != "" {
			at(a.End, "%s", text)
		}
	}
	lines = append(lines, tellHolds(holds)...)
	end := strings.ToUpper(s.State[:1]) + s.State[1:]
	if s.Reason != "" {
		end += ": " + format.OneLine(s.Reason)
	}
	at(s.Finish, "%s.", end)
	if s.Expiry != nil {
		lines.Add("", "%s", tellShortage(s.Expiry))
	}
	return lines
}

// tellHolds describes holds that follow one another. Of many, it keeps to the longest.
func tellHolds(holds []Hold) (lines format.Rows) {
	const most = 6
	longest := slices.Clone(holds)
	slices.SortStableFunc(longest, func(a, b Hold) int { return cmp.Compare(b.End-b.Start, a.End-a.Start) })
	longest = longest[:min(most, len(longest))]
	if len(holds) > most {
		lines.Add(holds[0].Start.String(), "Waited %v, in %s stretches. The longest follow; --json has all.",
			holds[len(holds)-1].End-holds[0].Start, format.Commas(len(holds)))
	}
	slices.SortFunc(longest, func(a, b Hold) int { return cmp.Compare(a.Start, b.Start) })
	for _, h := range longest {
		lines.Add(h.Start.String(), "Waited %v: %s.", h.End-h.Start, tellCause(h))
		switch {
		case h.Detail == "":
		case h.Reason == "" && (h.Cause == Quota || h.Cause == Share):
			lines.Add("", "Tenant %s.", h.Detail)
		default:
			lines.Add("", "%s.", h.Detail)
		}
		if h.Hosts != nil {
			lines.Add("", "%s", tellShortage(h.Hosts))
		}
	}
	return lines
}

func tellCause(h Hold) string {
	var by string
	if h.By != nil {
		by = format.OneLine(h.By.Task)
		if h.Cause == Share {
			by += " of tenant " + format.OneLine(h.By.Tenant)
		}
	}
	switch {
	case h.Reason != "":
		return h.Reason
	case h.Cause == Parents && h.By != nil:
		return "for its parents, of which " + by + " ended last"
	case h.Cause == Parents:
		return "for its parents"
	case h.Cause == Begin:
		return "it was not yet eligible to begin"
	case h.Cause == Throttle:
		return "as many tasks of its array as may run at once were ahead of it"
	case h.Cause == Carbon:
		return "it was deferred until carbon was low, or its deadline near"
	case h.Cause == Price:
		return "it was deferred until the price was low, or its deadline near"
	case h.Cause == Quota:
		return "it would have taken its tenant past its quota"
	case h.Cause == Share && h.Overtaken:
		return "by the tenants' shares, the room was for task " + by
	case h.Cause == Share:
		return "there was room, but by the tenants' shares it stood behind task " + by + ", which did not fit"
	case h.StrandedGPUs > 0:
		return "there was no room, though " + amount(h.StrandedGPUs, "GPU") + " in all stood free: they were stranded, in pieces too small or on hosts that could not take it"
	case h.Cause == NoRoom:
		return "there was no room"
	case h.Cause == Reservation && h.ReservedAt != nil:
		return fmt.Sprintf("there was room, but it would have delayed task %s, which had a reservation for %v", by, *h.ReservedAt)
	case h.Cause == TaskAhead && h.Overtaken:
		return "task " + by + " had gone ahead of it, and had the room"
	case h.Cause == TaskAhead:
		return "there was room, but task " + by + " was ahead of it and did not fit"
	case h.Cause == NextPass:
		return "there was room, and the scheduler's next pass was still to come"
	case h.Cause == Queue:
		return "there was room, and the queue passed it over without giving a reason"
	}
	return "it was held for " + string(h.Cause)
}

func tellStays(stays []Stay) string {
	const most = 4
	var names []string
	for _, stay := range stays[:min(most, len(stays))] {
		name := format.OneLine(stay.Host)
		if stay.Replicas > 1 {
			name += " (" + format.Count(stay.Replicas, "replica") + ")"
		}
		names = append(names, name)
	}
	if len(stays) > most {
		return strings.Join(names, ", ") + " and " + format.Count(len(stays)-most, "more host")
	}
	return strings.Join(names, ", ")
}

func tellInterruption(a Attempt) string {
	lost := fmt.Sprintf("; %v of work was lost.", a.Lost)
	if a.Suspended {
		lost = ", and suspended with its work kept."
	}
	switch {
	case len(a.FailedHosts) > 0:
		return "Stopped, since " + format.OneLine(strings.Join(a.FailedHosts, ", ")) + " failed" + lost
	case a.PreemptedBy != nil:
		return fmt.Sprintf("Preempted by task %s of tenant %s%s", format.OneLine(a.PreemptedBy.Task), format.OneLine(a.PreemptedBy.Tenant), lost)
	case a.Outcome == "preempted":
		return "Preempted" + lost
	case a.Outcome == "timed_out":
		return "Ended at its time limit."
	case a.Outcome == "paused":
		return "Paused for a cleaner or cheaper hour, with its work kept."
	}
	return ""
}
