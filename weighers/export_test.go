package weighers

import "github.com/simctl/simctl/scheduler"

var BinPack scheduler.Weigher = binPackWeigher{}

// Kubernetes returns its three scores, for weights of cores, memory and GPUs.
func Kubernetes(weights [3]int64) (least, most, balanced scheduler.Weigher) {
	return allocationWeigher{weights, percentFree}, allocationWeigher{weights, percentUsed}, balanceWeigher{weights}
}
