// Package browsertest opens pages in headless Chromium. Only tests may import it.
package browsertest

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/bolab-project/bolab/internal/testneed"
)

// Tab is one of a browser with a laptop's screen.
type Tab struct {
	// Context is for chromedp's functions.
	Context context.Context

	t      testing.TB
	mutex  sync.Mutex
	page   string
	faults []string
}

// Start starts a browser, which ends with the test. Without one the test lacks "chromium", as package testneed describes.
func Start(t testing.TB) *Tab {
	t.Helper()
	program := testneed.Program(t, "chromium", "chromium", "chromium-browser", "google-chrome")
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.WindowSize(1280, 800), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0)) // it does not start as root otherwise
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	tab := &Tab{t: t}
	tab.Context, cancel = chromedp.NewContext(ctx, chromedp.WithListener(tab.hear))
	t.Cleanup(cancel)
	return tab
}

func (tab *Tab) hear(event any) {
	tab.mutex.Lock()
	defer tab.mutex.Unlock()
	note := func(format string, args ...any) { tab.faults = append(tab.faults, fmt.Sprintf(format, args...)) }
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if e.Request.URL != tab.page && !strings.HasPrefix(e.Request.URL, "data:") {
			note("a request for %s", e.Request.URL)
		}
	case *runtime.EventExceptionThrown:
		note("an exception at line %d: %s", e.ExceptionDetails.LineNumber+1, e.ExceptionDetails.Text)
	case *runtime.EventConsoleAPICalled:
		note("a call of console.%s", e.Type)
	case *log.EventEntryAdded:
		if e.Entry.Level == log.EntryLevelError || e.Entry.Level == log.EntryLevelWarning {
			note("a message in the console: %s", e.Entry.Text)
		}
	}
}

// Open loads a file.
func (tab *Tab) Open(path string) {
	tab.t.Helper()
	path, err := filepath.Abs(path)
	if err != nil {
		tab.t.Fatal(err)
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	tab.mutex.Lock()
	tab.page = address.String()
	tab.mutex.Unlock()
	Run(tab, chromedp.Navigate(address.String()))
}

// Run returns the result of an action, or ends the test.
func Run[T any](tab *Tab, action chromedp.Action[T]) T {
	tab.t.Helper()
	result, err := chromedp.Run(tab.Context, action)
	if err != nil {
		tab.t.Fatal(err)
	}
	return result
}

// Faults returns what a page that works offline must not do: what it has asked
// for or written to the console since the last call, and being wider than the window.
func (tab *Tab) Faults() []string {
	tab.t.Helper()
	excess := Run(tab, chromedp.Evaluate[int]("document.documentElement.scrollWidth - document.documentElement.clientWidth"))
	tab.mutex.Lock()
	defer tab.mutex.Unlock()
	faults := tab.faults
	if tab.faults = nil; excess > 0 {
		faults = append(faults, fmt.Sprintf("a page %d pixels wider than the window", excess))
	}
	return faults
}
