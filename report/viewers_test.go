package report

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/internal/browsertest"
	"github.com/bolab-project/bolab/internal/testneed"
)

func TestInABrowser(t *testing.T) {
	tab, all := browsertest.Start(t), samples()
	for _, name := range []string{"mixed", "twelve", "named"} {
		// The page must work on its own, away from its folder.
		path := filepath.Join(t.TempDir(), results.ReportFile)
		check(t, os.WriteFile(path, []byte(html(t, Experiment(all[name].store(t)))), 0o666))
		tab.Open(path)
		for _, width := range []int64{600, 1280} {
			browsertest.Run(tab, chromedp.EmulateViewport(width, 800))
			if faults := tab.Faults(); faults != nil {
				t.Errorf("%s, %d pixels wide, has %q", name, width, faults)
			}
		}
		const cramped = `[...document.querySelectorAll(".rows")].filter(e => e.scrollWidth > e.clientWidth).map(e => e.parentNode.id)`
		if ids := browsertest.Run(tab, chromedp.Evaluate[[]string](cramped)); len(ids) > 0 {
			t.Errorf("in %s, %v scroll sideways on a laptop", name, ids)
		}
	}
	for _, selector := range []string{"#table-ranking td", "#figure-rank text"} {
		texts := browsertest.Run(tab, chromedp.Evaluate[[]string](fmt.Sprintf("[...document.querySelectorAll(%q)].map(e => e.textContent)", selector)))
		for _, name := range awkward {
			if !slices.Contains(texts, name) {
				t.Errorf("no %s is %q", selector, name)
			}
		}
	}
}

func TestNamesStayTextInPDF(t *testing.T) {
	read := exec.Command(testneed.Program(t, "poppler", "pdftotext"), "-raw", "-enc", "UTF-8", "-", "-")
	f := newFake(8, 1, 1, 3)
	// East Asian text is left out, as poppler reads it only with data that is installed apart.
	names := append(slices.Clone(awkward[:6]), "(é\\) 😀", "नमस")
	for m, name := range names {
		f.Methods[m].Name = name
	}
	read.Stdin = strings.NewReader(string(items(Experiment(f.store(t)))["figures/rank"].Figure.PDF()))
	text, err := read.CombinedOutput()
	if err != nil || strings.Contains(string(text), "Error") {
		t.Fatalf("%v: %s", err, text)
	}
	wantAll(t, string(text), string(text), names...)
}

func TestLaTeXCompiles(t *testing.T) {
	compile := exec.Command(testneed.Program(t, "latex", "pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper.tex")
	latin := named()
	for i, name := range map[int]string{5: "β=9 é", 6: "`x' ''y!` ,,"} { // pdfLaTeX has no other alphabets
		latin.Methods[i].Name, latin.Problems[i].Name, latin.Problems[i].Objectives[0].Name = name, name, name
	}
	latin.Methods[6].Record, latin.Methods[7].Record = latin.Methods[0].Record, latin.Methods[0].Record
	source := `\documentclass{article}\usepackage[margin=1in]{geometry}\usepackage{array,booktabs,longtable}\begin{document}` + "\n"
	for _, f := range []*fake{latin, mixed()} {
		for _, file := range Experiment(f.store(t)).Files() {
			if strings.HasSuffix(file.Path, ".tex") {
				source += string(file.Content()) + "\\clearpage\n"
			}
		}
	}
	compile.Dir = t.TempDir()
	check(t, os.WriteFile(filepath.Join(compile.Dir, "paper.tex"), []byte(source+`\end{document}`), 0o666))
	if log, err := compile.CombinedOutput(); err != nil || strings.Contains(string(log), "Overfull") || strings.Contains(string(log), "too large") {
		t.Errorf("%v: %s", err, log)
	}
}
