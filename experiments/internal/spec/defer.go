package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
)

// Defer says when tasks wait for low carbon, or a low price. Once complete, it has the settings that matter and no others.
type Defer struct {
	outlook
	By    string   `yaml:"by" enum:"carbon,price" help:"what tasks wait to be low; by default carbon. With price, read price for carbon in the other settings"`
	Short *float64 `yaml:"short" min:"0" max:"1" help:"carbon is low for a task under 2h when it is below this share of the forecast; by default 0.2"`
	Long  *float64 `yaml:"long" min:"0" max:"1" help:"carbon is low for a task of 2h or more when it is below this share of the forecast; by default 0.35"`
	Pause *Pause   `yaml:"pause" help:"also stops deferrable tasks while carbon is high, or just the share above which it is"`
}

// Pause says when deferrable tasks are taken off their hosts.
type Pause struct {
	outlook
	Share *float64 `yaml:"share" min:"0" max:"1" help:"carbon is high when it is above this share of the forecast; by default 0.6"`
}

// An outlook says what the present carbon intensity is compared with.
type outlook struct {
	settings.Source
	Enabled  *bool `yaml:"enabled" help:"false switches this off, whatever the preset has"`
	Forecast *int  `yaml:"forecast" none:"zero" min:"0" max:"1000000" help:"the rows of the carbon trace to look at, the present one included, or none; by default 24"`
	Window   *int  `yaml:"window" min:"1" max:"1000000" help:"with no forecast, carbon is compared with the mean of so many latest rows; by default 168"`
}

var defaultDeferral = scheduler.Deferral{
	Short: scheduler.Threshold{Share: 0.2, Forecast: 24, Window: 168},
	Long:  scheduler.Threshold{Share: 0.35, Forecast: 24, Window: 168},
}

const defaultPauseShare = 0.6

// Expand takes carbon and price, besides true, false and none.
func (*Defer) Expand(short *settings.Node) *settings.Node {
	if _, err := units.ParseNumber(short.Text); err != nil && short.Kind == settings.Scalar && !isSwitch(short) {
		return short.Under("by")
	}
	return expandSwitch(short)
}

// expandSwitch makes true, false or none the value of enabled.
func expandSwitch(short *settings.Node) *settings.Node {
	if strings.EqualFold(short.Text, "none") {
		short = &settings.Node{Kind: settings.Scalar, Text: "false", Place: short.Place}
	}
	return short.Under("enabled")
}

// Expand takes a share, besides true, false and none.
func (*Pause) Expand(short *settings.Node) *settings.Node {
	if isSwitch(short) {
		return expandSwitch(short)
	}
	return short.Under("share")
}

func isSwitch(short *settings.Node) bool {
	return slices.Contains([]string{"true", "false", "yes", "no", "on", "off", "none"}, strings.ToLower(short.Text))
}

// Complete refuses a forecast with nothing in it.
func (o *outlook) Complete(*settings.Decoder) error {
	if valueOr(o.Forecast, 0) == 1 {
		return o.At("forecast").Errorf("found 1, which is the present row alone; want 2 or more, or none")
	}
	return nil
}

// threshold returns fallback with the given settings in place of its own.
func (o *outlook) threshold(share *float64, fallback scheduler.Threshold) scheduler.Threshold {
	return scheduler.Threshold{
		Share: valueOr(share, fallback.Share), Forecast: valueOr(o.Forecast, fallback.Forecast), Window: valueOr(o.Window, fallback.Window),
	}
}

// resolve returns the rule that the settings, which may be nil, make of a preset's.
func (f *Defer) resolve(d *settings.Decoder, preset *scheduler.Deferral) *scheduler.Deferral {
	if f == nil {
		return preset
	} else if !valueOr(f.Enabled, true) {
		for _, key := range []string{"by", "short", "long", "forecast", "window", "pause"} {
			f.noteUse(d, key, false, "deferral is switched off")
		}
		return nil
	}
	rule := valueOr(preset, defaultDeferral)
	rule.Short, rule.Long = f.threshold(f.Short, rule.Short), f.threshold(f.Long, rule.Long)
	if f.By != "" {
		rule.ByPrice = f.By == "price"
	}
	windowUsed := rule.Long.Forecast == 0
	if p := f.Pause; p != nil && valueOr(p.Enabled, true) {
		inherited := scheduler.Threshold{Share: defaultPauseShare, Forecast: rule.Long.Forecast, Window: rule.Long.Window}
		rule.Pause = new(p.threshold(p.Share, valueOr(rule.Pause, inherited)))
		p.noteUse(d, "window", rule.Pause.Forecast == 0, "there is a forecast")
		p.noteUse(d, "share", rule.Pause.Forecast > 0, "with no forecast carbon is compared with its mean; write pause: true")
		windowUsed = windowUsed || rule.Pause.Forecast == 0 && p.Window == nil
	} else if p != nil {
		rule.Pause = nil
	}
	f.noteUse(d, "window", windowUsed, "there is a forecast")
	for _, key := range []string{"short", "long"} {
		f.noteUse(d, key, rule.Long.Forecast > 0, "with no forecast carbon is compared with its mean")
	}
	f.noteUse(d, "by", true, "")
	f.noteUse(d, "forecast", true, "")
	f.noteUse(d, "pause", true, "")
	return &rule
}

func (o *outlook) noteUse(d *settings.Decoder, key string, used bool, whyNot string) {
	if o.Has(key) {
		d.WarnUnless(used, o.At(key), "this setting has no effect, since %s", whyNot)
	}
}

// spellDeferral returns the one spelling of a rule, so that the same run has the same id.
func spellDeferral(rule *scheduler.Deferral) *Defer {
	if rule == nil {
		return nil
	}
	f := new(Defer)
	if rule.ByPrice {
		f.By = "price"
	}
	_, f.Short = spellThreshold(rule.Short)
	f.outlook, f.Long = spellThreshold(rule.Long)
	if rule.Pause != nil {
		f.Pause = new(Pause)
		f.Pause.outlook, f.Pause.Share = spellThreshold(*rule.Pause)
	}
	return f
}

func spellThreshold(t scheduler.Threshold) (_ outlook, share *float64) {
	if t.Forecast == 0 {
		return outlook{Forecast: new(0), Window: &t.Window}, nil
	}
	return outlook{Forecast: &t.Forecast}, &t.Share
}

// completeDeferral settles the rule, given that of the preset or the queue.
func (s *Scheduler) completeDeferral(d *settings.Decoder, preset, queue scheduler.Plugin) {
	s.deferral = s.Defer.resolve(d, cmp.Or(valueOr(preset.Rules, scheduler.Rules{}).Defer, valueOr(queue.Rules, scheduler.Rules{}).Defer))
	s.Defer = spellDeferral(s.deferral)
}

// checkCarbon notes whether deferral can matter on these clusters.
func (s *Scheduler) checkCarbon(d *settings.Decoder, clusters []Cluster) {
	if s.deferral != nil && s.deferral.ByPrice {
		varies := slices.ContainsFunc(clusters, func(c Cluster) bool { return c.Price.varies() })
		d.WarnUnless(varies, s.At("defer"), "deferral has no effect, since no cluster has a daily tariff or a price trace")
	} else if s.deferral != nil {
		varies := slices.ContainsFunc(clusters, Cluster.hasCarbonTrace)
		d.WarnUnless(varies, s.At("defer"), "deferral has no effect, since no cluster has a carbon trace")
	}
}
