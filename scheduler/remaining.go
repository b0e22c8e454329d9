package scheduler

// Remaining returns the work that a task has left by its estimate, as time at a speed of 1. It falls while the task
// runs, and is zero for one that has outlived its estimate. Checkpoints and the costs of suspending are no work.
func (p *Plan) Remaining(t *Task) Time { return p.driver.Remaining(t) }
