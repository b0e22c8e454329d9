# Batch work on a sunny grid: how much carbon does waiting save, and how much waiting does it take?
#   simctl run examples/carbon/experiment.yaml
#   simctl compare examples/carbon/results/carbon --baseline scheduler=at_once --metric carbon_kg,wait_mean_s,deadlines_missed
name: carbon

topology:
  clusters:
    - name: main
      carbon: carbon.csv # made up: hourly, cleanest around noon and dirtiest in the evening
      hosts: [{name: node, count: 16, cores: 16, memory: 64GiB, power: {idle: 60W, max: 400W}}]

workload:
  generate:
    span: 5d
    load: 0.25
    cores: [2, 4, 8]
    duration: {distribution: lognormal, median: 90m, sigma: 0.6}
  start: 2024-06-03T00:00:00Z
  override: {deferrable: true}
  deadline_factor: 10

# Idle hosts emit too, so every run is metered over the same span, in which all its tasks end.
until: 9d

seeds: 5
sweep:
  scheduler:
    at_once: Mem
    forecast: Timeshift
    no_forecast: {defer: {forecast: none, window: 24}}
    pausing: {defer: {pause: 0.6}}
