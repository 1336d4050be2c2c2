package browsertest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFaults(t *testing.T) {
	tab, path := Start(t), filepath.Join(t.TempDir(), "a page.html")
	for _, c := range []struct{ page, want string }{
		{`<img src="other.png">`, "a request for"},
		{`<script>throw 1</script>`, "an exception"},
		{`<script>console.error(1)</script>`, "console.error"},
		{`<svg><path d="MNaN 0"/></svg>`, "a message in the console"},
		{`<p style="width: 3000px">wide</p>`, "wider than the window"},
		{`<p>sound</p>`, ""},
	} {
		if err := os.WriteFile(path, []byte("<!doctype html>"+c.page), 0o666); err != nil {
			t.Fatal(err)
		}
		tab.Open(path)
		if got := strings.Join(tab.Faults(), "; "); !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s: got %q, want %q", c.page, got, c.want)
		}
	}
}
