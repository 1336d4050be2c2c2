package explain

import (
	"bytes"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/bolab-project/bolab/internal/browsertest"
	"github.com/bolab-project/bolab/report/explain/trace"
	"github.com/bolab-project/bolab/report/figure"
)

// viewer has the page of a trace open.
type viewer struct {
	*browsertest.Tab
	*trace.Trace
	t *testing.T
}

func open(t *testing.T, tab *browsertest.Tab, tr *trace.Trace) viewer {
	path, file := filepath.Join(t.TempDir(), "page.html"), &bytes.Buffer{}
	must(0, WritePage(file, tr))
	if file.Len() > 1_000_000 {
		t.Errorf("the page has %d bytes", file.Len())
	}
	must(0, os.WriteFile(path, file.Bytes(), 0o666))
	tab.Open(path)
	t.Cleanup(func() {
		if faults := tab.Faults(); faults != nil {
			t.Errorf("the page has %q", faults)
		}
	})
	return viewer{tab, tr, t}
}

func read[T any](v viewer, format string, args ...any) T {
	return browsertest.Run(v.Tab, chromedp.Evaluate[T](fmt.Sprintf(format, args...)))
}

func (v viewer) slide(id string, value int) {
	read[bool](v, `document.getElementById(%q).value = %d; document.getElementById(%[1]q).dispatchEvent(new Event("input"))`, id, value)
}

func (v viewer) press(key string) { browsertest.Run(v.Tab, chromedp.KeyEvent(key)) }

// text returns the text of the elements that can be seen.
func (v viewer) text(selector string) string {
	return read[string](v, `[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.textContent).join("|")`, selector)
}

// expect checks the controls, the words and the choices that are shown.
func (v viewer) expect(step, phase, beta int) {
	v.t.Helper()
	if got, want := v.text("output"), fmt.Sprint(step+1, "|", v.Betas[beta]); got != want {
		v.t.Errorf("the sliders show %s, want %s", got, want)
	}
	if got, want := v.text("[aria-pressed=true] .sentence"), sentences(v.Trace, step)[phase]; got != want {
		v.t.Errorf("the page says %q, want %q", got, want)
	}
	drawn, choices := v.text("#stage text"), 0
	for a := range max(v.Driver, trace.UCB) + 1 {
		if m := v.Steps[step].Model; phase > fit && m != nil {
			choices++
			if at := place(v.Trace, m.Verdict(a, beta).Choice); !strings.Contains(drawn, " "+at+"|") {
				v.t.Errorf("acquisition %d chooses %s, but the picture has %s", a, at, drawn)
			}
		}
	}
	if strings.Count(drawn, "choose") != choices || strings.Count(drawn, "β =") != 1 || !strings.Contains(drawn+"|", ucbTitle(v.Betas[beta])+"|") {
		v.t.Errorf("in phase %d of step %d, at β = %v, the picture has %s", phase, step, v.Betas[beta], drawn)
	}
}

