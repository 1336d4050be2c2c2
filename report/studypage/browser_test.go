package studypage

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/browsertest"
	"github.com/bolab-project/bolab/study/studytest"
)

func show(t *testing.T, tab *browsertest.Tab, source string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "page.html")
	studytest.Check(t, os.WriteFile(path, []byte(source), 0o666))
	tab.Open(path)
}

func texts(tab *browsertest.Tab, selector string) []string {
	return browsertest.Run(tab, chromedp.Evaluate[[]string](fmt.Sprintf("[...document.querySelectorAll(%q)].map(e => e.textContent)", selector)))
}

func TestInABrowser(t *testing.T) {
	tab := browsertest.Start(t)
	t.Run("names", func(t *testing.T) { testNames(t, tab) })
	t.Run("sorting", func(t *testing.T) { testSorting(t, tab) })
	show(t, tab, pageOf(t, measured(t, floats(100)+minimizeY, 6, bowl)))
	if faults := tab.Faults(); faults != nil {
		t.Errorf("the pages have %q", faults)
	}
}

func testNames(t *testing.T, tab *browsertest.Tab) {
	awkward := []string{"<b>", "a_b&c", "</script>"}
	s := measured(t, `
parameters:
  <b>: {type: choice, values: [<b>, a_b&c, </script>]}
  a_b&c: {type: float, low: 1e-3, high: 1, log: true}
  </script>: {type: ordinal, values: [<b>, a_b&c, </script>]}
objectives: {<i>: minimize, "y%d": maximize}
outcomes: [</svg>]
constraints: ["`+"`</svg>`"+` <= 1"]
noisy: true`, 20, func(x space.Setting) []float64 { return []float64{x[0] + x[1], x[1] + x[2], x[1] * x[2]} })
	s.Record(true, "</script><b>", "<b>=<b>", "a_b&c=1", "</script>=a_b&c")
	show(t, tab, pageOf(t, s))
	for _, selector := range []string{"#table-trials td", "#table-trials th", "#figure-slices-1 text", "#figure-importance-3 text", "#figure-parallel text"} {
		for _, name := range awkward {
			if !slices.Contains(texts(tab, selector), name) {
				t.Errorf("no %s is %q", selector, name)
			}
		}
	}
	if titles := strings.Join(texts(tab, "h2"), ","); !strings.Contains(titles, "Model of <i>,Model of y%d,Model of </svg>") || len(texts(tab, "b, i, script")) != 1 {
		t.Errorf("the titles are %s, or a name has become markup", titles)
	}
	const clipped = `[...document.querySelectorAll("svg text")].filter(text => {
		const inner = text.getBoundingClientRect(), outer = text.closest("svg").getBoundingClientRect();
		return Math.min(inner.left - outer.left, inner.top - outer.top, outer.right - inner.right, outer.bottom - inner.bottom) < -2;
	}).map(text => text.textContent)`
	if labels := browsertest.Run(tab, chromedp.Evaluate[[]string](clipped)); len(labels) > 0 {
		t.Errorf("%q are cut off", labels)
	}
	for _, width := range []int64{600, 1280} {
		browsertest.Run(tab, chromedp.EmulateViewport(width, 800))
		if faults := tab.Faults(); faults != nil {
			t.Errorf("%d pixels wide, the page has %q", width, faults)
		}
	}
}

func testSorting(t *testing.T, tab *browsertest.Tab) {
	s := studytest.Open(t, "parameters: {size: {type: ordinal, values: [small, large]}, word: {type: choice, values: [z, a, m]}}\n"+minimizeY)
	s.Record(false, "", "size=large", "word=m", "y=10")
	s.Record(true, "", "size=small", "word=z")
	s.Record(false, "", "size=large", "word=a", "y=-2e-7")
	s.Record(false, "", "size=small", "word=m", "y=9.000000002")
	s.Record(false, "", "size=small", "word=a", "y=9.000000001")
	show(t, tab, write(t, New(s.Study, s.Forecaster()), Additions{Head: `<meta name="live" content="yes">`, Body: `<p id="live">Live</p>`}))
	order := func() string { return strings.Join(texts(tab, "#table-trials td:first-child"), "") }
	const size, word, y = 3, 4, 5
	for _, click := range []struct {
		column int
		want   string
	}{{size, "24513"}, {word, "35142"}, {y, "35412"}, {y, "14532"}} {
		browsertest.Run(tab, chromedp.Click(fmt.Sprintf("#table-trials th:nth-child(%d) button", click.column)))
		if got := order(); got != click.want {
			t.Errorf("column %d gives the order %s, want %s", click.column, got, click.want)
		}
	}
	browsertest.Run(tab, chromedp.Reload())
	if got, marked := order(), texts(tab, `th[aria-sort="descending"]`); got != "14532" || !slices.Equal(marked, []string{"y"}) {
		t.Errorf("after a reload the order is %s, by %q", got, marked)
	}
	if added := texts(tab, "head meta[name=live], body > #live"); !slices.Equal(added, []string{"", "Live"}) {
		t.Errorf("the additions are %q", added)
	}
}
