// Package paper reproduces Prickett et al. (2019), "Learning syntactic
// parameters without triggers by assigning credit and blame": its table, its
// five figures, and a test of each of its claims.
package paper

import (
	"context"
	"maps"
	"slices"

	"github.com/paramlearn/paramlearn/internal/outdir"
	"github.com/paramlearn/paramlearn/internal/page"
	"github.com/paramlearn/paramlearn/internal/tabular"
	"github.com/paramlearn/paramlearn/internal/version"
)

// Reproduce runs the paper's simulations. It returns the claims as tested, and
// report.html with the figures and their data.
func Reproduce(ctx context.Context) (page.Claims, outdir.Files, error) {
	three, err := studyThree(ctx)
	if err != nil {
		return nil, nil, err
	}
	single, err := studySingleRuns(ctx, three.System)
	if err != nil {
		return nil, nil, err
	}
	four, err := studyFour(ctx)
	if err != nil {
		return nil, nil, err
	}

	claims := slices.Concat(typologyClaims(three), three.claims(), single.claims(), four.claims(three))
	data := dataFiles{}
	files, err := page.Page{
		Title: "Prickett et al. (2019), reproduced",
		Lead: "“Learning syntactic parameters without triggers by assigning credit and blame” compares the Naïve Parameter Learner (NPL), " +
			"Expectation Driven Learning (EDL) and a Maximum Entropy grammar (MaxEnt). paramlearn " + version.Version + " ran its simulations again to make this page.",
		Sections: []page.Section{
			claimsSection(claims, data),
			typologySection(three, data),
			three.section(data),
			single.section(data),
			four.section(data),
			choicesSection(three),
		},
	}.Render(ctx)
	if err != nil {
		return nil, nil, err
	}
	maps.Copy(files, data)
	return claims, files, nil
}

// dataFiles collects the numbers behind the page.
type dataFiles outdir.Files

// add returns the path that it was given.
func (d dataFiles) add(path string, table tabular.Table) string {
	d[path] = table.CSV()
	return path
}

func claimsSection(claims page.Claims, data dataFiles) page.Section {
	table := tabular.Table{Header: []string{"verdict", "claim", "test", "measured"}}
	for _, c := range claims {
		table.Rows = append(table.Rows, texts(c.Verdict(), c.Said, c.Test, c.Measured))
	}
	data.add("claims.csv", table)
	return page.Section{Title: "The claims", Blocks: []page.Block{
		page.Text("Each claim, in our words, stands beside what was measured. The tests are ours, and each verdict is computed. " +
			"As in the paper, a run has converged if its accuracy is at least 0.9 at the end."),
		claims,
	}}
}

func texts(cells ...string) (row []tabular.Cell) {
	for _, cell := range cells {
		row = append(row, tabular.Text(cell))
	}
	return row
}
