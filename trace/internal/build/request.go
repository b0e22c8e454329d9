package build

import (
	"github.com/simctl/simctl/internal/table"
	"github.com/simctl/simctl/internal/units"
)

// Cores reads a request for cores. The least that a task can have is a millicore.
func Cores(c *table.Column) units.Millicores {
	return max(1, units.RoundUp[units.Millicores](c.Between(0, units.MaxCores.Float())*float64(units.Core)))
}

// GPUs reads a request for a fraction of one GPU, or for whole ones.
func GPUs(c *table.Column) units.MilliGPUs {
	n := units.RoundUp[units.MilliGPUs](c.Between(0, units.MaxGPUs.Float()) * float64(units.GPU))
	if n > units.GPU && n%units.GPU != 0 {
		c.Want("a fraction of one GPU, or a whole number of them")
	}
	return n
}
