package chart

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
)

// fit returns a user's text on one line, without its middle if it is too wide.
func fit(label string, size, room vg.Length) string {
	label = oneLine(label)
	runes := []rune(label)
	for keep := min(len(runes)/2, 60); keep > 0 && widthOf(label, size) > room; keep-- {
		label = string(runes[:keep]) + "…" + string(runes[len(runes)-keep+1:])
	}
	return label
}

// word matches a few letters or digits, with the marks that part them from the next.
var word = regexp.MustCompile(`(?:[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]{1,3}|[\pL\pM\pN]{1,12})[^\pL\pM\pN]{0,2}|.`)

// fitAll fits labels that are read side by side. Those that differ still do: each keeps the words
// that the fewest others have, and is numbered if that is not enough.
func fitAll(labels []string, size, room vg.Length) []string {
	fitted, words, holders := make([]string, len(labels)), make([][]string, len(labels)), map[string]int{}
	long := 0
	for i, label := range labels {
		if fitted[i] = oneLine(label); widthOf(fitted[i], size) > room {
			words[i], long = word.FindAllString(fitted[i], -1), long+1
			for _, w := range slices.Compact(slices.Sorted(slices.Values(words[i]))) {
				holders[w]++
			}
		}
	}
	for i := range labels {
		if words[i] != nil && long > 1 {
			fitted[i] = cmp.Or(rarest(words[i], holders, size, room), fitted[i])
		}
		fitted[i] = fit(fitted[i], size, room)
	}
	alike := map[string][]string{}
	for i, short := range fitted {
		if !slices.Contains(alike[short], labels[i]) {
			alike[short] = append(alike[short], labels[i])
		}
	}
	for i, short := range fitted {
		if len(alike[short]) > 1 {
			number := fmt.Sprintf(" (%d)", 1+slices.Index(alike[short], labels[i]))
			fitted[i] = fit(short, size, room-widthOf(number, size)) + number
		}
	}
	return fitted
}

// rarest keeps as many words as fit, from those with the fewest holders. It returns "" if none does.
func rarest(words []string, holders map[string]int, size, room vg.Length) (label string) {
	order := make([]int, len(words))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return holders[words[a]] - holders[words[b]] })
	kept := make([]bool, len(words))
	for _, next := range order {
		kept[next] = true
		var longer strings.Builder
		for i, w := range words {
			if kept[i] {
				longer.WriteString(w)
			} else if i == 0 || kept[i-1] {
				longer.WriteString("…")
			}
		}
		if widthOf(longer.String(), size) > room {
			break
		}
		label = longer.String()
	}
	return label
}
