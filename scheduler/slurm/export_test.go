package slurm

import "github.com/simctl/simctl/scheduler"

// Exhaustive returns a choice of the queue whose cycles plan every job, whether or not any could start.
func Exhaustive(choice scheduler.Choice) scheduler.Choice {
	return altered(choice, func(q *queue) scheduler.Queue { q.exhaustive = true; return q })
}

// A Puppet is the queue without its timers. In a pass it does what it has been told to.
type Puppet struct {
	*queue
	steps []func()
}

// Choice returns a choice of the queue that makes the puppet its own.
func (p *Puppet) Choice(choice scheduler.Choice) scheduler.Choice {
	return altered(choice, func(q *queue) scheduler.Queue { p.queue = q; return p })
}

func altered(choice scheduler.Choice, alter func(*queue) scheduler.Queue) scheduler.Choice {
	return scheduler.QueuePlugin("slurm", "", *choice.Options.(*options), func(o options, rules scheduler.Rules) (scheduler.Queue, error) {
		q, err := newQueue(o, rules)
		if err != nil {
			return nil, err
		}
		return alter(q.(*queue)), nil
	}).Choose()
}

func (p *Puppet) Pass(plan *scheduler.Plan) scheduler.Time {
	p.prepare(plan)
	for _, step := range p.steps {
		step()
	}
	p.steps = nil
	return scheduler.Never
}

func (p *Puppet) Main()     { p.steps = append(p.steps, func() { p.schedule(true) }) }
func (p *Puppet) Backfill() { p.steps = append(p.steps, p.backfill) }

// Force starts a task whatever the order: with the host of each replica, or else on some of these hosts.
func (p *Puppet) Force(t *scheduler.Task, hosts []int) {
	p.steps = append(p.steps, func() {
		among, shares := p.newSet(), []share{}
		for _, n := range hosts {
			among.add(n)
			shares = append(shares, share{n, 1})
		}
		switch j := jobOf(t); {
		case len(j.entries) == 0:
		case len(hosts) != t.Replicas:
			p.start(&j.entries[0], among, nil)
		case p.place(&j.entries[0], shares, among):
			p.commit(&j.entries[0])
		}
	})
}

// Delay keeps a waiting task out of the order until a time.
func Delay(t *scheduler.Task, until scheduler.Time) { t.Note = &job{begin: until} }
