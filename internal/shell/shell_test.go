//go:build unix

package shell

import (
	"os/exec"
	"testing"
)

func TestShellReadsTheWordBack(t *testing.T) {
	for _, word := range []string{"plain/päth.py", "", "two words", "it's", `$HOME\n"*"`, "~"} {
		got, err := exec.Command("sh", "-c", "printf '<%s>' "+Quote(word)+" end").Output()
		if want := "<" + word + "><end>"; err != nil || string(got) != want {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
	}
}
