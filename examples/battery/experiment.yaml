# Two ways to use a sunny grid's clean hours: store their energy, or move the work into them. A battery must be made and bought; deferring makes tasks wait.
#   simctl run examples/battery/experiment.yaml
#   simctl compare examples/battery/results/battery --baseline scheduler=at_once --baseline battery=none --metric carbon_kg,total_carbon_kg,total_cost,wait_mean_s
name: battery

topology:
  clusters:
    - name: main
      carbon: ../carbon/carbon.csv # made up: hourly, cleanest around noon and dirtiest in the evening
      price: 0.25
      hosts:
        - name: node
          count: 16
          cores: 16
          memory: 64GiB
          power: {idle: 60W, max: 400W}
          purchase: {price: 4000, embodied_kg: 1000, lifetime: 5y}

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
until: 7d

seeds: 3
sweep:
  scheduler:
    at_once: Mem
    deferring: Timeshift
  topology.clusters.battery:
    none: none
    20kWh:
      capacity: 20kWh
      charge_power: 4kW
      efficiency: 0.9
      policy: carbon
      purchase_per_kwh: {price: 400, embodied_kg: 100, lifetime: 10y}
