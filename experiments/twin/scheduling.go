package twin

import (
	"strings"

	"github.com/simctl/simctl/internal/units"
)

// plugin returns the word for a key's plug-in, such as backfill for sched/backfill, or "" if it is unset.
func (s *Site) plugin(key string) string {
	text := strings.ToLower(s.conf.global.get(key).text)
	return text[strings.LastIndex(text, "/")+1:]
}

func (s *Site) readScheduling() {
	s.readSelection()
	s.readPriority()
	s.readPreemption()
	s.readCycles()
	s.leaveOutOf(s.conf.global, unmodelledKeys)
	if v := s.conf.global.get("TopologyPlugin"); v.active() && !v.is("topology/default", "topology/flat") {
		s.leaveOut(v.at, "TopologyPlugin", "nodes are chosen without regard to the network")
	}
	if v := s.conf.global.get("FastSchedule"); v.is("0") {
		s.leaveOut(v.at, "FastSchedule=0", "nodes are as the file has them; for their real sizes, use what scontrol show nodes prints")
	}
}

func (s *Site) wholeNodes() bool {
	return s.plugin("SelectType") == "linear" ||
		s.plugin("SelectType") == "cray_aries" && !s.conf.global.get("SelectTypeParameters").lists("other_cons_res", "other_cons_tres")
}

func (s *Site) consumesMemory() bool {
	parameters := s.conf.global.get("SelectTypeParameters")
	return parameters.lists("CR_Memory", "CR_CPU_Memory", "CR_Core_Memory", "CR_Socket_Memory") ||
		!s.wholeNodes() && !parameters.lists("CR_CPU", "CR_Core", "CR_Socket")
}

func (s *Site) readSelection() {
	parameters := s.conf.global.get("SelectTypeParameters")
	switch s.plugin("SelectType") {
	case "cons_res", "cons_tres", "linear", "cray_aries":
	case "":
		s.assume("no SelectType: select/cons_tres; before Slurm 23.11 the default was select/linear, which is workload.override.exclusive")
	default:
		s.leaveOut(s.conf.global.get("SelectType").at, "SelectType", "nodes are chosen as by select/cons_tres")
	}
	if !s.consumesMemory() {
		s.override.put("memory", 0)
	}
	s.override.add("exclusive", s.wholeNodes(), false)
	s.leaveOutOf(parameters.options(), unmodelledSelection)
}

func (s *Site) multifactor() bool { return s.queue.has("priority") }

func (s *Site) readPriority() {
	conf := s.conf.global
	var weights mapping
	for _, w := range [][2]string{{"age", "Age"}, {"fair_share", "Fairshare"}, {"size", "JobSize"}, {"partition", "Partition"}, {"qos", "QOS"}} {
		weights.add(w[0], s.count(conf.get("PriorityWeight"+w[1]), 0), int64(0))
	}
	switch s.plugin("PriorityType") {
	case "basic":
		return
	case "multifactor":
	case "":
		if len(weights) == 0 { // Either default then comes to the order of submission.
			return
		}
		s.assume("no PriorityType: priority/multifactor; before Slurm 23.11 the default was priority/basic")
	default:
		s.leaveOut(conf.get("PriorityType").at, "PriorityType", "priority is as under priority/multifactor")
	}
	s.queue.put("priority", "multifactor")
	if len(weights) > 0 {
		s.queue.put("weights", weights)
	}
	const week = 7 * units.Day
	flags := conf.get("PriorityFlags")
	// These are kept where their factor has no weight, since a sweep may give it one.
	s.queue.add("max_age", min(max(s.span(conf.get("PriorityMaxAge"), week), units.Second), units.MaxTime), week)
	s.queue.add("half_life", min(s.span(conf.get("PriorityDecayHalfLife"), week), units.MaxTime), week)
	s.queue.add("calc_period", min(max(s.span(conf.get("PriorityCalcPeriod"), 5*units.Minute), units.Minute), units.MaxTime), 5*units.Minute)
	s.queue.add("favor_small", conf.get("PriorityFavorSmall").yes(), false)
	if flags.lists("NO_FAIR_TREE", "DEPTH_OBLIVIOUS") {
		s.queue.put("fair_share", "classic")
		if v := conf.get("FairShareDampeningFactor"); s.count(v, 1) != 1 {
			s.leaveOut(v.at, "FairShareDampeningFactor", "it is taken as 1")
		}
	}
	s.leaveOutOf(conf, unmodelledPriority)
	s.leaveOutOf(flags.options(), unmodelledPriorityFlags)
}

