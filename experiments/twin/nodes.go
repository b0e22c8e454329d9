package twin

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/nodelist"
	"github.com/simctl/simctl/internal/units"
)

// A node is as jobs find it, without what the system keeps for itself.
type node struct {
	name                string
	cpus, gpus, weight  int64
	memory              units.MiB
	features, gpuModels []string
	partitions          []string
	sleep               sleep
	out                 string // the state that keeps it out of use, if any
}

// defaulted returns the entries of a kind, each with what the DEFAULT entries before it say.
func (c *conf) defaulted(kind string) (entries []entry) {
	defaults := record{}
	for _, e := range c.all(kind) {
		for old, key := range synonyms {
			if v, has := e.record[old]; has {
				e.record[key] = v
			}
		}
		if e.name().is("default") {
			maps.Copy(defaults, e.record)
			continue
		}
		own := e.record
		e.record = maps.Clone(defaults)
		maps.Copy(e.record, own)
		entries = append(entries, e)
	}
	return entries
}

// synonyms gives today's key for an older one, or for one that scontrol prints.
var synonyms = map[string]string{
	"procs": "cpus", "cputot": "cpus", "feature": "features", "availablefeatures": "features", "shared": "oversubscribe",
}

func (s *Site) readNodes() {
	s.byName = map[string]*node{}
	for _, e := range s.conf.defaulted("NodeName") {
		like := s.node(e)
		for _, name := range s.names(e.name()) {
			if s.byName[name] != nil {
				s.fail(e.name().at.Errorf("the node %s is defined twice", name))
			} else if len(s.nodes) == units.MaxSlurmNodes {
				s.fail(e.name().at.Errorf("the nodes are past the limit of %d", units.MaxSlurmNodes))
			}
			if s.err != nil {
				return
			}
			n := like
			n.name = name
			s.nodes, s.byName[name] = append(s.nodes, &n), &n
		}
	}
	slices.SortFunc(s.nodes, func(a, b *node) int { return nodelist.Compare(a.name, b.name) })
	for _, e := range s.conf.all("DownNodes") {
		for _, n := range s.find(e.name()) {
			n.out = outOfUse(cmp.Or(e.get("State").text, "DOWN"))
		}
	}
	for _, n := range s.nodes {
		if n.out == "" {
			s.Nodes++
		}
	}
	switch at := (input.Place{File: s.path(confFile)}); {
	case len(s.nodes) == 0:
		s.fail(at.Errorf("defines no nodes; want NodeName lines, or add what scontrol show nodes prints"))
	case s.Nodes == 0:
		s.fail(at.Errorf("every node's State keeps it out of use"))
	}
}

func outOfUse(state string) string {
	if (value{text: state}).is("down", "drain", "drained", "fail", "failing", "future") {
		return strings.ToUpper(state)
	}
	return ""
}

func (s *Site) node(e entry) node {
	n := node{
		cpus: s.cpus(e), weight: s.count(e.get("Weight"), 1), features: e.get("Features").items(),
		memory: units.MiB(s.count(e.get("RealMemory"), 1) - s.count(e.get("MemSpecLimit"), 0)),
	}
	if n.memory < 0 {
		s.want(e.get("MemSpecLimit"), "less than RealMemory")
	}
	if e.get("RealMemory").text == "" && s.consumesMemory() && !slices.Contains(s.Assumed, noMemory) {
		s.assume(noMemory)
	}
	s.readGres(e.get("Gres"), &n)
	// The state that scontrol prints is that of the moment, and the events tell how long it lasted.
	state := e.get("State")
	if !e.printed || state.is("future") {
		n.out = outOfUse(state.text)
	}
	if strings.Contains(strings.ToUpper(state.text), "CLOUD") {
		s.leaveOut(state.at, "State=CLOUD", "such nodes begin awake, like any other")
	}
	return n
}

const noMemory = "no RealMemory for some nodes: they have 1MiB, as in Slurm"

func (s *Site) cpus(e entry) int64 {
	factor := func(key ...string) int64 { return min(s.count(e.get(key...), 1), 1<<15) }
	threads := factor("ThreadsPerCore")
	cores := factor("Boards") * factor("SocketsPerBoard", "Sockets") * factor("CoresPerSocket")
	cpus := s.count(e.get("CPUs"), cores*threads)
	if cpus == cores { // Only the cores are scheduled.
		threads = 1
	}
	kept := s.count(e.get("CoreSpecCount"), 0) * threads
	if list := e.get("CpuSpecList"); list.text != "" {
		var err error
		if kept, err = nodelist.Count(list.text); err != nil {
			s.want(list, "a list of CPUs such as 0-1,16")
		}
	}
	if cpus = s.count(e.get("CPUEfctv"), cpus-kept); cpus < 1 || float64(cpus) > units.MaxCores.Float() {
		s.fail(e.name().at.Errorf("this leaves %d CPUs for jobs, want from 1 to %.0f", cpus, units.MaxCores.Float()))
	}
	return cpus
}

// socketsOf matches what scontrol adds to a resource, as in gpu:2(S:0-1).
var socketsOf = regexp.MustCompile(`\([^)]*\)`)

// readGres reads a list of NAME[:TYPE][:no_consume][:COUNT].
func (s *Site) readGres(v value, n *node) {
	for _, item := range (value{text: socketsOf.ReplaceAllString(v.text, "")}).items() {
		parts := strings.Split(item, ":")
		switch {
		case slices.Contains(parts, "no_consume"):
			continue
		case !strings.EqualFold(parts[0], "gpu"):
			s.leaveOut(v.at, "Gres="+parts[0], "no job waits for it")
			continue
		}
		count, last := 1.0, parts[len(parts)-1]
		if number, _ := cutPower(last, ones); len(parts) > 2 || strings.Trim(number, "0123456789") == "" {
			count, parts = s.amount(value{last, v.at}, ones), parts[:len(parts)-1]
		}
		if count+float64(n.gpus) > units.MaxGPUs.Float() {
			s.want(v, "at most a million GPUs")
			return
		}
		if n.gpus += int64(count); len(parts) > 1 && !slices.Contains(n.gpuModels, parts[1]) {
			n.gpuModels = append(n.gpuModels, parts[1])
		}
	}
}

// find returns the nodes of a list, which may be ALL and may name sets of nodes.
func (s *Site) find(list value) (nodes []*node) {
	for _, name := range s.names(list) {
		if n := s.byName[name]; n != nil {
			nodes = append(nodes, n)
			continue
		}
		if strings.EqualFold(name, "all") {
			return s.nodes
		}
		i := slices.IndexFunc(s.conf.entries, func(e entry) bool { return e.kind == "nodeset" && e.name().text == name })
		if i < 0 || s.err != nil {
			s.fail(list.at.Errorf("no NodeName or NodeSet line defines %s", name))
			return nil
		}
		nodes = append(nodes, s.members(s.conf.entries[i])...)
	}
	return nodes
}

// members returns the nodes that a NodeSet lists, and those that have its feature.
func (s *Site) members(set entry) (nodes []*node) {
	list, feature := set.get("Nodes"), set.get("Feature").text
	if list.is("all") {
		return s.nodes
	}
	for _, name := range s.names(list) {
		if s.byName[name] == nil {
			s.fail(list.at.Errorf("no NodeName line defines %s", name))
			return nil
		}
		nodes = append(nodes, s.byName[name])
	}
	for _, n := range s.nodes {
		if slices.Contains(n.features, feature) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}
