package sim

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/sim/internal/explain"
	"github.com/simctl/simctl/trace"
)

// A Story is the life of one task: what held it, and how it got its hosts. Its method Text
// puts it in words, and it marshals to the JSON that docs/scripting.md describes.
type Story = explain.Story

// Explain simulates cfg as Run does, and returns the story of the task at this index of the trace's Tasks.
func Explain(ctx context.Context, cfg Config, index int) (*Story, Summary, error) {
	e := new(explainer)
	r, err := newRun(ctx, &cfg, Sink{Task: e.taskRecord, Attempt: e.attemptRecord, Outage: e.outageRecord})
	if err != nil {
		return nil, Summary{}, err
	}
	if index < 0 || index >= len(cfg.Trace.Tasks) {
		return nil, Summary{}, errors.Join(fmt.Errorf("there is no task %d among %d", index, len(cfg.Trace.Tasks)), r.scheduler.Close())
	}
	e.run, e.source = r, &cfg.Trace.Tasks[index]
	e.recorder = explain.NewRecorder(cfg.Trace, e.source, &cfg.Policy, r.scheduler.Inspect())
	r.observers = slices.Insert(r.observers, 0, observer(e)) // first, to see a pass as the queue left it
	summary, err := r.play()
	return &e.recorder.Story, summary, err
}

// An explainer is the observer that tells a recorder of the run.
type explainer struct {
	nopObserver
	run      *run
	source   *trace.Task
	recorder *explain.Recorder
}

// live returns the task if it waits or runs.
func (e *explainer) live() *task { return e.run.tasks.byRow[e.source.Row] }

// offered returns the task if the scheduler has it.
func (e *explainer) offered() *scheduler.Task {
	if t := e.live(); t != nil && !t.withheld() {
		return &t.Task
	}
	return nil
}

func (e *explainer) beforePass() { e.recorder.BeforePass(e.run.now, e.offered()) }
func (e *explainer) afterPass()  { e.recorder.AfterPass(e.run.now, e.offered()) }

func (e *explainer) started(t *task) {
	e.recorder.Started(e.run.now, &t.Task)
	if resume := e.run.resumeCost(t); t.record.Task == e.source {
		e.recorder.Delayed(t.attempt.Lead()-resume, resume)
	}
}

func (e *explainer) afterInstant() {
	switch t := e.live(); {
	case t != nil && t.claiming():
		e.recorder.Claims(e.run.now, &t.Task, claimHold)
	case t == nil || t.Placed():
	case t.withheld():
		e.recorder.Withheld(e.run.now, &t.Task, t.withheldFor())
	default:
		e.recorder.Queued(e.run.now, &t.Task, e.run.passDue)
	}
}

func (e *explainer) stopped(t *task, outcome Outcome) {
	if outcome == AttemptPreempted && t.record.Task == e.source {
		e.recorder.Preempted(e.run.Suspend != nil)
	}
}

func (e *explainer) ended(t *task, state State) {
	if state == Expired && t.record.Task == e.source {
		e.recorder.Expired(e.run.now, &t.Task)
	}
}

func (e *explainer) attemptRecord(a *AttemptRecord) error {
	if a.Task == e.source {
		stay := explain.Stay{Host: e.run.Topology.Hosts[a.Host].Name, Replicas: int(a.Replicas)}
		e.recorder.Stopped(a.End, stay, a.Outcome.String(), e.live().record.Lost)
	}
	return nil
}

func (e *explainer) outageRecord(o *OutageRecord) error {
	e.recorder.HostFailed(o.Start, e.run.Topology.Hosts[o.Host].Name)
	return nil
}

func (e *explainer) taskRecord(t *TaskRecord) error {
	e.recorder.Ended(t.Task, explain.Ending{State: t.State.String(), Reason: t.Reason, Ready: t.Ready, Finish: t.Finish, Wait: t.Wait})
	return nil
}
