package twin

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/simctl/simctl/internal/units"
)

// A sleep is how Slurm's power saving treats a node. The zero value keeps it awake.
type sleep struct {
	on          bool
	after, wake units.Time
	spares      *spares
}

// spares is how many idle nodes of one set in SuspendExcNodes stay awake.
type spares struct {
	set, count int // set tells those with one count apart
}

const resumeTimeout = units.Minute // Slurm's default

// readSleep follows readPartitions.
func (s *Site) readSleep() {
	global := s.conf.global
	after, wake := s.byNode("SuspendTime", units.Never), s.byNode("ResumeTimeout", resumeTimeout)
	if !slices.ContainsFunc(s.nodes, func(n *node) bool { return after[n] != units.Never }) {
		return
	}
	if !global.get("SuspendProgram").active() {
		s.assume("a SuspendTime but no SuspendProgram: no node sleeps, as in Slurm")
		return
	}
	excluded := global.get("SuspendExcParts").items()
	for _, n := range s.nodes {
		if after[n] != units.Never && !slices.ContainsFunc(n.partitions, func(p string) bool { return slices.Contains(excluded, p) }) {
			n.sleep = sleep{on: true, after: after[n], wake: wake[n]}
			if wake[n] == units.Never { // No timeout says nothing of how long waking takes.
				n.sleep.wake = resumeTimeout
			}
		}
	}
	s.exclude(global.get("SuspendExcNodes"))
	if slices.ContainsFunc(s.nodes, func(n *node) bool { return n.sleep.on }) {
		s.assume("a SuspendTime: nodes draw nothing while they sleep, and take all of ResumeTimeout to wake; set power and wake under sleep to what you measure")
		s.leaveOutOf(global, unmodelledSleep)
	}
}

// byNode returns each node's value of a key: its own, or else the highest of its partitions', or else the cluster's.
func (s *Site) byNode(key string, unset units.Time) map[*node]units.Time {
	values := map[*node]units.Time{}
	for _, kind := range [][2]string{{"NodeName", "NodeName"}, {"PartitionName", "Nodes"}} {
		highest := map[*node]units.Time{}
		for _, e := range s.conf.defaulted(kind[0]) {
			if t, given := s.timeout(e.get(key)); given {
				for _, n := range s.find(e.get(kind[1])) {
					highest[n] = max(highest[n], t)
				}
			}
		}
		maps.Copy(highest, values)
		values = highest
	}
	if t, given := s.timeout(s.conf.global.get(key)); given {
		unset = t
	}
	for _, n := range s.nodes {
		if _, has := values[n]; !has {
			values[n] = unset
		}
	}
	return values
}

// timeout reads a number of seconds, as the file has it or as scontrol prints it.
func (s *Site) timeout(v value) (_ units.Time, given bool) {
	switch v.text = strings.TrimSuffix(v.text, " sec"); {
	case v.text == "" || v.is("global"):
		return 0, false
	case v.endless() || v.is("none") || strings.HasPrefix(v.text, "-"):
		return units.Never, true
	}
	return units.Time(s.count(v, 0)) * units.Second, true
}

// countedSet matches the nodes up to a count in SuspendExcNodes, as in a[1-3],b[1-9]:4.
var countedSet = regexp.MustCompile(`([^:]*):([^,]*),?`)

// exclude keeps so many nodes of each set with a count awake, and all that follow the last count.
func (s *Site) exclude(v value) {
	for i, set := range countedSet.FindAllStringSubmatch(v.text, -1) {
		kept := &spares{i, int(s.count(value{set[2], v.at}, 0))}
		for _, n := range s.find(value{set[1], v.at}) {
			if n.sleep.on && kept.count > 0 {
				n.sleep.spares = kept
			}
		}
	}
	for _, n := range s.find(value{countedSet.ReplaceAllString(v.text, ""), v.at}) {
		n.sleep = sleep{}
	}
}

// shareSpares gives each set's spares to the first of its groups, since only a group can have any.
func shareSpares(groups []group) {
	given := map[*spares]int{}
	for i := range groups {
		if g := &groups[i]; g.sleep.spares != nil && g.out == "" {
			g.spare = min(g.sleep.spares.count-given[g.sleep.spares], len(g.names))
			given[g.sleep.spares] += g.spare
		}
	}
}

// sleepSetting is empty for a group of which no node sleeps.
func (g *group) sleepSetting() (m mapping) {
	if g.sleep.on && g.spare < len(g.names) {
		m = mapping{{"after", g.sleep.after}, {"wake", g.sleep.wake}}
		m.add("spare", g.spare, 0)
	}
	return m
}
