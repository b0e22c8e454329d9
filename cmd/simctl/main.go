// Command simctl simulates the scheduling of a datacenter.
package main

import (
	"github.com/simctl/simctl/cmd"
	"github.com/simctl/simctl/experiments"
)

func main() { cmd.Main(experiments.DefaultRegistry()) }
