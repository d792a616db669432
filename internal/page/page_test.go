package page

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/paramlearn/paramlearn/internal/figure"
	"github.com/paramlearn/paramlearn/internal/page/pagetest"
	"github.com/paramlearn/paramlearn/internal/prose"
)

func open(t *testing.T, p Page) pagetest.Tab {
	t.Helper()
	files, err := p.Render(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return pagetest.Open(t, files)
}

func TestTextStaysText(t *testing.T) {
	const text = `</script></svg><b>ʃ&amp;"'<!--`
	tab := open(t, Page{Title: text, Lead: text, Sections: []Section{{text, []Block{
		Text(text), Code(text), Claims{{text, text, text, true}},
		Table{Caption: text, Header: []string{"learner", text}, Rows: [][]string{{text, text}, {"edl", "1"}}},
		Figure{Name: "f", Caption: text, Figure: figure.Figure{Series: []string{text}}},
	}}}})
	tab.Want(`document.querySelectorAll("b").length`, "0")
	for _, selector := range []string{"title", "h1", "h2", "main p", "pre", "th + th button", "td", "option + option", "figcaption", "svg text"} {
		tab.Want(fmt.Sprintf("document.querySelector(%q).textContent", selector), text)
	}
	tab.CheckLayout()
}

func TestSortAndFilter(t *testing.T) {
	table := Table{Header: []string{"learner", "target", "time"}, Labels: 2, Rows: [][]string{{"npl", "g-never", ""}}}
	for i := range 200 {
		table.Rows = append(table.Rows, []string{[]string{"edl", "npl"}[i%2], fmt.Sprintf("g%03d", i), prose.Count(10 * i)})
	}
	tab := open(t, Page{Sections: []Section{{"Table", []Block{table}}}})
	const firstRow, count = `[...document.querySelector("tbody tr").cells].map(cell => cell.textContent)`, `document.querySelector(".count").textContent`
	sortByTime := chromedp.Click(chromedp.CSS("th:last-child button"))

	tab.Want(count, "25 of 201 rows")
	tab.Do(sortByTime)
	tab.Want(firstRow, "edl,g000,0")
	tab.Do(sortByTime)
	tab.Want(firstRow, "npl,g199,1,990")
	tab.Do(chromedp.Click(chromedp.CSS(".more")))
	tab.Want(`document.querySelectorAll("tbody tr").length`, "100")
	tab.Do(chromedp.SendKeys(chromedp.CSS("select"), "e"))
	tab.Want(count, "25 of 100 rows")
	tab.Do(chromedp.SendKeys(chromedp.CSS("input"), "g05"))
	tab.Want(count, "5 of 5 rows")
	tab.Want(firstRow, "edl,g058,580")
}
