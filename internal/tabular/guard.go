package tabular

import "strings"

// guard protects text with apostrophes: one before what a spreadsheet would
// take for a formula (-wa, +V2), and a pair around edge spaces, which our
// reader would take for padding. Both tests look past the text's own
// apostrophes, so that unguard is exact and leaves a stress mark ('stad) alone.
func guard(text string) string {
	switch core := strings.Trim(text, "'"); {
	case isPadded(core):
		return "'" + text + "'"
	case isFormula(core):
		return "'" + text
	}
	return text
}

func unguard(cell string) string {
	if !strings.HasPrefix(cell, "'") {
		return cell
	}
	switch core := strings.Trim(cell, "'"); {
	case isPadded(core) && strings.HasSuffix(cell, "'"):
		return cell[1 : len(cell)-1]
	case isFormula(core):
		return cell[1:]
	}
	return cell
}

func isPadded(text string) bool { return len(strings.TrimSpace(text)) < len(text) }

func isFormula(text string) bool { return text != "" && strings.IndexByte("=+-@", text[0]) >= 0 }
