package cmd

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/parquet/file"
	"github.com/apache/arrow/go/v17/parquet/schema"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/experiments/config"
	"github.com/simctl/simctl/internal/parquetout"
	"github.com/simctl/simctl/internal/refpage"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/scheduler"
)

// TestReference generates docs/reference from the program's own definitions, and holds the pages to that.
// Package experiments has the page of settings.
func TestReference(t *testing.T) {
	for name, write := range map[string]func(*page){"commands": writeCommands, "policies": writePolicies, "columns": writeColumns} {
		t.Run(name, func(t *testing.T) {
			refpage.Hold(t, name, func(p *refpage.Page) { write(&page{p, experiments.DefaultRegistry()}) })
		})
	}
}

// A page describes what a registry offers.
type page struct {
	*refpage.Page
	registry *scheduler.Registry
}

var code, prose, ranges = refpage.Code, refpage.Prose, refpage.Ranges

func writeCommands(p *page) {
	p.Paragraph("# Commands")
	p.Paragraph("This is what `--help` prints. [Scripting](../scripting.md) has the exit statuses and the JSON.")
	commands := runnable(newRoot(p.registry))
	p.Table("Command", "Does")
	for _, c := range commands {
		p.Row(fmt.Sprintf("[%s](#%s)", code(c.CommandPath()), strings.ReplaceAll(c.CommandPath(), " ", "-")), prose(c.Short))
	}
	indented := regexp.MustCompile(`(?m)^  `)
	for _, c := range commands {
		p.Paragraph("## %s", code(c.CommandPath()))
		p.Paragraph("%s", code(usage(c)))
		for text := range strings.SplitSeq(strings.TrimSpace(c.Long), "\n\n") {
			switch {
			case text == "":
				p.Paragraph("%s.", prose(c.Short))
			case indented.MatchString(text):
				p.Paragraph("```text\n%s\n```", indented.ReplaceAllString(text, ""))
			default:
				p.Paragraph("%s", prose(text))
			}
		}
		if c.HasAvailableLocalFlags() {
			p.Table("Flag", "Effect")
		}
		c.LocalFlags().VisitAll(func(f *pflag.Flag) {
			value, effect := pflag.UnquoteUsage(f)
			if !slices.Contains([]string{"", "[]", "0", "false"}, f.DefValue) {
				effect += " (default: " + f.DefValue + ")"
			}
			names := code(strings.TrimSpace("--" + f.Name + " " + value))
			if f.Shorthand != "" {
				names += ", " + code("-"+f.Shorthand)
			}
			p.Row(names, prose(effect))
		})
		if c.HasExample() {
			p.Paragraph("```sh\n%s\n```", indented.ReplaceAllString(c.Example, ""))
		}
	}
}

// usage is a command's line of usage, with the names of any commands below it.
func usage(c *cobra.Command) string {
	var names []string
	for _, below := range c.Commands() {
		names = append(names, below.Name())
	}
	return strings.TrimSpace(c.UseLine() + " " + strings.Join(names, "|"))
}

// runnable lists the commands below one, without those that only group others. The shells of completion count as one.
func runnable(parent *cobra.Command) (commands []*cobra.Command) {
	for _, c := range parent.Commands() {
		if c.HasSubCommands() && c.Name() != "completion" {
			commands = append(commands, runnable(c)...)
		} else {
			commands = append(commands, c)
		}
	}
	return commands
}

func writePolicies(p *page) {
	p.Paragraph("# Policies")
	p.Paragraph("These are built in, and `simctl policies` lists them too. [Placement](../placement.md) and [Queues](../queues.md) have their rules.")
	p.Paragraph("## Presets\n\nFor `scheduler.placement`.")
	p.Table("Preset", "Chooses", "Weighers (multiplier)")
	for _, preset := range p.registry.All(scheduler.KindPreset) {
		var terms []string
		for _, term := range preset.Placement().Weighers {
			scaling := ""
			if term.Unscaled {
				scaling = ", unscaled"
			}
			terms = append(terms, fmt.Sprintf("%s (%+g%s)", code(term.Weigher.Plugin.Name), term.Multiplier, scaling))
		}
		p.Row(code(preset.Name), prose(preset.Help), strings.Join(terms, ", "))
	}
	p.Paragraph("## Filters\n\nFor `scheduler.placement.filters`.")
	p.plugins(scheduler.KindFilter, "Filter", "Keeps")
	p.Paragraph("## Weighers\n\nFor `scheduler.placement.weighers`. Each also takes [`multiplier` and `scale`](settings.md#scheduler).")
	p.plugins(scheduler.KindWeigher, "Weigher", "Raw value")
	p.Paragraph("## Queues\n\nFor `scheduler.queue`.")
	p.plugins(scheduler.KindQueue, "Queue", "Order")
}

func (p *page) plugins(kind scheduler.Kind, noun, meaning string) {
	p.Table(noun, meaning, "Options")
	for _, plugin := range p.registry.All(kind) {
		help := prose(plugin.Help)
		if kind == scheduler.KindQueue {
			help += "<br>By default " + code(describeRules(plugin))
		}
		var options []string
		for _, o := range config.PluginOptions(plugin) {
			options = append(options, fmt.Sprintf("%s: %s (%s)", code(o.Key), prose(o.Help), ranges(o.Accepts)))
		}
		p.Row(code(plugin.Name), help, strings.Join(options, "<br>"))
	}
}

// writeColumns describes the files of a real run, by their own metadata.
func writeColumns(p *page) {
	e, err := experiments.Load(p.T.Context(), "starter/experiment.yaml", p.registry, "output.tables=["+strings.Join(output.Tables(), ",")+"]")
	p.Check(err)
	e.Out = p.T.TempDir()
	_, err = e.Execute(p.T.Context(), experiments.Options{})
	p.Check(err)

	p.Paragraph("# Columns")
	p.Paragraph("[Results](../results.md#tables) says what a row of each table is, and what holds for all columns.\n" +
		"The summary of a sweep also has a column for each axis.")
	p.Contents(append([]string{"summary"}, output.Tables()...))
	p.columns("summary", filepath.Join(e.Out, "summary.parquet"))
	for _, table := range output.Tables() {
		p.columns(table, filepath.Join(e.Out, table, e.Runs[0].ID+".parquet"))
	}
}

func (p *page) columns(table, path string) {
	reader, err := file.OpenParquetFile(path, false)
	p.Check(err)
	defer func() { p.Check(reader.Close()) }()
	metadata := reader.MetaData()
	var notes map[string]struct{ Description, Unit string }
	p.Check(json.Unmarshal([]byte(*metadata.KeyValueMetadata().FindValue(parquetout.ColumnsKey)), &notes))

	p.Paragraph("## %s", code(table))
	p.Table("Column", "Type", "Unit", "Meaning")
	for i := range metadata.Schema.NumColumns() {
		column := metadata.Schema.Column(i)
		kind := strings.ToLower(column.PhysicalType().String())
		switch column.LogicalType().(type) {
		case schema.StringLogicalType:
			kind = "text"
		case *schema.TimestampLogicalType:
			kind = "timestamp"
		}
		note := notes[column.Name()]
		p.Row(code(column.Name()), kind, note.Unit, prose(note.Description))
	}
}
