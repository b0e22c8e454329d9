package scheduler

import "slices"

// PlacesByKey reports whether a replica goes to the host with the highest key (see Without) of those that its task may
// have, the first of equals, and nobody needs to see the placement choose it.
func (p internalPlan) PlacesByKey() bool { return p.PlacesInOrder() && p.placer.onChoice == nil }

// Without returns what a host would have without the chosen tasks: the largest request that would fit, what would be free
// for all replicas together, and its key if the plan PlacesByKey. Unlike evicting them, it disturbs no other host.
func (p internalPlan) Without(h *HostView, chosen func(*Task) bool) (fits, free Resources, key float64) {
	tasks, allocated, gpus, room, spare := h.tasks, h.allocated, h.gpus, h.room, &p.placer.spare
	h.tasks = spare.tasks[:0]
	for _, t := range tasks {
		if chosen(t) {
			h.allocated = h.allocated.Minus(t.Request)
		} else {
			h.tasks = append(h.tasks, t)
		}
	}
	if h.allocated.GPUs != allocated.GPUs {
		h.gpus = &spare.gpus
		h.gpus.copyFrom(gpus)
		for i, t := range tasks {
			if t.Request.GPUs > 0 && chosen(t) && slices.Index(tasks, t) == i {
				h.releaseDevices(t)
			}
		}
	}
	h.measureRoom()
	fits, free = h.room, h.limit.Minus(h.allocated)
	if p.PlacesInOrder() && h.Fits(p.placer.smallest) {
		key = p.placer.byRoom.key(h)
	}
	spare.tasks, h.tasks, h.allocated, h.gpus, h.room = h.tasks, tasks, allocated, gpus, room
	h.version++
	return fits, free, key
}

// spareHost is the memory in which Without changes a host.
type spareHost struct {
	tasks []*Task
	gpus  devices
}

func (h *HostView) releaseDevices(t *Task) {
	for _, at := range t.placed {
		if at.host == h {
			h.gpus.release(t.Request.GPUs, at.device)
		}
	}
}
