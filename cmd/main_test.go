package cmd

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"github.com/simctl/simctl/experiments"
)

func TestInterruptExits130(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var printed strings.Builder
	root := newRoot(experiments.DefaultRegistry())
	root.SetArgs([]string{"run", filepath.Join("starter", "experiment.yaml"), "--out", t.TempDir()})
	root.SetOut(&printed)
	root.SetErr(&printed)
	if status := execute(ctx, root); status != 130 || !strings.HasPrefix(printed.String(), "simctl: interrupted") {
		t.Errorf("exit status %d, with %q", status, printed.String())
	}
}

func TestText(t *testing.T) {
	for _, c := range [][2]string{
		{commas(999), "999"},
		{commas(1234567), "1,234,567"},
		{figure(0), "0"},
		{figure(12.345), "12.3"},
		{figure(99.96), "100"},
		{figure(3364.6), "3,365"},
		{span(0.25), "0.25s"},
		{span(725.4), "12m5s"},
		{span(76506), "21h15m"},
		{span(731970), "8d11h"},
		{energy(0.0125), "12.5 Wh"},
		{scaled(1536, 1024, "MiB", "GiB"), "1.5 GiB"},
		{shellWord("study/a.yaml"), "study/a.yaml"},
		{shellWord("it's $HOME"), `'it'\''s $HOME'`},
		{shellWord("-a"), "./-a"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
