package twin

import (
	"maps"
	"slices"

	"github.com/simctl/simctl/internal/units"
)

func (s *Site) enforcesLimits() bool {
	return s.conf.global.get("AccountingStorageEnforce").lists("limits", "safe", "all")
}

// limit spells a list of resources, and the least of some numbers of jobs. It is nil unless limits are enforced.
func (s *Site) limit(resources value, jobs ...value) (m mapping) {
	if !s.enforcesLimits() {
		return nil
	}
	var most []int64
	for _, v := range jobs {
		if v.text != "" && !v.endless() {
			most = append(most, s.count(v, 0))
		}
	}
	if len(most) > 0 {
		m.put("tasks", slices.Min(most))
	}
	amounts := resources.options()
	for _, name := range slices.Sorted(maps.Keys(amounts)) {
		switch v := (value{amounts[name].text, resources.at}); {
		case v.endless():
		case name == "cpu" && s.amount(v, ones) > units.MaxCores.Float(), name == "gres/gpu" && s.amount(v, ones) > units.MaxGPUs.Float():
			s.leaveOut(v.at, v.at.Field+" of over a million "+name, "it holds no job")
		case name == "cpu":
			m.put("cores", s.amount(v, ones))
		case name == "mem":
			m.put("memory", memory(units.MiB(min(s.amount(v, mebi), float64(units.MaxMemory)))))
		case name == "gres/gpu":
			m.put("gpus", s.amount(v, ones))
		default:
			s.leaveOut(v.at, v.at.Field+" of "+name, "it holds no job")
		}
	}
	return m
}

func (s *Site) readQOS() {
	if !s.has(qosFile, "no QOS adds to a priority, limits jobs or preempts") {
		return
	}
	rows := s.rows(qosFile, "sacctmgr -P show qos", "Name")
	known := map[string]bool{}
	for _, r := range rows {
		name := r.get("Name")
		if name.text == "" || known[name.text] {
			s.want(name, "a name that no other QOS has")
		}
		known[name.text] = true
	}
	for _, r := range rows {
		s.qos.put(r.get("Name").text, s.oneQOS(r.record, known))
	}
}

func (s *Site) oneQOS(r record, known map[string]bool) (m mapping) {
	if priority, factor := s.count(r.get("Priority"), 0), s.number(r.get("UsageFactor"), 1); s.multifactor() {
		m.add("priority", priority, int64(0))
		s.checkFactor(r.get("UsageFactor"), factor)
		m.add("usage_factor", factor, 1.0)
	}
	m.nest("limit", s.limit(r.get("GrpTRES"), r.get("GrpJobs")))
	m.nest("user_limit", s.limit(r.get("MaxTRESPU", "MaxTRESPerUser"), r.get("MaxJobsPU", "MaxJobsPerUser", "MaxJobs")))
	m.nest("account_limit", s.limit(r.get("MaxTRESPA", "MaxTRESPerAccount"), r.get("MaxJobsPA", "MaxJobsPerAccount")))
	if s.preemptBy() == "qos" {
		if victims := slices.DeleteFunc(r.get("Preempt").items(), func(name string) bool { return !known[name] || name == r.get("Name").text }); len(victims) > 0 {
			m.put("preempts", victims)
		}
		m.add("preempted", s.preempted(r.get("PreemptMode")), "requeue")
		s.leaveOutOf(r, unmodelledPreemption)
	}
	if s.enforcesLimits() {
		s.leaveOutOf(r, unmodelledLimits)
	}
	s.leaveOutOf(r.get("Flags").options(), unmodelledQOSFlags)
	return m
}
