package statusbar

import (
	"fmt"
	"strings"
	"testing"
)

func TestLinesStartInTheFirstColumnOnlyUnderABar(t *testing.T) {
	var out strings.Builder
	w := New(&out)
	w.Show()
	fmt.Fprintln(w, "before")
	if w.Showing() || out.String() != "before\n" {
		t.Fatalf("without a terminal, got %q", &out)
	}
	w.show(nil)
	w.Set(1, 2)
	if n, err := fmt.Fprintln(w, "during"); n != len("during\n") || err != nil {
		t.Errorf("wrote %d bytes, and %v", n, err)
	}
	w.Stop()
	fmt.Fprintln(w, "after")
	if got := out.String(); !strings.Contains(got, "\r\x1b[Kduring\n") || !strings.HasSuffix(got, "after\n") || strings.Count(got, "\r") != 1 {
		t.Errorf("got %q", got)
	}
}
