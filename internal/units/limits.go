package units

// Every limit on what simctl takes is here, and docs/limits.md states each.

// The largest quantities that an input may state. Readers refuse more, and the
// simulator relies on that: sums over MaxHosts hosts stay within an int64.
const (
	MaxTime            = 1000 * 365 * Day
	MaxCores           = 1_000_000 * Core // of one host or replica
	MaxMemory    MiB   = 1 << 40          // 1 EiB
	MaxGPUs            = 1_000_000 * GPU
	MaxMHz       MHz   = 1e12
	MaxWatts     Watts = 1e9
	MaxIntensity       = 1_000_000 // g/kWh
	MaxEnergy    KWh   = 1e9
	MaxPrice           = 1_000_000 // of a kWh, either way
)

// The most that an experiment may hold.
const (
	MaxHosts        = 1_000_000
	MaxHostName     = 255 // bytes
	MaxTasks        = 100_000_000
	MaxReplicas     = 1_000_000     // of one task
	MaxRequests     = 4e18          // of one resource, in its unit, summed over all replicas of all tasks
	MaxFragments    = 2_000_000_000 // so that an int32 indexes them
	MaxSeriesRows   = 10_000_000    // of a carbon or failure file
	MaxRuns         = 100_000
	MaxSizes        = MaxHosts + 1 // values that a search chooses among
	MaxFailingHosts = 10_000_000   // summed over the sources of failures
	MaxSlurmNodes   = 200_000      // counted in sacct's records, summed over partitions
	MaxSlurmName    = 255          // bytes, so that it can be a key of an experiment
	MaxOpenDCGroups = 50_000       // of hosts, with clusters' counts multiplied out
	MaxImports      = 10_000       // of OpenDC's: files that each import the next one twice multiply
)

// The most that one run may come to.
const (
	MaxSampleRows = 1_000_000_000  // of one table
	MaxOutages    = 10_000_000_000 // expected of the sources that never end
)

// The limits of a file's form. Sizes are in bytes.
const (
	MaxSettingsBytes = 8 << 20
	MaxValues        = 1_000_000 // of settings, with aliases and imports expanded
	MaxSettingsText  = 128 << 20 // of those values and their dotted keys
	MaxDepth         = 64
	MaxKey           = 1000 // a setting's whole dotted key
	MaxLine          = 4 << 20
	MaxBatsimBytes   = 512 << 20

	// A compressed file may expand to MaxExpanded, or to MaxExpansion times its size if that is more.
	MaxExpanded  = 1 << 30
	MaxExpansion = 100
)

// The least and the most that a pace, or a factor of one, may be.
const (
	MinPace = 1e-4
	MaxPace = 1e4
)
