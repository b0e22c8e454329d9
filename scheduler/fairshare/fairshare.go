// Package fairshare is the queue that serves first the tenant who has lately used least, as
// Slurm's fair-share factor does.
package fairshare

import (
	"math"

	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/scheduler/ordered"
)

type options struct {
	HalfLife scheduler.Time `yaml:"half_life" min:"1ms" help:"the time in which past usage loses half its weight"`
}

// Plugin describes the queue.
func Plugin() scheduler.Plugin {
	return scheduler.QueuePlugin("fairshare", "the tenant with the least recent usage for its weight first", options{HalfLife: 7 * scheduler.Day},
		func(o options, rules scheduler.Rules) (scheduler.Queue, error) {
			l := &ledger{decay: math.Ln2 / float64(o.HalfLife)}
			return ordered.New(ordered.Discipline{Standing: l.standing, Tracker: l}, rules)
		}).WithTraits(scheduler.Traits{Weight: true})
}

// A ledger keeps each tenant's usage, which grows while its tasks run and decays all the time.
type ledger struct {
	decay    float64   // per ms
	accounts []account // by Tenant.Index
}

type account struct {
	since scheduler.Time
	usage float64 // millicore-ms, at since
	cores scheduler.Millicores

	read     scheduler.Time // when standing was worked out
	standing float64
}

func (l *ledger) account(t *scheduler.Tenant) *account {
	for len(l.accounts) <= t.Index {
		l.accounts = append(l.accounts, account{})
	}
	return &l.accounts[t.Index]
}

func (l *ledger) usage(a *account, now scheduler.Time) float64 {
	x := -l.decay * float64(now-a.since)
	return float64(a.usage*math.Exp(x)) - float64(a.cores)*math.Expm1(x)/l.decay
}

func (l *ledger) standing(now scheduler.Time, t *scheduler.Tenant) float64 {
	a := l.account(t)
	if a.read != now {
		// Rounding to 36 bits lets equal usage tie, whichever way it was added up.
		fraction, exponent := math.Frexp(l.usage(a, now) / t.Weight)
		a.read, a.standing = now, math.Ldexp(math.Round(fraction*(1<<36)), exponent-36)
	}
	return a.standing
}

func (l *ledger) Started(now scheduler.Time, t *scheduler.Task) { l.change(now, t, t.Total().Cores) }
func (l *ledger) Stopped(now scheduler.Time, t *scheduler.Task) { l.change(now, t, -t.Total().Cores) }

func (l *ledger) change(now scheduler.Time, t *scheduler.Task, cores scheduler.Millicores) {
	a := l.account(t.Tenant)
	a.usage, a.since = l.usage(a, now), now
	a.cores += cores
}
