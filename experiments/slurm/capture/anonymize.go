package capture

import (
	"regexp"
	"slices"
	"strings"
)

// Anonymize replaces the names of users, accounts, groups, jobs, reservations and the cluster, alike in all
// files, and leaves out free text and the settings that do not bear on scheduling. The names of nodes stay.
func (s *Site) Anonymize() {
	a := &aliases{of: map[kind]map[string]string{}, partitions: map[string]bool{}}
	a.site(s)
	a.number()
	s.texts, s.tables = a.site(s)
}

func (a *aliases) site(s *Site) (texts map[string]string, tables map[string]*table) {
	texts = map[string]string{timezone: s.texts[timezone], Conf: a.conf(s.texts[Conf], s.copied)}
	for line := range strings.Lines(s.texts[reservations]) {
		indent := line[:len(line)-len(strings.TrimLeft(line, " "))]
		if kept := a.pairs(line, reservationKey); kept != "" || strings.TrimSpace(line) == "" {
			texts[reservations] += indent + kept + "\n"
		}
	}
	tables = map[string]*table{}
	for name, t := range s.tables {
		tables[name] = &table{header: t.header}
		for _, row := range t.rows {
			cells := make([]string, len(row))
			for i, key := range t.header {
				cells[i] = a.value(key, row[i])
			}
			tables[name].rows = append(tables[name].rows, cells)
		}
	}
	return texts, tables
}

// value returns what stands for the value of a column or a key.
func (a *aliases) value(key, value string) string {
	switch strings.ToLower(key) {
	case "user", "users":
		return a.list(user, value)
	case "account", "accounts", "parentname", "par name", "allowaccounts", "denyaccounts":
		return a.list(account, value)
	case "groups", "allowgroups":
		return a.list(group, value)
	case "reservation", "reservationname":
		return a.list(reservation, value)
	case "cluster", "clustername":
		return a.name(cluster, value)
	case "jobname":
		return a.name(job, value)
	case "partition", "partitionname", "partitions", "alternate", "suspendexcparts":
		for name := range strings.SplitSeq(value, ",") {
			a.partitions[name] = true
		}
		return a.within(value)
	case "name", "qos", "def qos", "preempt", "allowqos", "denyqos", "constraints", "feature", "features", "availablefeatures", "activefeatures":
		return a.within(value)
	case "state": // of a job that was CANCELLED by a user's number
		value, _, _ = strings.Cut(value, " by ")
	case "suspendprogram": // That there is one switches power saving on.
		if value != "" && value != "(null)" {
			return "program"
		}
	case "reason":
		return ""
	case "submitline":
		return a.submitLine(value)
	}
	return value
}

// The keys that are kept, by the line that they stand on. Whatever a later Slurm adds is left out.
var (
	settingKey = regexp.MustCompile(`(?i)^(Priority\w+|Scheduler\w+|SelectType\w*|Preempt\w+|Def(Mem|CPU)\w+|Max\w+|Topology(Plugin|Param)|` +
		`AccountingStorage(Enforce|TRES|Type)|ClusterName|CompleteWait|DependencyParameters|EnforcePartLimits|FairShareDampeningFactor|FastSchedule|` +
		`GresTypes|JobRequeue|JobSubmitPlugins|KillWait|Licenses|OverTimeLimit|PrivateData|ResvOverRun|SLURM_VERSION|` +
		`Suspend(Time|Timeout|Rate|Program|Exc\w+)|Resume(Timeout|Rate))$`)
	nodeKey = regexp.MustCompile(`(?i)^(NodeName|CPUs|CPUTot|CPUEfctv|Procs|Boards|Sockets|SocketsPerBoard|CoresPerSocket|ThreadsPerCore|CoreSpecCount|` +
		`CPUSpecList|RealMemory|MemSpecLimit|TmpDisk|Features?|AvailableFeatures|ActiveFeatures|Gres|Weight|State|Partitions|CfgTRES|NodeSet|Nodes|SuspendTime)$`)
	partitionKey = regexp.MustCompile(`(?i)^(PartitionName|(Allow|Deny)(Accounts|Groups|Qos)|Alternate|Def\w+|Exclusive\w+|GraceTime|Hidden|JobDefaults|LLN|` +
		`(Max|Min|Total|Priority|Over|Preempt|TRES)\w*|Nodes|QoS|ReqResv|RootOnly|SelectTypeParameters|Shared|State|SuspendTime|ResumeTimeout|PowerDownOnIdle)$`)
	reservationKey = regexp.MustCompile(`^(ReservationName|StartTime|EndTime|Duration|Nodes|NodeName|CoreIDs|NodeCnt|CoreCnt|Features|PartitionName|Flags|TRES|` +
		`Users|Groups|Accounts|QOS|Licenses|State|MaxStartDelay)$`)

	pair = regexp.MustCompile(`(\w+)\s*=("[^"]*"|\S*)`)
	// freeText is the rest of a line, since scontrol does not quote it.
	freeText = regexp.MustCompile(`(?i)(^|\s)(Reason|Comment|Extra)=([^"].*)?$`)
)

// conf takes a copy of slurm.conf, or what scontrol prints in its place, where "#" begins no comment.
func (a *aliases) conf(text string, copied bool) string {
	var out strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		if copied {
			line = uncommented(line)
		}
		kept := ""
		switch key, value, _ := strings.Cut(line, "="); strings.ToLower(strings.TrimSpace(key)) {
		case "nodename", "nodeset":
			kept = a.pairs(line, nodeKey)
		case "partitionname":
			kept = a.pairs(line, partitionKey)
		default:
			if name := strings.TrimSpace(key); copied && name == key {
				kept = a.pairs(line, settingKey)
			} else if settingKey.MatchString(name) {
				kept = key + "= " + a.value(name, strings.TrimSpace(value))
			}
		}
		if kept != "" {
			out.WriteString(kept + "\n")
		}
	}
	return out.String()
}

// pairs returns those of a line's KEY=VALUE that are kept.
func (a *aliases) pairs(line string, keep *regexp.Regexp) string {
	var kept []string
	for _, p := range pair.FindAllStringSubmatch(freeText.ReplaceAllString(strings.TrimSpace(line), ""), -1) {
		if key := p[1]; keep.MatchString(key) && !slices.ContainsFunc(kept, func(k string) bool { return strings.HasPrefix(k, key+"=") }) {
			kept = append(kept, key+"="+a.value(key, p[2]))
		}
	}
	return strings.Join(kept, " ")
}
