package scheduler

// A Policy describes a scheduler. It is immutable, and runs may share it.
type Policy struct {
	Placement Placement
	Queue     Choice
	Rules     Rules
}

// Placement says where a replica goes: among the hosts that fit it and pass every
// filter, to the one whose weighers' terms have the highest sum.
type Placement struct {
	Filters  []Choice
	Weighers []Term // none: the first host in the topology
	// SubsetSize, if above 1, draws uniformly among that many best hosts.
	SubsetSize int
	// Random draws uniformly among all hosts, in place of Weighers and SubsetSize.
	Random bool
}

// A Term is one weigher's part in a host's score.
type Term struct {
	Weigher    Choice
	Multiplier float64
	// Unscaled uses the raw value. Otherwise it is first scaled to [0, 1] over the
	// hosts that are eligible.
	Unscaled bool
}

// Rules are the settings that queue disciplines have in common.
type Rules struct{}
