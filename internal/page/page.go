// Package page sets prose, tables and figures in one HTML file that needs no
// other file and no network. Every string given to it is shown as text.
package page

import (
	"bytes"
	"context"
	"embed"
	"html/template"

	"github.com/paramlearn/paramlearn/internal/figure"
	"github.com/paramlearn/paramlearn/internal/outdir"
)

// A Page is a report.
type Page struct {
	Title, Lead string
	Sections    []Section
}

// A Section is left out if it has no blocks.
type Section struct {
	Title  string
	Blocks []Block
}

// A Block is a [Text], [Code], [Figure], [Table], [Terms] or [Claims].
type Block interface{ Template() string }

// Text is a paragraph.
type Text string

// Code is shown as it is laid out.
type Code string

// A Figure is shown in the page, and saved beside it under its name.
type Figure struct {
	Name, Caption string
	figure.Figure
	Data string // the path of a file with the numbers drawn, if there is one
}

// Terms are a list of headings, each with a paragraph.
type Terms []struct{ Term, Meaning string }

// Claims are what someone said, each beside what was measured.
type Claims []Claim

// A Claim holds or does not.
type Claim struct {
	Said, Test, Measured string
	Holds                bool
}

func (c Claim) Verdict() string {
	if c.Holds {
		return "holds"
	}
	return "differs"
}

func (Text) Template() string   { return "text" }
func (Code) Template() string   { return "code" }
func (Figure) Template() string { return "figure" }
func (Table) Template() string  { return "table" }
func (Terms) Template() string  { return "terms" }
func (Claims) Template() string { return "claims" }

// Wide is the figure for a laptop, and Narrow the same laid out for a phone.
func (f Figure) Wide() template.HTML { return template.HTML(f.SVG()) }

func (f Figure) Narrow() template.HTML {
	f.Width = figure.ColumnWidth
	if len(f.Panels) <= 2 {
		f.Columns = 1
	}
	return f.Wide()
}

//go:embed page.html page.css tables.js
var assets embed.FS

// Render returns report.html and, under figures/, each figure in each format.
func (p Page) Render(ctx context.Context) (outdir.Files, error) {
	figures := map[string]figure.Figure{}
	var sections []Section
	for _, section := range p.Sections {
		if len(section.Blocks) > 0 {
			sections = append(sections, section)
		}
		for _, block := range section.Blocks {
			if f, ok := block.(Figure); ok {
				figures[f.Name] = f.Figure
			}
		}
	}
	p.Sections = sections
	files, err := figure.Render(ctx, figures)
	if err != nil {
		return nil, err
	}
	var html bytes.Buffer
	err = template.Must(template.ParseFS(assets, "page.html", "page.css", "tables.js")).Execute(&html, p)
	files["report.html"] = html.Bytes()
	return files, err
}

// Wrote reports whether a page is one that Render made.
func Wrote(html []byte) bool {
	return bytes.Contains(html, []byte(`<meta name="generator" content="paramlearn">`))
}
