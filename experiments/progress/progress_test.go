package progress

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestPlainLinesAreFew(t *testing.T) {
	for pause, want := range map[time.Duration]int{time.Millisecond: 0, time.Minute: 9} {
		synctest.Test(t, func(t *testing.T) {
			var out strings.Builder
			d := New(&out)
			d.Start(1000, "steps")
			for range 1000 {
				time.Sleep(pause)
				d.Add(1)
			}
			fmt.Fprintln(d, "a note")
			d.Stop()
			if strings.Count(out.String(), "00 of 1000 steps\n") != want || strings.Count(out.String(), "\n") != want+1 {
				t.Errorf("with %v a step, got:\n%s", pause, &out)
			}
		})
	}
}
