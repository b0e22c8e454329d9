package report

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/internal/units"
)

// A bundle is an amount of cores, MiB of memory and GPUs.
type bundle [3]float64

// resourceNames are the settings' names for the parts of a bundle.
var resourceNames = [...]string{"cores", "memory", "gpus"}

func (b bundle) plus(o bundle, times float64) bundle {
	return bundle{b[0] + o[0]*times, b[1] + o[1]*times, b[2] + o[2]*times}
}

// over returns b's largest share of any resource that whole has.
func (b bundle) over(whole bundle) (share float64) {
	for i, all := range whole {
		if all > 0 {
			share = max(share, b[i]/all)
		}
	}
	return share
}

func (b bundle) String() string {
	var parts []string
	for i, spell := range []func(float64) string{format.In("cores"), format.Memory, format.In("GPUs")} {
		if b[i] > 0 {
			parts = append(parts, spell(b[i]))
		}
	}
	return strings.Join(parts, ", ")
}

// terms are the settings in a run's record that say what its tenants are entitled to.
type terms struct {
	Tenants map[string]struct {
		Weight        float64
		Guarantee     quota
		Limit         quota
		IsolatedHosts *float64 `json:"isolated_hosts"`
	}
	Scheduler struct{ Queue json.RawMessage }
}

// A quota is a guarantee or a limit. What it does not name is nil.
type quota struct {
	Tasks, Cores, GPUs *float64
	Memory             string
}

// bundle returns the quota's resources, with unnamed for those that it does not name.
func (q quota) bundle(unnamed float64) bundle {
	b := bundle{*cmp.Or(q.Cores, &unnamed), unnamed, *cmp.Or(q.GPUs, &unnamed)}
	if mib, err := units.ParseMemory(q.Memory); err == nil {
		b[1] = mib
	}
	return b
}

// An entitlement is a run's rule for what is due to each tenant.
type entitlement struct {
	rule, unit string // in words: what is due, and what the shares are of
	claims     []*claim
	// pie is the top of a tree of claims that divide the hosts that are up. If it is nil, each has its promise.
	pie *claim
	// measure gives the share of the cluster that a bundle counts for. If it is nil, hosts are counted instead.
	measure func(tenant int, b bundle) float64
}

// entitlement returns nil if the run's settings entitle no tenant to anything. A weight or a
// guarantee counts under a queue that ignores it too, since that is what such a run is there to show.
func (r *run) entitlement() *entitlement {
	var t terms
	var queue struct{ Name string }
	if json.Unmarshal(r.Settings, &t) != nil || json.Unmarshal(t.Scheduler.Queue, &queue) != nil {
		return nil
	}
	e := &entitlement{}
	var weighted, guaranteed, isolated bool
	for _, name := range r.tenantNames.Texts {
		of := t.Tenants[name]
		c := &claim{weight: cmp.Or(of.Weight, 1), limit: of.Limit, guarantee: of.Guarantee.bundle(0), hosts: of.IsolatedHosts}
		weighted, guaranteed, isolated = weighted || c.weight != 1, guaranteed || c.guarantee != bundle{}, isolated || c.hosts != nil
		e.claims = append(e.claims, c)
	}
	all := r.capacity()
	switch name := queue.Name; {
	case name == "pools" && isolated:
		e.byHosts(len(r.hosts.host))
	case name == "slurm":
		if !e.byAccounts(t.Scheduler.Queue, r.tenantNames.Texts, all) {
			return nil
		}
	case name == "fairshare":
		e.byWeight(billedShare(t.Scheduler.Queue, all))
	case name == "drf", weighted && !guaranteed:
		e.byWeight(dominantShare(t.Scheduler.Queue, all))
	case guaranteed:
		e.byGuarantee(all)
	default:
		return nil
	}
	return e
}

func (e *entitlement) byHosts(all int) {
	e.rule, e.unit = "A tenant is due the hosts that its tasks need, up to its quota of hosts of its own.", "hosts"
	for _, c := range e.claims {
		if c.terms = "the shared hosts"; c.hosts != nil {
			c.terms, c.promise = format.Count(int(*c.hosts), "host")+" of its own", *c.hosts/float64(all)
		}
	}
}

func (e *entitlement) byGuarantee(all bundle) {
	e.rule = "A tenant is due what its tasks ask for, up to its guarantee, which is used up once any of its resources is."
	e.unit = "the cluster"
	for _, c := range e.claims {
		if c.terms, c.promise = "no guarantee", c.guarantee.over(all); c.promise > 0 {
			c.terms = "a guarantee of " + c.guarantee.String()
		}
	}
	e.measure = func(tenant int, b bundle) float64 {
		if c := e.claims[tenant]; c.promise > 0 {
			return c.promise * b.over(c.guarantee)
		}
		return b.over(all)
	}
}

