package opendc

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/units"
)

func (t *translator) topology(entry *settings.Node) variant {
	o := t.object(entry)
	v := variant{label: o.text("name", "")}
	defer func(sdk bool) { t.sdk = sdk }(t.sdk)
	if t.sdk = !o.has("pathToFile"); !t.sdk {
		path := o.find("pathToFile")
		root, err := t.loader.read(path, o.at("pathToFile"))
		t.fail(err)
		v.label, v.longLabel = cmp.Or(v.label, stem(path)), strings.TrimSuffix(o.text("pathToFile", ""), ".json")
		o = t.object(cmp.Or(root, new(settings.Node)))
		o.skip("schemaVersion")
	} else if !o.has("clusters") {
		t.fail(entry.Place.Errorf("want pathToFile, clusters or importFrom"))
	} else if file := o.at("clusters").File; file != entry.Place.File {
		v.label, v.longLabel = cmp.Or(v.label, stem(file)), filepath.Base(filepath.Dir(file))+"/"+stem(file)
	}
	clusters, hosts := o.clusters()
	embodyHosts(clusters)
	v.label = cmp.Or(v.label, fmt.Sprintf("%d-hosts", hosts))
	v.settings = clusters.Under("clusters").Under("topology")
	return v
}

// clusters repeats each as often as its count says, and gives each cluster and group a name of its own.
func (o *object) clusters() (clusters *settings.Node, hosts int) {
	clusters = list(o.at(o.need("clusters")))
	clusterNames, groupNames, groups := names{}, names{}, 0
	rename := func(n *settings.Node, taken names) *settings.Node {
		return n.With("name", scalar(n.Get("name").Place, taken.distinct(n.Get("name").Text)))
	}
	for _, entry := range o.entries("clusters") {
		c := o.object(entry)
		cluster, size := c.cluster()
		count, members := c.whole("count", 1, 0), cluster.Get("hosts")
		if groups += count * max(1, len(members.Items)); groups > units.MaxOpenDCGroups {
			o.fail(c.at("count").Errorf("the clusters come past the limit of %d groups of hosts", units.MaxOpenDCGroups))
			break
		}
		if count != 1 && !o.sdk {
			o.differs(c.at("count"), "OpenDC's legacy runner makes one cluster whatever its count; simctl follows the count")
		}
		for range count {
			renamed := list(members.Place)
			for _, group := range members.Items {
				renamed.Items = append(renamed.Items, rename(group, groupNames))
			}
			clusters.Items, hosts = append(clusters.Items, rename(cluster, clusterNames).With("hosts", renamed)), hosts+size
		}
	}
	return clusters, hosts
}

func (o *object) cluster() (cluster *settings.Node, hosts int) {
	cluster = mapping(o.node.Place).With("name", scalar(o.at("name"), cmp.Or(o.text("name", ""), "Cluster")))
	source := o.child("powerSource")
	source.skip("name")
	if source.has("maxPower") {
		o.warn(source.at("maxPower"), "this limits nothing, in OpenDC or in simctl")
	}
	if key := source.spelled("carbonTracePath", "carbon"); source.has(key) {
		cluster = cluster.With("carbon", source.file(key))
		o.carbon = append(o.carbon, cluster.Get("carbon"))
	}
	if o.has("battery") {
		cluster = cluster.With("battery", o.child("battery").battery())
	}
	groups := list(o.at(o.need("hosts")))
	for _, entry := range o.entries("hosts") {
		host := o.object(entry)
		groups.Items, hosts = append(groups.Items, host.group()), hosts+host.whole("count", 1, 0)
	}
	return cluster.With("hosts", groups), hosts
}

// descriptive are the keys of a device that change nothing.
var descriptive = []string{"vendor", "modelName", "arch", "architecture", "memorySpeed", "speed"}

