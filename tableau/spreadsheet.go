package tableau

// This file finds the rows that a spreadsheet holds besides tableaux.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/paramlearn/paramlearn/internal/list"
	"github.com/paramlearn/paramlearn/internal/tabular"
)

var (
	weightsLabels = []string{"weight", "weights", "constraint weights"}
	totalLabels   = []string{
		"total", "totals", "grand total", "subtotal", "totale",
		"sum", "sums", "summe", "somme", "suma", "gesamt", "all", "Σ",
	}
)

func isLabel(cell string, labels []string) bool {
	return tabular.IsOneOf(strings.TrimSuffix(cell, ":"), labels...)
}

// isSubheader reports that a row above the first candidate holds abbreviations or weights.
func (l *layout) isSubheader(row *tabular.Row) bool {
	if !slices.ContainsFunc(l.constraints, func(column int) bool { return !isBlank(row.Cell(column)) }) {
		return false
	}
	labels := slices.DeleteFunc(list.Map([]int{l.input, l.output, l.hidden, l.frequency}, row.Cell), isBlank)
	isUnlabelled := len(labels) == 0 && (l.otsoft || row.Cell(l.output) == "")
	return isUnlabelled || len(labels) == 1 && isLabel(labels[0], weightsLabels) ||
		l.otsoft && isOTSoftHeader(row) && isName(row, l.frequency)
}

// isTotal reports that a row sums those above it. It fails if the row could as well be a candidate.
func (p *parser) isTotal(row *tabular.Row) (bool, error) {
	input, output := row.Cell(p.input), row.Cell(p.output)
	if p.in < 0 || row.Cell(p.hidden) != "" {
		return false, nil
	}
	frequency, _ := number(row, p.frequency) // what is no number is reported with its row
	sumsFile := frequency > 0 && nearlyEqual(frequency, p.fileSum)
	label := output
	switch current := p.t.Inputs[p.in].Name; {
	case output == "":
		// A heading has no numbers, and no candidate lacks an output.
		label = strings.TrimPrefix(input, current+" ")
		if !isLabel(label, totalLabels) || frequency == 0 && p.isHeading(row) {
			return false, nil
		}
	case !isLabel(output, totalLabels):
		return false, nil
	case input != "" && input != current:
		if !isLabel(input, totalLabels) || !sumsFile {
			return false, nil
		}
	case strings.Contains(strings.ToLower(current), strings.ToLower(output)): // it is a word of the language
		return false, nil
	case !sumsFile && (frequency == 0 || !nearlyEqual(frequency, p.tableauSum)):
		if output == strings.ToLower(output) && !strings.Contains(output, "total") {
			return false, nil
		}
		return false, row.Errorf(p.output, "%q looks like a row of totals, but its frequency is not the sum of those "+
			"above; remove the row or, if it is a candidate, write it [%[1]s]", output)
	}
	if !p.notedTotal {
		p.notedTotal = true
		p.notes = append(p.notes, fmt.Sprintf("line %d, %q, is left out as a row of totals, as is any like it; "+
			"if it is a candidate, write it [%[2]s].", row.Line, label))
	}
	return true, nil
}
