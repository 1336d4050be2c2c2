package main

import (
	"bufio"
	"io"
	"os"
	"runtime"
	"strings"
	"testing"
)

func TestInterruptedAskShowsProgressAndPrintsWhatItKept(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs signals")
	}
	f := newStudyFolder(t, "parameters: {x: {type: float, low: 0, high: 1}, z: {type: float, low: 0, high: 1}}\nobjectives: {y: minimize}\n")
	f.write("past.csv", "x,z,y\n.1,.2,1\n.9,.3,2\n.5,.5,0\n.2,.8,3\n.7,.9,4\n")
	f.do("import", "past.csv")
	var sheet strings.Builder
	ask := f.command("ask", "-n", 100_000, "--format=csv")
	ask.Stdout = &sheet
	pipe, _ := ask.StderrPipe()
	if err := ask.Start(); err != nil {
		t.Fatal(err)
	}
	log := bufio.NewReader(pipe)
	progress, _ := log.ReadString('\n')
	_ = ask.Process.Signal(os.Interrupt)
	rest, _ := io.ReadAll(log)
	if ask.Wait() == nil || !strings.HasSuffix(progress, " of 100000 trials\n") || !strings.Contains(string(rest), "interrupted after") {
		t.Errorf("it said %s%s", progress, rest)
	}
	if printed, stored := strings.Count(sheet.String(), "\n")-1, len(f.records("trials", "--state=pending")); printed < 1 || printed != stored {
		t.Errorf("%d trials were printed, and %d stored", printed, stored)
	}
}
