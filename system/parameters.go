package system

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// CheckParameters fails unless the names can be those of a system's
// parameters, which are also columns of its table and parts of targets.
func CheckParameters(names []string) error {
	if n := len(names); n == 0 || n > MaxParameters {
		return fmt.Errorf("there are %d parameters; a system has from 1 to %d", n, MaxParameters)
	}
	for i, name := range names {
		same := func(other string) bool { return strings.EqualFold(name, other) }
		switch {
		case name == "" || name != strings.TrimSpace(name) || strings.ContainsAny(name, ",:=") || strings.ContainsFunc(name, unicode.IsControl):
			return fmt.Errorf("a parameter is named %q; give it a name with no comma, colon, equals sign or outer spaces", name)
		case slices.ContainsFunc([]string{"input", "output", "frequency"}, same):
			return fmt.Errorf("a parameter is named %q, as a column of every table is; rename it", name)
		case slices.ContainsFunc(names[:i], same):
			return fmt.Errorf("two parameters are named %q; rename one", name)
		}
	}
	return nil
}
