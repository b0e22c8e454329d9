package explain

import (
	"time"

	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
)

// A Story is the life of one task. A time that does not apply is nil. Its JSON
// is what simctl explain --json prints; docs/scripting.md describes it.
type Story struct {
	Run    string    `json:"run,omitempty"`
	Origin time.Time `json:"origin,omitzero"` // of the run's times

	Task     string  `json:"task_id"`
	Tenant   string  `json:"tenant"`
	Replicas int     `json:"replicas"`
	Cores    float64 `json:"cores"`
	Memory   int64   `json:"memory_mib"`
	GPUs     float64 `json:"gpus"`
	Selector string  `json:"selector,omitempty"`

	State  string      `json:"state"`
	Reason string      `json:"reason,omitempty"`
	Submit units.Time  `json:"submit_ms"`
	Ready  *units.Time `json:"ready_ms"`
	Finish units.Time  `json:"finish_ms"`
	Wait   units.Time  `json:"wait_ms"`

	// Holds are in order, and none is empty. Those not for Parents add up to Wait.
	Holds    []Hold    `json:"holds"`
	Attempts []Attempt `json:"attempts"`
	// Expiry is how the hosts stood when the task expired, if it did.
	Expiry *Tally `json:"hosts_at_expiry,omitempty"`
}

// The built-in causes. A queue or a controller may give others.
const (
	Quota       = scheduler.HeldByQuota
	Reservation = scheduler.HeldByReservation
	TaskAhead   = scheduler.HeldByTaskAhead // also if that task overtook it
	NoRoom      = scheduler.HeldByRoom

	Parents  scheduler.Cause = "parents"   // they had not all completed
	Carbon   scheduler.Cause = "carbon"    // it was deferred
	Price    scheduler.Cause = "price"     // likewise
	Begin    scheduler.Cause = "begin"     // it was not to begin yet
	Throttle scheduler.Cause = "throttle"  // its array had as many tasks under way as it may
	Limit    scheduler.Cause = "limit"     // of a group other than its tenant
	Share    scheduler.Cause = "share"     // the room was another tenant's, by the queue's idea of fairness
	NextPass scheduler.Cause = "next_pass" // there was room, and the scheduler had yet to see that
	Queue    scheduler.Cause = "queue"     // a plug-in's queue passed it over, and gives no reason
)

// A Hold is a stretch during which one thing kept the task from running.
type Hold struct {
	Start  units.Time      `json:"start_ms"`
	End    units.Time      `json:"end_ms"`
	Cause  scheduler.Cause `json:"cause"`
	Reason string          `json:"reason,omitempty"` // in the words of what held it, if that has its own
	By     *Other          `json:"by,omitempty"`
	// Overtaken says that By was running in the room that the task needed. Otherwise By waited too.
	Overtaken bool `json:"overtaken,omitempty"`

	// The rest is as things stood at Start.
	ReservedAt *units.Time `json:"reserved_at_ms,omitempty"`
	Detail     string      `json:"detail,omitempty"` // more words: those that go with the Reason, or of a Quota or Share
	Hosts      *Tally      `json:"hosts,omitempty"`  // with NoRoom
	// StrandedGPUs goes with NoRoom if the free GPUs of the hosts that it may have added up to its request. It is their sum.
	StrandedGPUs float64 `json:"stranded_gpus,omitempty"`
}

// An Other is a task that has a part in the story.
type Other struct {
	Task   string `json:"task_id"`
	Tenant string `json:"tenant"`
}

// An Attempt is one stay on hosts.
type Attempt struct {
	Attempt int        `json:"attempt"`
	Start   units.Time `json:"start_ms"`
	End     units.Time `json:"end_ms"`
	Outcome string     `json:"outcome"`
	Hosts   []Stay     `json:"hosts"`
	Lost    units.Time `json:"lost_ms"`

	// Before it could work, it had to wait for suspended tasks to be saved, and then to load its own work.
	Handover  units.Time `json:"handover_ms,omitempty"`
	Resume    units.Time `json:"resume_ms,omitempty"`
	Suspended bool       `json:"suspended,omitempty"` // it was preempted, and kept its work

	FailedHosts []string `json:"failed_hosts,omitempty"`
	PreemptedBy *Other   `json:"preempted_by,omitempty"`
	// Choices are for the first replica, and for the last if the placement chose its host too.
	Choices []Choice `json:"choices"`
}

// A Stay is the replicas of an attempt on one host.
type Stay struct {
	Host     string `json:"host"`
	Replicas int    `json:"replicas"`
}

// A Tally says what became of the hosts when a replica looked for one.
type Tally struct {
	Replica int `json:"replica"` // from 0; the earlier ones had hosts
	Total   int `json:"total"`
	// Removed has every check in the order applied. A host counts for the first that it fails.
	Removed []Removal `json:"removed"`
	Left    int       `json:"left"`
}

// A Removal is the number of hosts that one filter ruled out.
type Removal struct {
	Filter string `json:"filter"`
	Hosts  int    `json:"hosts"`
}

// A Choice is how one replica got its host.
type Choice struct {
	Tally
	Host string `json:"host"`
	Rule Rule   `json:"rule"`
	// Among is how many hosts a draw was made from.
	Among int `json:"among,omitempty"`
	// Best has the first few by score, and Host if it is not among them.
	Best []Candidate `json:"best,omitempty"`
}

// A Rule is a way to choose among the hosts that are left.
type Rule string

// The rules.
const (
	ByScore Rule = "score"  // the highest; of equals, the first in the topology
	ByDraw  Rule = "random" // uniformly
	ByQueue Rule = "queue"  // the queue's own, for pools or preemption
)

// A Candidate is a host that passed every filter.
type Candidate struct {
	Host  string  `json:"host"`
	Score float64 `json:"score"` // the sum of each term's Scaled times its Multiplier
	Terms []Term  `json:"weighers"`
}

// A Term is one weigher's verdict on a host.
type Term struct {
	Weigher    string  `json:"weigher"`
	Raw        float64 `json:"raw"`
	Scaled     float64 `json:"scaled"`
	Multiplier float64 `json:"multiplier"`
}
