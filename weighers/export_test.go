package weighers

import "github.com/simctl/simctl/scheduler"

var BinPack scheduler.Weigher = binPackWeigher{}

// GPUPolicies returns new weighers, by name.
func GPUPolicies() map[string]scheduler.Weigher {
	return map[string]scheduler.Weigher{
		"FGD": new(fgd), "GpuBestFit": &gpuWeigher{score: gpuBestFit}, "GpuPacking": &gpuWeigher{score: gpuPacking},
		"GpuClustering": &gpuWeigher{score: gpuClustering}, "DotProduct": &gpuWeigher{score: dotProduct},
	}
}

// Kubernetes returns its three scores, for weights of cores, memory and GPUs.
func Kubernetes(w [3]int64) (least, most, balanced scheduler.Weigher) {
	weights := vector{float64(w[0]), float64(w[1]), float64(w[2])}
	return &allocationWeigher{weights, true}, &allocationWeigher{weights, false}, &balanceWeigher{weights}
}

func Improvement(weights [3]float64) scheduler.Weigher {
	return &improvementWeigher{balanceWeigher{weights}}
}
