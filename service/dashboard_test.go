package service

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/bolab-project/bolab/internal/browsertest"
)

func TestReportIsMadeOnlyAfterAChange(t *testing.T) {
	t.Parallel()
	c := start(t, Config{})
	c.create("a", atRandom)
	first := c.do("GET a/report", "")
	if !strings.Contains(first.text, "<h1>a.yaml</h1>") || !strings.HasPrefix(first.header.Get("Content-Security-Policy"), "sandbox") {
		t.Errorf("got %v %.300s", first.header, first.text)
	}
	again := func() int {
		return c.send("GET /v1/studies/a/report", "", "If-None-Match", first.header.Get("ETag")).status
	}
	c.equal(again(), "304")
	c.step("a")
	c.equal(again(), "200")
}

// await returns once an expression holds in a tab.
func await(t *testing.T, tab *browsertest.Tab, expression string) {
	t.Helper()
	for start := time.Now(); !browsertest.Run(tab, chromedp.Evaluate[bool]("Boolean("+expression+")")); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatalf("%s does not hold in: %.2000s", expression, browsertest.Run(tab, chromedp.Evaluate[string]("document.body.innerText")))
		}
	}
}

func TestDashboardInABrowser(t *testing.T) {
	t.Parallel()
	tab, c := browsertest.Start(t), start(t, Config{Temporary: true})
	const markup = "<img src=x onerror=alert(1)>"
	c.create("a", atRandom)
	c.create("b", strings.Replace(atRandom, "{y:", "{"+markup+":", 1))
	c.step("b")
	for range 6 {
		c.step("a")
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if leak := r.URL.String() + r.Referer() + r.Header.Get("Cookie"); strings.Contains(leak, token) || r.URL.Path == "/x" {
			t.Errorf("the browser sent %s", leak)
		}
		c.service.ServeHTTP(w, r)
	}))
	defer server.Close()
	enter := func(text string) {
		await(t, tab, `!document.getElementById("entry").hidden`)
		browsertest.Run(tab, chromedp.SendKeys("#token", text+"\n"))
	}
	shows := func(text string) { await(t, tab, fmt.Sprintf("document.body.innerText.includes(%q)", text)) }
	browsertest.Run(tab, chromedp.Navigate(server.URL))
	enter("wrong")
	shows("That is not the token")
	enter(token)
	shows("best " + markup + "=")
	c.create("later", atRandom)
	shows("later")
	browsertest.Run(tab, chromedp.Click(`a[href="#study=a"]`))
	await(t, tab, `!document.getElementById("report").hidden`)
	browsertest.Run(tab, chromedp.Reload())
	await(t, tab, `!document.getElementById("report").hidden`)
	c.equal(browsertest.Run(tab, chromedp.Location()), server.URL+"/#study=a")

	// The sandbox has a process of its own.
	var frame target.ID
	for _, info := range must(chromedp.Targets(tab.Context)) {
		if strings.HasSuffix(info.URL, "/frame.html") {
			frame = info.TargetID
		}
	}
	tab.Context, _ = chromedp.NewContext(tab.Context, chromedp.WithTargetID(frame))
	const rows = `document.querySelector("#table-trials tbody")?.rows`
	await(t, tab, rows+"?.length == 6")
	await(t, tab, `(() => { try { sessionStorage.length } catch { return true } })()`)
	browsertest.Run(tab, chromedp.Evaluate[int](`for (const _ of "12") document.querySelector("#table-trials th").click(); scrollTo(0, 200); 0`))
	c.step("a")
	await(t, tab, rows+"[0].cells[0].textContent == 7 && scrollY == 200")
}