func (o *object) group() *settings.Node {
	cpu, memory := o.child(o.need("cpu")), o.child(o.need("memory"))
	cpu.skip(descriptive...)
	memory.skip(descriptive...)
	size := memory.need(memory.spelled("memorySize", "size"))
	group := mapping(o.node.Place).
		With("name", scalar(o.at("name"), cmp.Or(o.text("name", ""), "Host"))).
		With("count", scalar(o.at("count"), o.whole("count", 1, 0))).
		With("cores", scalar(cpu.at("coreCount"), cpu.whole(cpu.need("coreCount"), 1, 1)*cpu.whole("count", 1, 1))).
		With("speed", cpu.coreSpeed()).
		With("memory", scalar(memory.at(size), read(memory, size, 0, parseMemory)))
	for _, key := range []string{o.spelled("cpuDistributionPolicy", "cpuDistribution"), o.spelled("gpuDistributionPolicy", "gpuDistribution")} {
		o.only(key, "maxMinFairness", "the distribution policy", "it shares a host max-min fairly")
	}
	power, idle := o.child(o.spelled("cpuPowerModel", "cpuPowerModel", "powerModel")).power(1)
	gpuSettings, gpuIdle := o.gpus()
	group = group.With("power", power.With("down", watts(power.Place, idle+gpuIdle)))
	group.Keys, group.Items = append(group.Keys, gpuSettings.Keys...), append(group.Items, gpuSettings.Items...)
	return group
}

// gpus returns a host's settings for its GPUs, and what they all draw when idle.
func (o *object) gpus() (*settings.Node, units.Watts) {
	key, result := o.spelled("gpu", "gpu", "accel"), mapping(o.node.Place)
	if !o.has(key) {
		return result, 0
	}
	gpu := o.child(key)
	gpu.skip(descriptive...)
	gpu.skip("memorySize", "memory", "memoryBandwidth")
	gpu.only(gpu.spelled("virtualizationOverHeadModel", "virtualizationOverhead"), none, "the virtualization overhead", "its GPUs are shared at no cost")
	devices, cores := gpu.whole("count", 1, 0), gpu.whole(gpu.need("coreCount"), 1, 0)
	speed := gpu.coreSpeed()
	power, idle := o.child("gpuPowerModel").power(max(1, cores))
	if devices*cores == 0 {
		return result, 0
	}
	result = result.With("gpus", scalar(gpu.at("coreCount"), devices*cores)).With("gpu_speed", speed).With("gpu_power", power)
	return result, idle * units.Watts(devices)
}

func (o *object) coreSpeed() *settings.Node {
	return scalar(o.at("coreSpeed"), decimal(float64(read(o, o.need("coreSpeed"), 0, parseSpeed)))+"MHz")
}

// only refuses every model under key but one. A model is its name, or an object with that as its type.
func (o *object) only(key, modelled, noun, instead string) {
	model := o
	if o.get(key).Kind == settings.Map {
		model, key = o.child(key), "type"
	}
	if name := model.text(key, modelled); input.Fold(name) != input.Fold(modelled) {
		o.refuse(model.at(key), fmt.Sprintf("%s %q", noun, name), instead+", so remove this to run without it")
	}
}

// power returns a device's power model divided among its parts, and what the whole draws when idle.
func (o *object) power(parts int) (*settings.Node, units.Watts) {
	key := o.spelled("modelType", "type")
	model := o.choice(key, "linear", "sqrt", "square", "cubic", "constant", "mse", "asymptotic")
	o.skip("power", "idlePower", "maxPower", "calibrationFactor", "asymUtil", "dvfs") // Files give them to every model.
	part := func(key string, absent units.Watts) *settings.Node {
		return watts(o.at(key), read(o, key, absent, parseWatts)/units.Watts(parts))
	}
	power := mapping(o.node.Place).With("model", scalar(o.at(key), model))
	if model == "constant" {
		return power.With("max", part("power", 400)), read(o, "power", 400, parseWatts)
	}
	power = power.With("idle", part("idlePower", 200)).With("max", part("maxPower", 400))
	switch model {
	case "mse":
		power = power.With("calibration", o.copy("calibrationFactor", 1))
	case "asymptotic":
		if o.number("asymUtil", 0) == 0 {
			o.fail(o.at("asymUtil").Errorf("the asymptotic model needs a value above 0, such as 0.3; with 0, its default, OpenDC reports no energy"))
		}
		power = power.With("knee", o.copy("asymUtil", 0)).With("dvfs", scalar(o.at("dvfs"), o.flag("dvfs", true)))
	}
	return power, read(o, "idlePower", 200, parseWatts)
}

func watts(place input.Place, w units.Watts) *settings.Node {
	return scalar(place, decimal(float64(w))+"W")
}
