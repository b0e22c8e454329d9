package main

import "math"

// The formulas take times in any one unit, and rates per that unit. None uses the simulator's code.

// erlangB returns the share of arrivals that find all servers busy, where those are turned away.
// The offered load is the arrival rate times the mean service time.
func erlangB(servers int, offered float64) float64 {
	blocked := 1.0
	for n := 1; n <= servers; n++ {
		blocked = offered * blocked / (float64(n) + offered*blocked)
	}
	return blocked
}

// An mmc is a first-come, first-served queue with Poisson arrivals and exponential service times.
type mmc struct {
	servers       int
	rate, service float64
}

func (q mmc) load() float64 { return q.rate * q.service / float64(q.servers) }

// erlangC returns the share of arrivals that wait.
func (q mmc) erlangC() float64 {
	blocked := erlangB(q.servers, q.rate*q.service)
	return blocked / (1 - q.load()*(1-blocked))
}

// delay returns the mean wait of those who wait at all. Their waits are exponential.
func (q mmc) delay() float64 { return q.service / (float64(q.servers) * (1 - q.load())) }

func (q mmc) meanWait() float64 { return q.erlangC() * q.delay() }

// waitQuantile returns the wait that a share p of all arrivals stays within.
func (q mmc) waitQuantile(p float64) float64 {
	return max(0, q.delay()*math.Log(q.erlangC()/(1-p)))
}

// An mg1 is one server with Poisson arrivals, and service times of any distribution.
type mg1 struct {
	rate, service float64
	variability   float64 // the service times' variance over their squared mean
}

func (q mg1) load() float64 { return q.rate * q.service }

// residual returns the mean of the service that an arrival finds still under way.
func (q mg1) residual() float64 { return q.load() * q.service * (1 + q.variability) / 2 }

// meanWait is the Pollaczek-Khinchine formula, for first come, first served.
func (q mg1) meanWait() float64 { return q.residual() / (1 - q.load()) }

// classWait is Cobham's formula for priorities without preemption: the mean wait of a class
// with this share of the arrivals, below classes that have the share above.
func (q mg1) classWait(above, share float64) float64 {
	return q.residual() / ((1 - q.load()*above) * (1 - q.load()*(above+share)))
}

// sharedSlowdown returns a task's mean time in the system over its length, under processor sharing.
func (q mg1) sharedSlowdown() float64 { return 1 / (1 - q.load()) }

// A setup is an mg1 whose server switches off after being idle for patience, and takes wake to come back
// when a task arrives. Its cycles run from one moment at which the queue empties to the next.
type setup struct {
	mg1
	patience, wake float64
}

// sleeps returns the share of cycles in which the server switches off.
func (q setup) sleeps() float64 { return math.Exp(-q.rate * q.patience) }

func (q setup) cycle() float64 { return (1/q.rate + q.sleeps()*q.wake) / (1 - q.load()) }

// meanWait is Welch's formula, for a first service that is longer by the setup.
func (q setup) meanWait() float64 {
	mean := q.sleeps() * q.wake
	return q.mg1.meanWait() + mean*(2+q.rate*q.wake)/(2*(1+q.rate*mean))
}

// meanPower weighs what the server draws in each state by its time there.
func (q setup) meanPower(busy, idle, asleep, waking float64) float64 {
	p := q.sleeps()
	return busy*q.load() + (idle*(1-p)/q.rate+asleep*p/q.rate+waking*p*q.wake)/q.cycle()
}

func availability(mtbf, mttr float64) float64 { return mtbf / (mtbf + mttr) }

func weibullMean(shape, scale float64) float64 { return scale * math.Gamma(1+1/shape) }

func lognormalMean(median, sigma float64) float64 { return median * math.Exp(sigma*sigma/2) }

// A checkpointing is a task that takes cost to save its work, on hosts with exponential times to failure.
type checkpointing struct{ mtbf, cost float64 }

// runTime returns the exact mean time on hosts for work that is a whole number of intervals.
// Each interval and its checkpoint are repeated until they meet no failure; the last has no checkpoint.
func (c checkpointing) runTime(work, interval float64) float64 {
	untilUnbroken := func(span float64) float64 { return c.mtbf * math.Expm1(span/c.mtbf) }
	return (work/interval-1)*untilUnbroken(interval+c.cost) + untilUnbroken(interval)
}

// young returns Young's first-order estimate of the best interval.
func (c checkpointing) young() float64 { return math.Sqrt(2 * c.cost * c.mtbf) }

// daly returns Daly's higher-order estimate, which is for a cost under twice the MTBF.
func (c checkpointing) daly() float64 {
	x := c.cost / (2 * c.mtbf)
	return c.young()*(1+math.Sqrt(x)/3+x/9) - c.cost
}
