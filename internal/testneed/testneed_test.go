package testneed

import (
	"os"
	"testing"
)

// outcome notes how a test would have ended.
type outcome struct {
	testing.TB
	first string
}

func (o *outcome) end(how string) {
	if o.first == "" {
		o.first = how
	}
}

func (o *outcome) Fatalf(string, ...any) { o.end("failed") }
func (o *outcome) Skipf(string, ...any)  { o.end("skipped") }

func TestProgram(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ required, program, want string }{
		{"", "no-such-program", "skipped"},
		{"chromium2,slurm", "no-such-program", "skipped"},
		{"slurm, chromium", "no-such-program", "failed"},
		{"chromium", self, ""},
	} {
		t.Setenv(variable, c.required)
		o := outcome{TB: t}
		if path := Program(&o, "chromium", c.program); o.first != c.want || (path != "") != (c.want == "") {
			t.Errorf("%+v: got %q and %q", c, o.first, path)
		}
	}
}
