package page

import (
	"math"
	"strconv"
)

// Share writes a number from 0 to 1 to three decimals, and nothing for NaN.
func Share(x float64) string {
	if math.IsNaN(x) {
		return ""
	}
	return strconv.FormatFloat(x, 'f', 3, 64)
}

// Count writes the nearest whole number with its thousands marked, and nothing
// for NaN.
func Count[N int | float64](n N) string {
	if math.IsNaN(float64(n)) {
		return ""
	}
	digits := strconv.FormatFloat(math.Round(float64(n)), 'f', 0, 64)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}
