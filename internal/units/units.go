// Package units holds the typed quantities that every other package counts in,
// and reads and writes them as people spell them.
package units

import "math"

// Time is an instant of a run, counted from its start, or the span between two
// instants. Its unit is the millisecond.
type Time int64

// Common spans.
const (
	Millisecond Time = 1
	Second           = 1000 * Millisecond
	Minute           = 60 * Second
	Hour             = 60 * Minute
	Day              = 24 * Hour
)

// Never is later than every instant. It also stands for a time that does not
// apply, such as the start of a task that did not run. Do not add to it.
const Never Time = math.MaxInt64

// Seconds returns t in seconds.
func (t Time) Seconds() float64 { return float64(t) / float64(Second) }

// Hours returns t in hours.
func (t Time) Hours() float64 { return float64(t) / float64(Hour) }

// Millicores counts thousandths of a CPU core.
type Millicores int64

// Core is one whole core.
const Core Millicores = 1000

// Float returns m in cores.
func (m Millicores) Float() float64 { return float64(m) / float64(Core) }

// MiB counts mebibytes of memory.
type MiB int64

// GiB is one gibibyte.
const GiB MiB = 1024

// MilliGPUs counts thousandths of a GPU.
type MilliGPUs int64

// GPU is one whole device.
const GPU MilliGPUs = 1000

// Float returns m in devices.
func (m MilliGPUs) Float() float64 { return float64(m) / float64(GPU) }

// MHz is a clock rate, and the rate at which work is demanded and supplied.
type MHz float64

// Watts is electrical power.
type Watts float64

// KWh is energy in kilowatt-hours.
type KWh float64
