package cli

import (
	"fmt"
	"strings"

	"github.com/paramlearn/paramlearn/internal/prose"
)

func amount(n float64) string { return prose.Count(n) }

func counted[N int | float64](n N, thing string) string { return prose.Counted(n, thing) }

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
