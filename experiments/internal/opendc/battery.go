package opendc

import (
	"slices"

	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/units"
)

// OpenDC gives every host this embodied carbon and lifetime.
const hostKg, hostYears = 1000, 5

// battery returns a cluster's battery, whose keys are alike in both dialects but for that of its policy.
func (o *object) battery() *settings.Node {
	o.skip("name")
	o.batteries = true
	energy := func(key string) *settings.Node {
		return scalar(o.at(key), decimal(float64(read(o, key, 0, units.ParseKWh)))+"kWh")
	}
	battery := mapping(o.node.Place).With("capacity", energy(o.need("capacity")))
	if o.has("initialCharge") {
		battery = battery.With("initial", energy("initialCharge"))
	}
	battery = battery.
		With("charge_power", watts(o.at("chargingSpeed"), read(o, o.need("chargingSpeed"), 0, parseWatts))).
		With("policy", o.child(o.need(o.spelled("batteryPolicy", "policy"))).batteryPolicy())
	switch kg, years := o.number("embodiedCarbon", 0), o.number("expectedLifetime", 0); {
	case kg == 0:
	case years == 0:
		o.warn(o.at("embodiedCarbon"), "with no expectedLifetime to spread it over, this is left out of embodied_kg")
	default:
		battery = battery.With("purchase", purchase(o.at("embodiedCarbon"), kg, o.at("expectedLifetime"), years))
	}
	return battery
}

func (o *object) batteryPolicy() *settings.Node {
	named := func(name string) *settings.Node {
		return mapping(o.node.Place).With("name", scalar(o.at("type"), name))
	}
	given := func(key string) *settings.Node { return o.copy(o.need(key), 0) }
	running := func(name string) *settings.Node {
		window := scalar(o.at("windowSize"), o.whole(o.need("windowSize"), 1, 1))
		return named(name).With("window", window).With("start", given("startingThreshold"))
	}
	switch kind := o.choice(o.need("type"), "single", "double", "runningMean", "runningMeanPlus", "runningMedian", "runningQuartiles"); kind {
	case "single":
		return named("single").With("threshold", given("carbonThreshold"))
	case "double":
		return named("double").With("low", given("lowerThreshold")).With("high", given("upperThreshold"))
	case "runningMean":
		return running("running_mean")
	case "runningMeanPlus":
		return running("running_mean_plus")
	default:
		o.refuse(o.at("type"), "the battery policy "+kind, "OpenDC crashes on it too, so take runningMean or runningMeanPlus")
		return named(kind)
	}
}

func purchase(kgAt input.Place, kg float64, yearsAt input.Place, years float64) *settings.Node {
	return mapping(kgAt).With("embodied_kg", scalar(kgAt, decimal(kg))).With("lifetime", scalar(yearsAt, decimal(years)+"y"))
}

// embodyHosts gives all hosts OpenDC's embodied carbon, if any of the clusters has a battery. Other
// topologies go without, since a further setting would change the ids of runs that users have.
func embodyHosts(clusters *settings.Node) {
	if !slices.ContainsFunc(clusters.Items, func(c *settings.Node) bool { return c.Get("battery") != nil }) {
		return
	}
	for _, cluster := range clusters.Items {
		groups := cluster.Get("hosts").Items
		for i, group := range groups {
			groups[i] = group.With("purchase", purchase(group.Place, hostKg, group.Place, hostYears))
		}
	}
}