func TestInABrowser(t *testing.T) {
	tab := browsertest.Start(t)
	for _, function := range []string{"forrester", "branin"} {
		t.Run(function, func(t *testing.T) {
			v := open(t, tab, run(t, function, "gp", "ei", 0))
			v.checkSliders()
			v.checkFit()
		})
	}
	t.Run("keys", func(t *testing.T) { open(t, tab, run(t, "forrester", "randomforest", "ucb", 2)).checkKeys() })
	t.Run("maps", func(t *testing.T) {
		v := open(t, tab, run(t, "branin", "gp", "ei", 1))
		stage := read[[]float64](v, `(r => [r.left, r.top, r.width])(document.getElementById("stage").getBoundingClientRect())`)
		screen := must(png.Decode(bytes.NewReader(browsertest.Run(tab, chromedp.CaptureScreenshot()))))
		checkBraninMap(t, v.Trace, screen, figure.Point{X: stage[0], Y: stage[1]}, stage[2]/width)
	})
	t.Run("names", func(t *testing.T) {
		v := open(t, tab, run(t, "forrester", awkwardSurrogate, awkwardAcquisition, 1))
		v.expect(0, choose, v.Beta)
		for _, selector := range []string{"h1", ".sentence", "#stage text"} {
			if text := v.text(selector); !strings.Contains(text, awkwardAcquisition) {
				t.Errorf("%s has %q", selector, text)
			}
		}
		if !strings.Contains(v.text("h1"), awkwardSurrogate) || read[bool](v, `!!document.querySelector("b")`) {
			t.Error("a name became markup")
		}
	})
	// These have results that are all equal, none that is feasible, and values over six orders of magnitude.
	for _, function := range []string{"easom", "gardner2", "goldstein_price"} {
		t.Run(function, func(t *testing.T) {
			v := open(t, tab, run(t, function, "gp", "ei", 1))
			v.expect(0, choose, v.Beta)
			if text := v.text("main text, main span"); strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
				t.Errorf("the page has %s", text)
			}
		})
	}
}

func (v viewer) checkSliders() {
	v.expect(0, choose, v.Beta)
	v.slide("step", 2)
	v.expect(1, choose, v.Beta)
	// β changes UCB's two layers and its title, and nothing else.
	const shown = `[...document.querySelectorAll("#stage > div:not([hidden])")].map(e => e.innerHTML)`
	before := read[[]string](v, shown)
	v.slide("beta", 0)
	v.expect(1, choose, 0)
	changed := 0
	for _, layer := range read[[]string](v, shown) {
		if !slices.Contains(before, layer) {
			changed++
		}
	}
	if changed != 3 {
		v.t.Errorf("β changed %d layers", changed)
	}
	last := len(v.Steps) - 1
	v.slide("step", last+1)
	v.slide("beta", len(v.Betas)-1)
	v.expect(last, choose, len(v.Betas)-1)
	if more := len(read[[]string](v, shown)) - len(before); more != last-1 {
		v.t.Errorf("%d steps added %d results", last-1, more)
	}
}

// checkFit checks that the controls and the pictures fit small and large screens.
func (v viewer) checkFit() {
	for _, size := range [][2]int64{{1366, 625}, {1920, 1080}, {1024, 700}, {1280, 720}} {
		browsertest.Run(v.Tab, chromedp.EmulateViewport(size[0], size[1]))
		if bottom := read[float64](v, `document.getElementById("stage").getBoundingClientRect().bottom`); bottom > float64(size[1]) {
			v.t.Errorf("in a window of %v the pictures end at %v", size, bottom)
		}
		if read[bool](v, `[...document.querySelectorAll("#phases button")].some(e => e.scrollHeight > e.clientHeight)`) {
			v.t.Errorf("in a window of %v a sentence does not fit", size)
		}
	}
}

func (v viewer) checkKeys() {
	v.press(kb.ArrowRight)
	v.expect(0, evaluate, v.Beta)
	v.press(kb.PageDown)
	v.expect(1, fit, v.Beta)
	v.press(kb.ArrowUp)
	v.expect(1, choose, v.Beta+1)
	// A slider with the focus moves once, and nothing else does.
	read[bool](v, `!document.getElementById("step").focus()`)
	v.press(kb.ArrowLeft)
	v.expect(0, choose, v.Beta+1)

	// Playing goes a phase at a time, and stops at the end.
	read[bool](v, `window.setInterval = tick => (window.tick = tick, 1); true`)
	v.press(" ")
	for now := moment(0, evaluate); now < moment(2, fit); now++ {
		if label := v.text("#play"); label != "Pause" {
			v.t.Errorf("while playing, the button says %s", label)
		}
		read[bool](v, `!tick()`)
		v.expect(now/phases, now%phases, v.Beta+1)
	}
	read[bool](v, `!document.getElementById("play").click()`)
	v.expect(0, fit, v.Beta+1)
}
