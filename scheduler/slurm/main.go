package slurm

import "slices"

// schedule is a pass of the main scheduler. It starts jobs in order. One that finds its nodes busy closes its
// partition to the rest, and withdraws the partition's nodes from all others.
func (q *queue) schedule(full bool) {
	q.sort()
	copy(q.open, q.up)
	for _, part := range q.parts {
		part.closedBy = nil
	}
	var closedReservations []string
	var refused *entry // the last that did not start
	seen, depth := 0, 0
	for ; seen < len(q.order) && (full || depth <= q.QueueDepth) && q.anyOpen(); seen++ {
		e := q.order[seen]
		if e.job.left || e.sameArray(refused) {
			continue
		}
		depth, refused = depth+1, e
		reservation := e.reservation()
		if e.part.closedBy != nil || slices.Contains(closedReservations, reservation) || e.held() {
			continue
		}
		among, _ := q.usable(e, q.open, q.plan.Now())
		switch {
		case q.start(e, among, nil):
			refused = nil
		case e.part.nodes.shared(q.open) >= max(e.hosts, 1) && !q.fitsIdle(&e.shape, among):
			// It waits for nodes that are down, reserved or withdrawn, and not for those of the jobs behind it.
		case reservation != "":
			closedReservations = append(closedReservations, reservation)
		default:
			e.part.closedBy = e
			q.open.drop(e.part.nodes)
		}
	}
	q.sweep(seen)
}

// anyOpen reports whether a job waits in a partition that is not closed.
func (q *queue) anyOpen() bool {
	return slices.ContainsFunc(q.parts, func(p *partition) bool { return p.waiting > 0 && p.closedBy == nil })
}
