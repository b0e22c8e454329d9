package sim

import (
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/sim/internal/meter"
	"github.com/simctl/simctl/topology"
)

// A hostLog counts what happens to a host.
type hostLog struct {
	attempts, completed, failures int
	downtime, failedAt            units.Time
	load                          int   // while an attempt starts: which of its loads is here, from 1
	downs                         int32 // calls of takeDown that no bringUp has answered
	lost                          bool
}

// takeDown begins an outage of a host, whose attempts fail. Outages may overlap: the host is down until each
// has had its bringUp. The run waits for that, so a controller that will never call it must call lose.
func (r *run) takeDown(host int) {
	r.countOutage()
	log := &r.hosts[host]
	log.downs++
	if log.downs > 1 {
		return
	}
	r.settleTenants()
	for h := r.scheduler.Host(host); len(h.Replicas()) > 0; {
		r.interrupt(r.tasks.byRow[h.Replicas()[len(h.Replicas())-1].Row], AttemptFailed)
	}
	r.scheduler.Fail(r.now, host)
	r.meter.SetState(r.now, int32(host), topology.Down)
	log.failures++
	log.failedAt = r.now
	r.liveness.hostsDown++
	r.passDue = true
}

// bringUp ends an outage that takeDown began.
func (r *run) bringUp(host int) {
	log := &r.hosts[host]
	log.downs--
	if log.downs > 0 {
		return
	}
	r.settleTenants()
	r.endOutage(host)
	r.meter.SetState(r.now, int32(host), topology.Up)
	r.scheduler.Restart(r.now, host)
	r.sleepUnlessWithinCap(host)
	r.liveness.hostsDown--
	r.passDue = true
}

// lose says that an outage of a host, which has begun or begins in the same act, will never end.
// Tasks that cannot do without the host are rejected.
func (r *run) lose(host int) {
	if log := &r.hosts[host]; !log.lost {
		log.lost, r.stranding = true, true
		r.liveness.hostsLost++
		r.scheduler.Lose(host)
	}
}

func (r *run) endOutage(host int) {
	log := &r.hosts[host]
	log.downtime += r.now - log.failedAt
	r.scratch.outage = OutageRecord{Host: int32(host), Start: log.failedAt, End: r.now}
	emit(r, r.sink.Outage, &r.scratch.outage)
}

// closeHosts reports each host at the run's end, and returns the sum of their accounts.
func (r *run) closeHosts() (sum meter.Account) {
	var record HostRecord
	for host := range r.hosts {
		if r.hosts[host].downs > 0 {
			r.endOutage(host)
		}
		log, account := &r.hosts[host], r.meter.Final(r.now, host)
		capacity := r.Topology.Hosts[host].Capacity.Cores.Float() * float64(r.now)
		record = HostRecord{
			Host: int32(host), Attempts: log.attempts, Failures: log.failures, Downtime: log.downtime,
			CPUAllocation: share(account.Allocation, capacity), CPUUtilization: utilization(account.Usage, capacity),
			GPUAllocation:   share(account.GPUAllocation, r.Topology.Hosts[host].Capacity.GPUs.Float()*float64(r.now)),
			StolenCoreHours: account.Stolen / float64(units.Hour),
			Joules:          account.Joules(), CarbonGrams: account.Grams(),
		}
		record.Wakes, record.Asleep = r.sleep.totals(host)
		emit(r, r.sink.Host, &record)
		r.summary.Wakes += record.Wakes
		r.summary.AsleepHostHours += record.Asleep.Hours()
		r.summary.HostFailures += log.failures
		sum.Totals = sum.Plus(account.Totals)
		sum.Idle, sum.Down = sum.Idle.Plus(account.Idle), sum.Down.Plus(account.Down)
	}
	return sum
}