// preemptBy returns partition, qos or "".
func (s *Site) preemptBy() string {
	if mode := s.conf.global.get("PreemptMode"); !mode.active() {
		return ""
	}
	return map[string]string{"partition_prio": "partition", "qos": "qos"}[s.plugin("PreemptType")]
}

func (s *Site) readPreemption() {
	if mode := s.conf.global.get("PreemptMode"); mode.lists("gang") {
		s.leaveOut(mode.at, "PreemptMode=GANG", "jobs do not take turns on the same CPUs")
	}
	if s.preemption = s.preemptBy() != ""; s.preemption {
		s.queue.put("preempt_by", s.preemptBy())
		s.leaveOutOf(s.conf.global, unmodelledPreemption)
		s.leaveOutOf(s.conf.global.get("PreemptParameters").options(), unmodelledPreemptParameters)
	}
}

// preempted returns what becomes of a victim under the PreemptMode of a partition or QOS.
func (s *Site) preempted(mode value) string {
	if !mode.lists("off", "cancel", "requeue", "suspend", "checkpoint") {
		mode = s.conf.global.get("PreemptMode")
	}
	if mode.lists("within") {
		s.leaveOut(mode.at, "PreemptMode=WITHIN", "no job preempts one of its own QOS")
	}
	switch {
	case mode.lists("suspend", "checkpoint"):
		s.leaveOut(mode.at, "PreemptMode=SUSPEND", "such jobs are requeued, and start again from nothing")
		return "requeue"
	case mode.lists("cancel"), mode.lists("requeue") && s.conf.global.get("JobRequeue").is("0", "no"):
		return "cancel"
	case mode.lists("requeue"):
		return "requeue"
	}
	return "off"
}

// readCycles reads the settings of the main scheduler and of backfilling.
func (s *Site) readCycles() {
	options := s.conf.global.get("SchedulerParameters").options()
	every := func(key string, unit units.Time, unset int64) {
		if v := options.get(key); v.endless() {
			s.leaveOut(v.at, key+"=-1", "it has its default")
		} else if n := s.count(v, unset); n > 0 { // Slurm takes the default for 0 too.
			s.queue.add(key, min(units.Time(n)*unit, units.MaxTime), units.Time(unset)*unit)
		}
	}
	every("sched_interval", units.Second, 60)
	s.queue.add("default_queue_depth", max(s.count(options.get("default_queue_depth"), 100), 1), int64(100))
	s.leaveOutOf(options, unmodelledScheduler)
	if v := options.get("batch_sched_delay"); s.count(v, 3) != 3 {
		s.leaveOut(v.at, "batch_sched_delay", "it has its default of 3 s")
	}
	if v := options.get("sched_min_interval"); s.count(v, 0) > 1e6 { // in microseconds
		s.leaveOut(v.at, "sched_min_interval", "the main scheduler runs about a second after each change")
	}
	switch s.plugin("SchedulerType") {
	case "", "backfill":
	case "builtin":
		s.backfill = "none"
	default:
		s.leaveOut(s.conf.global.get("SchedulerType").at, "SchedulerType", "jobs are scheduled as by sched/backfill")
	}
	if s.backfill != nil || options.get("bf_interval").endless() {
		s.backfill = "none"
		return
	}
	if depth := s.count(options.get("bf_max_job_test", "max_job_bf"), 500); depth != 500 && depth > 0 {
		s.backfill = mapping{{"name", "conservative"}, {"depth", min(depth, units.MaxTasks)}}
	}
	every("bf_interval", units.Second, 30)
	every("bf_window", units.Minute, 1440)
	every("bf_resolution", units.Second, 60)
	for _, of := range []string{"user", "part", "assoc", "user_part", "start"} {
		s.queue.add("bf_max_job_"+of, s.count(options.get("bf_max_job_"+of), 0), int64(0))
	}
	s.leaveOutOf(options, unmodelledBackfill)
}
