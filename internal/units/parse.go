package units

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// ParseNumber reads a finite decimal number.
func ParseNumber(text string) (float64, error) {
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return 0, fmt.Errorf("found %q, want a number", text)
	}
	return n, nil
}

// cutQuantity splits "1.5 h30m" into 1.5, "h" and "30m". The unit is in lower case.
func cutQuantity(text string) (n float64, unit, rest string, ok bool) {
	text = strings.TrimLeft(text, " ,")
	end := 0
	for end < len(text) && isNumeral(text, end) {
		end++
	}
	n, err := strconv.ParseFloat(text[:end], 64)
	after := strings.TrimLeftFunc(text[end:], unicode.IsSpace)
	rest = strings.TrimLeftFunc(after, unicode.IsLetter)
	return n, strings.ToLower(after[:len(after)-len(rest)]), strings.TrimSpace(rest), err == nil
}

// isNumeral tells the exponent of "1e3" from the unit of "1EiB".
func isNumeral(text string, i int) bool {
	const numerals = "0123456789+-."
	if text[i] == 'e' || text[i] == 'E' {
		i++
	}
	return i < len(text) && strings.IndexByte(numerals, text[i]) >= 0
}

// parseScaled reads a number and one of the units in scale.
func parseScaled(text string, scale map[string]float64, want string) (float64, error) {
	n, unit, rest, ok := cutQuantity(strings.TrimSpace(text))
	factor, known := scale[unit]
	if !ok || !known || rest != "" || n < 0 {
		return 0, fmt.Errorf("found %q, want %s", text, want)
	}
	return n * factor, nil
}

var hertz = map[string]float64{"": 1, "hz": 1e-6, "khz": 1e-3, "mhz": 1, "ghz": 1e3}

// ParseMHz reads a clock rate such as "2.1GHz". A bare number is MHz.
func ParseMHz(text string) (MHz, error) {
	n, err := parseScaled(text, hertz, "a speed such as 2.1GHz or 2100MHz")
	if n > float64(MaxMHz) {
		return 0, fmt.Errorf("%s is past the limit of %gMHz", text, MaxMHz)
	}
	return MHz(snap(n)), err
}

var watts = map[string]float64{"": 1, "w": 1, "watt": 1, "watts": 1, "kw": 1e3}

// ParseWatts reads a power such as "180W" or "1.2kW". A bare number is watts.
func ParseWatts(text string) (Watts, error) {
	scale := watts
	if strings.HasSuffix(strings.TrimSpace(text), "MW") { // in capitals only, since mW is a milliwatt
		scale = map[string]float64{"mw": 1e6}
	}
	n, err := parseScaled(text, scale, "a power such as 180W or 1.2kW")
	if n > float64(MaxWatts) {
		return 0, fmt.Errorf("%s is past the limit of %gW", text, MaxWatts)
	}
	return Watts(snap(n)), err
}

var kilowattHours = map[string]float64{"": 1, "wh": 1e-3, "kwh": 1}

// ParseKWh reads an energy such as "320kWh" or "1.5MWh". A bare number is kWh.
func ParseKWh(text string) (KWh, error) {
	scale := kilowattHours
	if strings.HasSuffix(strings.TrimSpace(text), "MWh") { // spelt just so, since mWh is a milliwatt-hour
		scale = map[string]float64{"mwh": 1e3}
	}
	n, err := parseScaled(text, scale, "an energy such as 320kWh or 1.5MWh")
	if n > float64(MaxEnergy) {
		return 0, fmt.Errorf("%s is past the limit of %gkWh", text, MaxEnergy)
	}
	return KWh(snap(n)), err
}

// mebibytes follows Kubernetes: Gi and GiB are binary, G and GB decimal.
var mebibytes = func() map[string]float64 {
	const mib = 1 << 20
	scale := map[string]float64{"b": 1.0 / mib, "bytes": 1.0 / mib}
	for i, prefix := range strings.Split("kmgtpe", "") {
		decimal, binary := math.Pow(1000, float64(i+1))/mib, math.Pow(1024, float64(i+1))/mib
		scale[prefix], scale[prefix+"b"] = decimal, decimal
		scale[prefix+"i"], scale[prefix+"ib"] = binary, binary
	}
	return scale
}()

// ParseMemory reads an amount such as "512MiB", "128Gi" or "64 GB", in MiB and
// unrounded. It refuses a bare number other than zero, which is ambiguous.
func ParseMemory(text string) (float64, error) {
	if n, err := ParseNumber(text); err == nil {
		if n == 0 {
			return 0, nil
		}
		return 0, fmt.Errorf("%[1]s has no unit; write %[1]sMiB or %[1]sGiB", strings.TrimSpace(text))
	}
	n, err := parseScaled(text, mebibytes, "an amount of memory such as 512MiB or 64GB")
	if n > float64(MaxMemory) {
		return 0, fmt.Errorf("%s is past the limit of 1EiB", text)
	}
	return n, err
}

// snap removes the error of binary fractions from a product that is meant to be
// whole, such as 1.1 * 1000.
func snap(x float64) float64 {
	if whole := math.Round(x); math.Abs(x-whole) <= 1e-15*math.Abs(x) {
		return whole
	}
	return x
}

// RoundUp converts a request, already scaled to T's unit, to a whole number.
func RoundUp[T ~int64](x float64) T { return T(math.Ceil(snap(x))) }

// RoundDown converts a capacity, already scaled to T's unit, to a whole number.
func RoundDown[T ~int64](x float64) T { return T(math.Floor(snap(x))) }

// String spells m in the largest binary unit that keeps it whole.
func (m MiB) String() string {
	for _, unit := range []string{"MiB", "GiB"} {
		if m == 0 || m%1024 != 0 {
			return strconv.FormatInt(int64(m), 10) + unit
		}
		m /= 1024
	}
	return strconv.FormatInt(int64(m), 10) + "TiB"
}
