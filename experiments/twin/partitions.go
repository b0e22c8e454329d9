package twin

import (
	"math"
	"slices"
	"strings"

	"github.com/simctl/simctl/internal/batch"
	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/label"
	"github.com/simctl/simctl/internal/units"
)

func (s *Site) readPartitions() {
	var names []string
	for _, e := range s.conf.defaulted("PartitionName") {
		name := e.name().text
		s.checkName(e.name())
		if name == "" || slices.Contains(names, name) {
			s.want(e.name(), "a name that no other partition has")
		}
		if s.err != nil {
			return
		}
		names = append(names, name)
		for _, n := range s.find(e.get("Nodes")) {
			if !slices.Contains(n.partitions, name) {
				n.partitions = append(n.partitions, name)
			}
		}
		s.partitions.put(name, s.partition(e))
	}
	if len(names) == 0 {
		s.assume("no partitions: every job may use every node")
	}
}

func (s *Site) partition(e entry) (m mapping) {
	both := s.count(e.get("Priority"), 1) // An older key, which sets these two.
	m.add("tier", s.count(e.get("PriorityTier"), both), int64(1))
	if factor := s.count(e.get("PriorityJobFactor"), both); s.multifactor() {
		m.add("factor", factor, int64(1))
	}
	if billing := s.billing(e.get("TRESBillingWeights")); billing != nil && s.multifactor() {
		m.put("billing", billing)
	}
	if qos := e.get("QOS"); qos.text != "" && s.enforcesLimits() && s.qos != nil {
		if i := slices.IndexFunc(s.qos, func(q setting) bool { return qos.is(q.Key) }); i < 0 {
			s.warn(qos.at, "%s has no QOS %s, so it sets no limits here", qosFile, qos.text)
		} else if flow(s.qos[i].Value) != "{}" {
			m.put("qos", s.qos[i].Key)
		}
	}
	m.add("max_time", s.span(e.get("MaxTime"), units.Never), units.Never)
	sharing, exclusive := e.get("OverSubscribe"), e.get("Exclusive")
	m.add("exclusive", sharing.is("exclusive") || exclusive.is("node", "topo"), false)
	if s.preemptBy() == "partition" {
		m.add("preempted", s.preempted(e.get("PreemptMode")), "requeue")
		s.leaveOutOf(e.record, unmodelledPreemption)
	}
	if sharing.active() && !sharing.is("exclusive", "force:1", "yes:1") {
		s.leaveOut(sharing.at, "OverSubscribe", "no two jobs share a CPU")
	}
	if exclusive.is("user", "topo") {
		s.leaveOut(exclusive.at, "Exclusive="+strings.ToUpper(exclusive.text), "jobs are kept apart by whole nodes, or not at all")
	}
	if state := e.get("State"); state.is("down", "inactive") {
		s.leaveOut(state.at, "a partition's State="+strings.ToUpper(state.text), "the log's jobs run in it")
	}
	s.leaveOutOf(e.record, unmodelledPartition)
	return m
}

// billing reads TRESBillingWeights, in which a weight of memory is by the MiB unless it ends in another unit.
func (s *Site) billing(v value) mapping {
	if v.text == "" {
		return nil
	}
	var cores, memory, gpus float64
	for _, item := range v.items() {
		name, text, _ := strings.Cut(strings.ToLower(item), "=")
		number, power := cutPower(text, mebi)
		switch weight := s.number(value{number, v.at}, 0); {
		case text == "":
			s.want(v, "weights such as CPU=1,Mem=0.25G,GRES/gpu=8")
		case name == "cpu":
			cores = weight
		case name == "mem":
			memory = weight * math.Pow(1024, float64(gibi-power))
		case name == "gres/gpu":
			gpus = weight
		case weight > 0:
			s.leaveOut(v.at, "TRESBillingWeights of "+name, "it is not billed")
		}
	}
	s.checkFactor(v, max(cores, memory, gpus))
	m := mapping{{"cores", cores}}
	m.add("memory", memory, 0.0)
	m.add("gpus", gpus, 0.0)
	m.add("max", s.conf.global.get("PriorityFlags").lists("MAX_TRES", "MAX_TRES_GRES"), false)
	return m
}

// admitLongJobs raises a partition's max_time to the longest limit that ran in it, as a QOS or an operator may allow.
func (s *Site) admitLongJobs() {
	longest := map[string]units.Time{}
	for i := range s.log.Trace.Tasks {
		t := &s.log.Trace.Tasks[i]
		if asked := t.Selector.Values(label.Partition); len(asked) == 1 && t.Estimate != batch.Unlimited {
			longest[asked[0]] = max(longest[asked[0]], t.Estimate)
		}
	}
	for _, p := range s.partitions {
		settings, _ := p.Value.(mapping)
		for i, setting := range settings {
			if most, is := setting.Value.(units.Time); is && setting.Key == "max_time" && longest[p.Key] > most {
				settings[i].Value = longest[p.Key]
				s.warn(input.Place{File: s.path(jobsFile)}, "has a job in %s with a limit of %v, past its MaxTime of %v; max_time is raised to let it run", p.Key, longest[p.Key], most)
			}
		}
	}
}
