package cli

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// amount writes a number with thousands marks, or roughly if it is vast or has a fraction.
func amount(n float64) string {
	if n >= 1e15 || n < 100 && n != math.Trunc(n) {
		return fmt.Sprintf("%.3g", n)
	}
	digits := strconv.FormatFloat(n, 'f', 0, 64)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// counted writes a number of things, as in "1 row" or "2,000 rows".
func counted[N int | float64](n N, thing string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(thing, "datum"):
		thing = strings.TrimSuffix(thing, "um") + "a"
	default:
		thing += "s"
	}
	return amount(float64(n)) + " " + thing
}

// percent never rounds a share to all or to nothing.
func percent(share float64) string {
	switch {
	case share > 0 && share < .0005:
		return "under 0.1%"
	case share < 1 && share >= .9995:
		return "over 99.9%"
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", 100*share), ".0") + "%"
}
