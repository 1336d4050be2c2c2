package page

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bolab-project/bolab/report/figure"
	"github.com/bolab-project/bolab/report/table"
)

func TestALargePageSaysWhatItLeavesToItsFiles(t *testing.T) {
	p := &Page{}
	p.Section("Empty")
	s, heavy := p.Section("Full"), &figure.Figure{Width: figure.Wide, Labels: []figure.Label{{Text: strings.Repeat("x", 0.4*figureBytes)}}}
	for i := range 4 {
		s.Items = append(s.Items, Item{Name: fmt.Sprint("f", i), Figure: heavy, Optional: true})
	}
	s.Figure("needed", &figure.Figure{}, "")
	long := &table.Table{Columns: []table.Column{table.Numbers("n", "n")}}
	for i := range 20_000 {
		long.Add(table.Count(i))
	}
	s.Table("long", long, "")
	var b strings.Builder
	if err := p.Write(&b); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"only in the folder figures: f2, f3.", "Figure 3.", "of the 20000 rows in its files"} {
		if !strings.Contains(b.String(), want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	if strings.Contains(b.String(), "Empty") || b.Len() > figureBytes+tableBytes {
		t.Errorf("the page has an empty section, or %d bytes", b.Len())
	}
	if files := p.Files(); len(files) != 13 || !strings.HasSuffix(string(files[10].Content()), "\n19999\n") {
		t.Errorf("the %d files lack something", len(files))
	}
}