func (e *entitlement) byWeight(unit string, measure func(bundle) float64) {
	e.rule = "A tenant is due its fair share: the hosts that are up are divided by weight, and what one does not ask for, " +
		"or may not have by its limit, goes to the others."
	e.unit, e.measure = unit, func(_ int, b bundle) float64 { return measure(b) }
	e.pie = &claim{below: slices.Clone(e.claims)}
	e.pie.promiseAll(1)
	for _, c := range e.claims {
		c.terms = "weight " + format.Figure(c.weight)
	}
}

// dominantShare measures as drf does.
func dominantShare(queue json.RawMessage, all bundle) (string, func(bundle) float64) {
	var options struct{ Resources []string }
	_ = json.Unmarshal(queue, &options) // Under a queue with no such list, all count.
	for i, name := range resourceNames {
		if len(options.Resources) > 0 && !slices.Contains(options.Resources, name) {
			all[i] = 0
		}
	}
	return "the cluster", func(b bundle) float64 { return b.over(all) }
}

// billedShare measures as fairshare does.
func billedShare(queue json.RawMessage, all bundle) (string, func(bundle) float64) {
	var options struct{ Resources map[string]float64 }
	_ = json.Unmarshal(queue, &options) // With no rates, cores alone count.
	bill := func(b bundle) float64 {
		return b[0]*options.Resources["cores"] + b[1]/1024*options.Resources["memory"] + b[2]*options.Resources["gpus"]
	}
	if bill(all) == 0 {
		return "cores", func(b bundle) float64 { return b.over(bundle{all[0]}) }
	}
	return "all that is billed", func(b bundle) float64 { return bill(b) / bill(all) }
}

// An association is an account of Slurm's, or a user in one.
type association struct {
	Parent     string
	Shares     *float64
	FromParent bool `json:"shares_from_parent"`
	Limit      quota
	Users      map[string]association
}

// weight is positive, so that with no shares it still gets what nobody else wants.
func (a association) weight() float64 { return max(*cmp.Or(a.Shares, new(1.0)), 1e-9) }

// byAccounts follows Slurm's tree of accounts, and reports whether fair share has a weight there.
func (e *entitlement) byAccounts(queue json.RawMessage, tenants []string, all bundle) bool {
	var site struct {
		Priority string
		Weights  struct {
			FairShare float64 `json:"fair_share"`
		}
		Accounts map[string]association
	}
	if json.Unmarshal(queue, &site) != nil || site.Priority != "multifactor" || site.Weights.FairShare == 0 {
		return false
	}
	e.rule = "An account is due its fair share: the cores that are up are divided down the tree of accounts by their shares, and what one " +
		"does not ask for, or may not have by its own limit, goes to its siblings first. Slurm aims at that only in the long run, " +
		"and among other factors."
	e.unit, e.measure, e.pie = "cores", func(_ int, b bundle) float64 { return b.over(bundle{all[0]}) }, &claim{}
	nodes := map[string]*claim{"": e.pie, "root": e.pie}
	var node func(string) *claim
	node = func(name string) *claim {
		if nodes[name] == nil {
			nodes[name] = e.pie // A damaged record may hold a loop.
			account := site.Accounts[name]
			above := node(account.Parent)
			if nodes[name] = above; !account.FromParent {
				nodes[name] = &claim{weight: account.weight(), most: new(account.Limit.bundle(math.Inf(1))[0] / all[0])}
				above.below = append(above.below, nodes[name])
			}
		}
		return nodes[name]
	}
	for i, c := range e.claims {
		above := e.pie
		c.terms = association{Shares: &c.weight}.String()
		if account, listed := site.Accounts[tenants[i]]; listed {
			above, c.weight, c.terms = node(tenants[i]), account.usersWeight(), account.String()
		}
		above.below = append(above.below, c)
	}
	for _, name := range slices.Sorted(maps.Keys(site.Accounts)) { // Those with no jobs have their shares too.
		if above, account := node(name), site.Accounts[name]; len(account.Users) > 0 && !slices.Contains(tenants, name) {
			above.below = append(above.below, &claim{weight: account.usersWeight()})
		}
	}
	e.pie.promiseAll(1)
	e.pie.prune()
	return true
}

// usersWeight is what an account's own users have together, beside any accounts below it.
func (a association) usersWeight() (weight float64) {
	for _, name := range slices.Sorted(maps.Keys(a.Users)) {
		weight += a.Users[name].weight()
	}
	return cmp.Or(weight, 1)
}

func (a association) String() string {
	if a.FromParent {
		return "the shares of " + cmp.Or(a.Parent, "root")
	}
	return format.Count(int(math.Round(a.weight())), "share") + " in " + cmp.Or(a.Parent, "root")
}

// capacity adds up all hosts.
func (r *run) capacity() bundle {
	return bundle{sum(r.hosts.cores), sum(r.hosts.memory), sum(r.hosts.gpus)}
}
