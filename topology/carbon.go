package topology

// Carbon is a grid's carbon intensity as a step function of calendar time. Each
// value holds until the next, and the first and last hold beyond the range.
type Carbon struct {
	// Source names the trace in messages.
	Source string
	// UnixMilli rises strictly. It is nil for a constant, which has one Intensity.
	UnixMilli []int64
	Intensity []float64 // g/kWh
}

// ConstantCarbon returns an intensity, in g/kWh, that never changes.
func ConstantCarbon(intensity float64) *Carbon { return &Carbon{Intensity: []float64{intensity}} }
