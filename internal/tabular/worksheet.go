package tabular

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/paramlearn/paramlearn/internal/list"
)

// This file finds what a sheet's stored values leave out. It searches the sheet's XML, because excelize tells
// of formulas and merged cells only after loading every cell, in several times the time and memory.

// A worksheet is the XML of one sheet.
type worksheet struct {
	text   []byte
	prefix string // of its tags, such as x:
}

func openWorksheet(book *excelize.File, name string) (worksheet, error) {
	var id string
	for _, sheet := range book.WorkBook.Sheets.Sheet {
		if sheet.Name == name {
			id = sheet.ID
		}
	}
	workbook := linkedPart(book, "", func(l link) bool { return path.Base(l.Type) == "officeDocument" })
	text := part(book, linkedPart(book, workbook, func(l link) bool { return l.ID == id }))
	if text == nil {
		return worksheet{}, unreadableWorkbook(fmt.Errorf("the sheet %q is missing", name))
	}
	w := worksheet{text: text}
	if root := regexp.MustCompile(`<(\w+:)?\w+sheet\b`).FindSubmatch(text); root != nil {
		w.prefix = string(root[1])
	}
	return w, nil
}

// A link leads from one part of a workbook's archive to another.
type link struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:",attr"`
	Target string `xml:",attr"`
}

func linkedPart(book *excelize.File, from string, wanted func(link) bool) string {
	dir, file := path.Split(from)
	var links struct{ Relationship []link }
	_ = xml.Unmarshal(part(book, dir+"_rels/"+file+".rels"), &links) // a failure leaves no link
	to, found := list.Find(links.Relationship, wanted)
	if !found {
		return ""
	}
	target, isAbsolute := strings.CutPrefix(strings.ReplaceAll(to.Target, `\`, "/"), "/")
	if isAbsolute {
		return target
	}
	return path.Join(dir, target)
}

func part(book *excelize.File, name string) []byte {
	stored, _ := book.Pkg.Load(name)
	text, _ := stored.([]byte)
	return text
}

// pattern compiles an expression in which ~ stands for the tags' prefix.
func (w worksheet) pattern(expression string) *regexp.Regexp {
	return regexp.MustCompile(strings.ReplaceAll(expression, "~", w.prefix))
}

// checkFormulas fails at the first formula that no spreadsheet has calculated, and gives its line. A program
// that writes a formula stores no value for it, or else stores 0 and marks the workbook as stale.
func (w worksheet) checkFormulas(stale bool) (line int, err error) {
	valueless := `</~f>\s*(</~c>|<~v\s*/>|<~v></~v>`
	if stale {
		valueless += `|<~v>0</~v>`
	}
	pattern := w.pattern(valueless + ")")
	for rest := w.text; ; {
		at := pattern.FindSubmatchIndex(rest)
		if at == nil {
			return 0, nil
		}
		cell := rest[max(0, bytes.LastIndex(rest[:at[0]], []byte("<"+w.prefix+"c"))):at[0]]
		hasValue := !bytes.HasPrefix(rest[at[2]:], []byte("</"))
		rest = rest[at[1]:]
		if hasValue && !stale && attribute(cell, "t") == "str" { // it gave the empty text
			continue
		}
		name := attribute(cell, "r")
		_, line, _ = excelize.CellNameToCoordinates(name) // a cell need not be named
		return max(line, 1), fmt.Errorf("the formula in cell %s was never calculated; open the workbook in a "+
			"spreadsheet, recalculate it (Ctrl+Shift+F9 in LibreOffice) and save it, "+
			"or write values in place of formulas", cmp.Or(name, "?"))
	}
}

// attribute reads one of the first tag in text.
func attribute(text []byte, name string) string {
	tag, _, _ := bytes.Cut(text, []byte(">"))
	_, value, _ := bytes.Cut(tag, []byte(" "+name+`="`))
	value, _, _ = bytes.Cut(value, []byte(`"`))
	return string(value)
}

// A merge is a block of cells that shows the value of its first. Lines count from 1, and columns from 0.
type merge struct {
	top, bottom, left, right int
	value                    string
}

// merges lists the merged blocks from the top down.
func (w worksheet) merges() (merges []merge, err error) {
	for _, found := range w.pattern(`<~mergeCell\s+ref=["'](\w+):(\w+)`).FindAllSubmatch(w.text, -1) {
		left, top, firstErr := excelize.CellNameToCoordinates(string(found[1]))
		right, bottom, lastErr := excelize.CellNameToCoordinates(string(found[2]))
		if err := errors.Join(firstErr, lastErr); err != nil {
			return nil, unreadableWorkbook(err)
		}
		merges = append(merges, merge{
			top: min(top, bottom), bottom: max(top, bottom), left: min(left, right) - 1, right: max(left, right) - 1,
		})
	}
	slices.SortFunc(merges, func(a, b merge) int { return a.top - b.top })
	return merges, nil
}

// An unmerger gives every cell of a merged block the block's value, row after row.
type unmerger struct {
	coming, open []merge
}

// fill returns the number of cells that it wrote.
func (u *unmerger) fill(row *Row) (written int) {
	for ; len(u.coming) > 0 && u.coming[0].top <= row.Line; u.coming = u.coming[1:] {
		m := u.coming[0]
		m.value = row.Cell(m.left)
		u.open = append(u.open, m)
	}
	u.open = slices.DeleteFunc(u.open, func(m merge) bool { return m.bottom < row.Line })
	row.merged = row.merged[:0]
	if len(u.open) == 0 || row.Filled() == 0 {
		return len(u.open)
	}
	// A title across the columns stays one cell.
	alone := slices.IndexFunc(row.Cells, func(cell string) bool { return cell != "" }) == row.Filled()-1
	for _, m := range u.open {
		if alone && m.top == row.Line && m.left == row.Filled()-1 {
			continue
		}
		for column := m.left; column <= m.right; column++ {
			for row.Len() <= column {
				row.Cells = append(row.Cells, "")
			}
			row.Cells[column] = m.value
			if m.top < row.Line && m.value != "" {
				row.merged = append(row.merged, column)
			}
			written++
		}
	}
	return written
}
