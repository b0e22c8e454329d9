package weighers

import (
	"math"
	"slices"

	"github.com/simctl/simctl/scheduler"
)

// fgd is fragmentation gradient descent. A host's fragmentation is its free GPU capacity that
// a typical task could not use, and a replica goes where that would grow least.
type fgd struct {
	wholeScores
	typical int // tasks

	hosts    []fgdHost
	requests map[scheduler.Resources]int // numbers the requests whose scores are kept
	last     scheduler.Resources         // the request last weighed
	number   int                         // its number, or -1
}

// An fgdHost keeps what has been worked out for a host since it last changed.
type fgdHost struct {
	censuses []*census // of the selectors that allow it
	version  uint32
	free     []scheduler.MilliGPUs // by device
	before   float64               // its fragmentation
	scores   []int8                // by the request's number; 0 if unknown, and otherwise one more than the score
}

// mostRequests bounds the memory for scores, where tasks all differ.
const mostRequests = 1024

func (f *fgd) Learn(o *scheduler.Outset) {
	f.wholeScores.Learn(o)
	f.hosts, f.requests = make([]fgdHost, len(o.Hosts)), map[scheduler.Resources]int{}
	f.last.Cores = -1 // like no request
	censuses, typical := typicalTasks(o.Requests)
	f.typical = max(1, typical)
	for i := range o.Hosts {
		h, s := &o.Hosts[i], &f.hosts[i]
		s.version = h.Version() - 1
		for _, c := range censuses {
			if c.selector.Matches(h.Labels) {
				s.censuses = append(s.censuses, c)
			}
		}
	}
}

// fragmentation returns the GPUs of a host with so much free that a typical task could not use, on average.
func (f *fgd) fragmentation(s *fgdHost, cores scheduler.Millicores, free []scheduler.MilliGPUs) float64 {
	var lost int64
	for _, room := range free {
		lost += int64(room) * int64(f.typical)
	}
	for _, c := range s.censuses {
		lost -= c.usable(cores, free)
	}
	return float64(lost) / float64(f.typical) / float64(scheduler.GPU)
}

func (f *fgd) stateOf(h *scheduler.HostView) *fgdHost {
	s := &f.hosts[h.Index()]
	if s.version != h.Version() {
		s.version, s.free, s.scores = h.Version(), s.free[:0], s.scores[:0]
		for _, used := range h.Devices() {
			s.free = append(s.free, scheduler.GPU-used)
		}
		s.before = f.fragmentation(s, h.Free().Cores, s.free)
	}
	return s
}

// best returns a replica's score on a host, and for a fraction the first device that gives it.
func (f *fgd) best(h *scheduler.HostView, s *fgdHost, r *scheduler.Request) (score int8, device int) {
	scoreOf := func(free []scheduler.MilliGPUs) int8 {
		return int8(100 / (1 + math.Exp(f.fragmentation(s, h.Free().Cores-r.Cores, free)-s.before)))
	}
	var room [16]scheduler.MilliGPUs
	free := append(room[:0], s.free...)
	if r.GPUs%scheduler.GPU == 0 {
		for i, wanted := 0, r.GPUs; wanted > 0 && i < len(free); i++ {
			if free[i] == scheduler.GPU {
				free[i], wanted = 0, wanted-scheduler.GPU
			}
		}
		return scoreOf(free), -1
	}
	device = -1
	for i := range free {
		if free[i] >= r.GPUs && !slices.Contains(free[:i], free[i]) {
			free[i] -= r.GPUs
			if own := scoreOf(free); own > score || device < 0 {
				score, device = own, i
			}
			free[i] += r.GPUs
		}
	}
	return score, device
}

func (f *fgd) Weigh(h *scheduler.HostView, r *scheduler.Request) float64 {
	if key := (scheduler.Resources{Cores: r.Cores, GPUs: r.GPUs}); key != f.last {
		number, known := f.requests[key]
		if !known {
			if number = -1; len(f.requests) < mostRequests {
				number = len(f.requests)
				f.requests[key] = number
			}
		}
		f.last, f.number = key, number
	}
	s := f.stateOf(h)
	if f.number < 0 {
		score, _ := f.best(h, s, r)
		return f.value(h, float64(score))
	}
	if missing := f.number + 1 - len(s.scores); missing > 0 {
		s.scores = append(s.scores, make([]int8, missing)...)
	}
	if s.scores[f.number] == 0 {
		score, _ := f.best(h, s, r)
		s.scores[f.number] = score + 1
	}
	return f.value(h, float64(s.scores[f.number]-1))
}

func (f *fgd) ChooseDevice(h *scheduler.HostView, r *scheduler.Request) int {
	_, device := f.best(h, f.stateOf(h), r)
	return device
}
