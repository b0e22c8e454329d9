package meter

// Energy is an amount of energy, with the carbon that it caused. It counts in units in which
// round powers and times give exact sums.
type Energy struct {
	wattMs float64
	carbon float64 // wattMs times g/kWh
}

const wattMsPerKWh = 3.6e9

// Joules returns the energy in joules.
func (e Energy) Joules() float64 { return e.wattMs / 1000 }

// KWh returns the energy in kilowatt-hours.
func (e Energy) KWh() float64 { return e.wattMs / wattMsPerKWh }

// Grams returns the carbon in grams.
func (e Energy) Grams() float64 { return e.carbon / wattMsPerKWh }

// Plus returns e + o.
func (e Energy) Plus(o Energy) Energy { return Energy{e.wattMs + o.wattMs, e.carbon + o.carbon} }

func (e Energy) minus(o Energy) Energy  { return Energy{e.wattMs - o.wattMs, e.carbon - o.carbon} }
func (e Energy) times(x float64) Energy { return Energy{e.wattMs * x, e.carbon * x} }

// Totals are integrals over a span of time.
type Totals struct {
	Energy
	Usage  float64 // cores in use, times ms
	Stolen float64 // cores demanded beyond capacity, times ms
}

// Plus returns t + o.
func (t Totals) Plus(o Totals) Totals {
	return Totals{t.Energy.Plus(o.Energy), t.Usage + o.Usage, t.Stolen + o.Stolen}
}

// add books rates that hold for a span of ms, over which the carbon intensity has the given integral.
func (t *Totals) add(span, intensity, watts, usage, stolen float64) {
	t.wattMs += watts * span
	t.carbon += watts * intensity
	t.Usage += usage * span
	t.Stolen += stolen * span
}

// Since returns what was added after an earlier reading.
func (t Totals) Since(earlier Totals) Totals {
	return Totals{t.minus(earlier.Energy), t.Usage - earlier.Usage, t.Stolen - earlier.Stolen}
}

// An Account is a host's totals over a whole run. Its energy is Idle, Down and its loads' shares.
type Account struct {
	Totals
	Idle, Down    Energy  // Down is of all the time in which the host is not awake
	Allocation    float64 // cores allocated, times ms
	GPUAllocation float64 // and GPUs
}
