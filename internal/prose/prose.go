// Package prose writes numbers and lists for people to read, and commands for them to paste.
package prose

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/paramlearn/paramlearn/internal/list"
)

// Share writes a number from 0 to 1 to three decimals, and nothing for NaN.
func Share(x float64) string {
	if math.IsNaN(x) {
		return ""
	}
	return strconv.FormatFloat(x, 'f', 3, 64)
}

// Percent writes a share, and never rounds it to all or to nothing.
func Percent(share float64) string { return strings.TrimSuffix(Hundredths(share), ".0") + "%" }

// Hundredths is a percentage with no sign, to as many decimals as keep it from all or nothing.
func Hundredths(share float64) string {
	switch x, size := 100*share, 100*math.Abs(share); {
	case size == 0 || size == 100:
		return strconv.FormatFloat(x+0, 'f', 0, 64)
	case size < .05:
		return strconv.FormatFloat(x, 'g', 1, 64)
	case size >= 99.95:
		return strconv.FormatFloat(x, 'f', max(2, -int(math.Floor(math.Log10(100-size)))), 64)
	default:
		return strconv.FormatFloat(x, 'f', 1, 64)
	}
}

// Count writes the nearest whole number with thousands marks, and nothing for
// NaN. A vast number, or a small one with a fraction, gets three digits.
func Count[N int | float64](n N) string {
	switch x := float64(n); {
	case math.IsNaN(x):
		return ""
	case x >= 1e15, x < 100 && x != math.Trunc(x):
		return strconv.FormatFloat(x, 'g', 3, 64)
	}
	digits := strconv.FormatFloat(math.Round(float64(n)), 'f', 0, 64)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Counted writes a number of things, as in "1 row" or "2,000 rows".
func Counted[N int | float64](n N, thing string) string {
	if n != 1 {
		thing = plural(thing)
	}
	return Count(n) + " " + thing
}

func plural(thing string) string {
	switch {
	case strings.HasSuffix(thing, "datum"):
		return strings.TrimSuffix(thing, "um") + "a"
	case thing == "child":
		return "children"
	}
	return thing + "s"
}

// OutOf writes a part of a number, as in "3 of 1,000".
func OutOf(some, all int) string { return Count(some) + " of " + Count(all) }

// Join leaves out the parts that are empty.
func Join(separator string, parts ...string) string {
	return strings.Join(list.Where(parts, func(part string) bool { return part != "" }), separator)
}

// Or lists two or more choices, as in "a, b or c".
func Or(words []string) string {
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " or " + words[last]
}

// Some lists the first few items, as in "a, b and 5 more".
func Some(items []string) string { return SomeOf(items, float64(len(items))) }

// SomeOf is [Some] for items that are only the first of a number of things.
func SomeOf(items []string, count float64) string {
	const most = 6
	items = list.First(items, most)
	switch more := count - float64(len(items)); {
	case math.IsNaN(count):
		return "not found"
	case count == 0:
		return "none"
	case more > 0:
		return strings.Join(items, ", ") + " and " + Count(more) + " more"
	}
	return strings.Join(items, ", ")
}

// Ranges writes ascending numbers as in 1, 2, 5-9.
func Ranges(numbers []int, separator string) string {
	const shortest = 4
	var parts []string
	for len(numbers) > 0 {
		n := 1
		for n < len(numbers) && numbers[n] == numbers[0]+n {
			n++
		}
		if n < shortest {
			parts, numbers = append(parts, strconv.Itoa(numbers[0])), numbers[1:]
		} else {
			parts, numbers = append(parts, fmt.Sprintf("%d-%d", numbers[0], numbers[n-1])), numbers[n:]
		}
	}
	return strings.Join(parts, separator)
}
