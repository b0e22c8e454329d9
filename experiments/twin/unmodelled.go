package twin

import "strings"

// An omission is keys that bear on scheduling and are not modelled, and what the model does in their place.
// Keys that only turn jobs away or fill in their requests are none: the log shows what came of them.
type omission struct{ keys, instead string }

var (
	unmodelledKeys = []omission{
		{"Licenses", "no job waits for one"},
		{"OverTimeLimit", "the scheduler plans with jobs' time limits alone"},
		{"CompleteWait", "the scheduler does not pause for jobs that are ending"},
		{"MCSPlugin", "jobs of any users share nodes"},
		{"BurstBufferType", "no job waits for its data"},
		{"NodeFeaturesPlugins", "no node reboots to change its features"},
		{"FederationParameters", "the cluster stands alone"},
	}
	unmodelledSelection = []omission{
		{"CR_Socket CR_Socket_Memory", "jobs take CPUs, not whole sockets"},
		{"CR_LLN", "jobs go to the best fit, not to the least loaded node"},
		{"CR_Pack_Nodes", "a job's tasks are spread as by default"},
	}
	unmodelledPriority = []omission{
		{"PriorityWeightAssoc PriorityWeightTRES PrioritySiteFactorPlugin", "it adds nothing to a priority"},
		{"PriorityUsageResetPeriod", "usage is never reset"},
	}
	unmodelledPriorityFlags = []omission{
		{"ACCRUE_ALWAYS", "a job ages only once it is eligible"},
		{"DEPTH_OBLIVIOUS", "fair share is the classic one"},
		{"INCR_ONLY", "a priority may fall"},
		{"MAX_TRES_GRES", "a job is billed as under MAX_TRES"},
		{"NO_NORMAL_ALL NO_NORMAL_PART NO_NORMAL_QOS", "factors are divided by the largest, so multiply their weights by that"},
		{"SMALL_RELATIVE_TO_TIME", "a job's size is not divided by its time limit"},
	}
	unmodelledPreemption = []omission{
		{"PreemptExemptTime", "a job may be preempted as soon as it runs"},
		{"GraceTime", "a victim ends at once"},
	}
	unmodelledPreemptParameters = []omission{
		{"youngest_first strict_order reorder_count min_exempt_priority", "victims are chosen as by default"},
	}
	unmodelledScheduler = []omission{
		{"defer defer_batch", "a job is tried when it is submitted"},
		{"partition_job_depth sched_max_job_start", "only default_queue_depth bounds the main scheduler"},
		{"assoc_limit_stop", "a job at a limit holds up no other"},
		{"pack_serial_at_end reduce_completing_frag", "nodes are chosen as by default"},
		{"preempt_youngest_first preempt_strict_order preempt_reorder_count", "victims are chosen as by default"},
		{"requeue_delay", "a requeued job waits two minutes"},
	}
	unmodelledBackfill = []omission{
		{"bf_min_age_reserve bf_min_prio_reserve bf_job_part_count_reserve bf_max_job_array_resv", "every job that is tested gets a plan"},
		{"bf_busy_nodes bf_one_resv_per_job bf_window_linear bf_node_space_size bf_topopt_enable", "plans are made as by default"},
	}
	unmodelledPartition = []omission{
		{"MaxCPUsPerNode MaxCPUsPerSocket", "a partition's jobs may take all of a node"},
		{"LLN", "jobs go to the best fit, not to the least loaded node"},
		{"ExclusiveUser ExclusiveTopo", "jobs of any users share nodes"},
		{"PowerDownOnIdle", "a node sleeps only after SuspendTime"},
		{"SelectTypeParameters", "the cluster's hold for every partition"},
		{"OverTimeLimit", "the scheduler plans with jobs' time limits alone"},
	}
	unmodelledSleep = []omission{
		{"SuspendTimeout", "a node can be woken as soon as it sleeps"},
		{"SuspendRate ResumeRate", "any number of nodes sleep or wake at once"},
		{"SuspendExcStates", "an idle node sleeps even if it is reserved or planned for"},
	}
	unmodelledLimits = []omission{
		{"GrpTRESMins GrpTRESRunMins GrpWall GrpCPUMins GrpCPURunMins MaxTRESRunMinsPU MaxTRESRunMinsPA GrpNodes", "it holds no job"},
		{"GrpJobsAccrue MaxJobsAccrue MaxJobsAccruePU MaxJobsAccruePA", "every eligible job ages"},
		{"UsageThres LimitFactor MinPrioThreshold", "it holds no job"},
	}
	unmodelledQOSFlags = []omission{
		{"NoReserve", "every job that is tested gets a plan"},
		{"NoDecay", "all usage decays"},
		{"OverPartQOS", "the limits of a partition's QOS hold all the same"},
		{"Relative", "its limits are taken as amounts, not percentages"},
	}
	unmodelledReservationFlags = []omission{
		{"FLEX", "its jobs keep to its nodes and times"},
		{"REPLACE REPLACE_DOWN", "it keeps the nodes that it has"},
	}
)

// leaveOutOf names the omissions that a record switches on.
func (s *Site) leaveOutOf(r record, omissions []omission) {
	for _, o := range omissions {
		for key := range strings.FieldsSeq(o.keys) {
			if v := r.get(key); v.active() && (!v.endless() || key == "OverTimeLimit") {
				s.leaveOut(v.at, key, o.instead)
			}
		}
	}
}
