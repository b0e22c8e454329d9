package cmd

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/simctl/simctl/internal/parquetout"
)

// mostTenants is how many tenants get a line in a run's summary.
const mostTenants = 8

// describeTenants gives a line to each of the tenants that used the most cores. It is empty
// for a run with one tenant, or with no table of them to read.
func describeTenants(out, run string) string {
	data, readErr := os.ReadFile(filepath.Join(out, "tenants", run+".parquet"))
	written, parseErr := parquetout.Read(data)
	tenants := written.Rows
	if readErr != nil || parseErr != nil || len(tenants) < 2 {
		return ""
	}
	slices.SortStableFunc(tenants, func(a, b parquetout.Row) int {
		return cmp.Compare(b["core_hours"].(float64), a["core_hours"].(float64))
	})
	table := cells{{"tenant", "tasks", "completed", "mean wait", "p95 wait", "core-hours", "dominant share", "preemptions"}}
	for _, row := range tenants[:min(len(tenants), mostTenants)] {
		whole := func(column string) string { return commas(int(row[column].(int64))) }
		measure := func(column string, spell func(float64) string) string {
			if value, applies := row[column].(float64); applies {
				return spell(value)
			}
			return "-"
		}
		table = append(table, []string{
			printable(row["tenant"].(string)), whole("tasks"), whole("completed"), measure("wait_mean_s", span), measure("wait_p95_s", span),
			measure("core_hours", figure), measure("dominant_share", percent), whole("preemptions"),
		})
	}
	text := table.format(1)
	if more := len(tenants) - mostTenants; more > 0 {
		text += fmt.Sprintf("  and %s more, in the tenants table\n", commas(more))
	}
	return text + "\n"
}

// printable escapes what would break a line or steer the terminal.
func printable(name string) string {
	if quoted := fmt.Sprintf("%q", name); quoted != `"`+name+`"` {
		return quoted
	}
	return name
}
