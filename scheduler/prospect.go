package scheduler

import "slices"

// PlacesByKey reports whether a replica goes to the host with the highest Prospect.Key of those that its task may
// have, the first of equals, and nobody needs to see the placement choose it.
func (p *Plan) PlacesByKey() bool { return p.PlacesInOrder() && p.placer.onChoice == nil }

// A Prospect is what a host would be without some of its tasks.
type Prospect struct {
	Host *HostView
	Room Resources // the largest request that would fit
	Free Resources // for all replicas together
	Key  float64   // if the plan PlacesByKey
}

// Without returns the prospect of a host without the chosen tasks. Unlike evicting them, it disturbs no other host.
func (p *Plan) Without(h *HostView, chosen func(*Task) bool) Prospect {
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
	prospect := Prospect{Host: h, Room: h.room, Free: h.limit.Minus(h.allocated)}
	if p.PlacesInOrder() && h.Fits(p.placer.smallest) {
		prospect.Key = p.placer.byRoom.key(h)
	}
	spare.tasks, h.tasks, h.allocated, h.gpus, h.room = h.tasks, tasks, allocated, gpus, room
	h.version++
	return prospect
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
