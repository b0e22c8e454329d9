# Some hosts fail in bursts. Does it pay to pack tasks, or to take those hosts last? docs/studies.md goes through this study.
#   simctl run examples/study/experiment.yaml
#   simctl compare examples/study/results/study --baseline placement=Mem
name: study
topology:
  clusters:
    - name: steady
      hosts:
        - {name: small, count: 16, cores: 16, memory: 64GiB}
        - {name: large, count: 6, cores: 64, memory: 256GiB}
    - name: flaky
      hosts:
        - {name: old, count: 8, cores: 32, memory: 256GiB}
workload:
  generate:
    span: 7d
    load: 0.85
    duration: {distribution: lognormal, median: 1h, sigma: 1}
    cores: {values: [1, 2, 4, 8, 16], weights: [35, 30, 20, 10, 5]}
    memory_per_core: [1GiB, 2GiB, 4GiB, 8GiB]
failures:
  # With a shape below 1, failures come in bursts: a host that has just failed is likely to again.
  cluster: flaky
  mtbf: {distribution: weibull, shape: 0.5, scale: 8h}
  mttr: 15m
output:
  warmup: 12h
seeds: 10
sweep:
  scheduler.placement: [Mem, BestFit, FirstFit]    # FirstFit takes the flaky hosts last, since they are listed last
