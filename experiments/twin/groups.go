package twin

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/label"
	"github.com/simctl/simctl/internal/nodelist"
	"github.com/simctl/simctl/internal/units"
)

// A group is nodes that are alike and next to each other in Slurm's order.
type group struct {
	node
	names []string
	spare int // of its nodes that stay awake
}

// stem is a name up to its first digit.
func stem(name string) string {
	if i := strings.IndexAny(name, "0123456789"); i > 0 {
		name = name[:i]
	}
	return cmp.Or(strings.TrimRight(name, "-_."), name)
}

// groups names each by its nodes' stem, or by its first node where several have that stem.
func (s *Site) groups() (groups []group) {
	stems := map[string]int{}
	for _, n := range s.nodes {
		like := *n
		like.name = stem(n.name)
		if len(groups) == 0 || !reflect.DeepEqual(groups[len(groups)-1].node, like) {
			groups = append(groups, group{node: like})
			stems[like.name]++
		}
		last := &groups[len(groups)-1]
		last.names = append(last.names, n.name)
	}
	for i, g := range groups {
		if stems[g.name] > 1 || s.byName[g.name] != nil {
			groups[i].name = g.names[0]
		}
	}
	shareSpares(groups)
	return groups
}

func (n *node) labels() label.Set {
	labels := label.Set{label.Partition: n.partitions, "feature": n.features, "gpu_type": n.gpuModels}
	if n.weight != 1 {
		labels["weight"] = []string{fmt.Sprint(n.weight)}
	}
	for name, values := range labels {
		if len(values) == 0 {
			delete(labels, name)
		}
	}
	return labels
}

// line spells the group as an entry of hosts.
func (g *group) line() string {
	count, comment := len(g.names), ""
	if g.out != "" {
		count, comment = 0, "   # State="+g.out
	}
	m := mapping{{"name", g.name}, {"names", nodelist.Join(g.names)}, {"count", count}, {"cores", g.cpus}, {"memory", memory(g.memory)}}
	m.add("gpus", g.gpus, int64(0))
	if labels := g.labels(); len(labels) > 0 {
		m.put("labels", labels)
	}
	m.nest("sleep", g.sleepSetting())
	return m.String() + comment
}

func memory(m units.MiB) string {
	if m > 0 && m%1024 == 0 {
		return fmt.Sprintf("%dGiB", m/1024)
	}
	return fmt.Sprintf("%dMiB", int64(m))
}

// checkJobs warns of the partitions that the log has jobs in and the configuration has no nodes in.
func (s *Site) checkJobs() {
	staffed, missing, jobs := map[string]bool{}, []string(nil), 0
	for _, n := range s.nodes {
		for _, name := range n.partitions {
			staffed[name] = staffed[name] || n.out == ""
		}
	}
	for i := range s.log.Trace.Tasks {
		asked := s.log.Trace.Tasks[i].Selector.Values(label.Partition)
		if len(asked) > 0 && len(staffed) > 0 && !slices.ContainsFunc(asked, func(name string) bool { return staffed[name] }) {
			if jobs++; !slices.Contains(missing, asked[0]) {
				missing = append(missing, asked[0])
			}
		}
	}
	if jobs > 0 {
		s.warn(input.Place{File: s.path(confFile)}, "has no nodes in %s, so %s of the log will be rejected; add to some hosts' label partition",
			strings.Join(missing, ", "), format.Count(jobs, "job"))
	}
}
