package main

import (
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"
)

// BenchmarkServe has 50 clients ask and tell as fast as they can, each in a study of its own, with every write synced to
// the disk of TMPDIR. It reports the service's CPU time, and on Linux its resident memory after each quarter of the pairs.
// Give it a fixed number of them, as with -benchtime 40000x.
func BenchmarkServe(b *testing.B) {
	text := "objectives: {y: minimize}\nmethod: {optimizer: random}\nparameters:\n"
	for _, name := range "xabcde" {
		text += fmt.Sprintf("  %c: {type: float, low: 0, high: 1}\n", name)
	}
	b.Run("endless", func(b *testing.B) { loadService(b, text, b.N) })
	// Each client goes on to a new study after so many trials.
	b.Run("turnover", func(b *testing.B) { loadService(b, text, 100, "--max-open=100") })
}

func loadService(b *testing.B, text string, trials int, args ...string) {
	const clients = 50
	s := newStudyFolder(b, "").serve(servedToken, args...)
	var pairs atomic.Int64
	var resident [4]float64
	var group errgroup.Group
	b.ResetTimer()
	for client := range clients {
		group.Go(func() (err error) {
			for i := 0; err == nil; i++ {
				pair, name := int(pairs.Add(1)), fmt.Sprint(client, "-", i/trials)
				if pair > b.N {
					break
				}
				if i%trials == 0 {
					err = s.create(name, text)
				}
				if err == nil {
					err = s.step(name, i)
				}
				if quarter := 4 * pair / b.N; quarter > 4*(pair-1)/b.N {
					resident[quarter-1] = s.megabytes()
				}
			}
			return err
		})
	}
	s.check(group.Wait())
	b.StopTimer()
	s.kill()
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "pairs/s")
	b.ReportMetric(1000*(s.ProcessState.UserTime()+s.ProcessState.SystemTime()).Seconds()/float64(b.N), "CPU-ms/pair")
	for quarter, size := range resident {
		b.ReportMetric(size, fmt.Sprintf("MB@%d/4", quarter+1))
	}
}

// BenchmarkRoutes times each request in an open study, which should not depend on its length.
func BenchmarkRoutes(b *testing.B) {
	inEachStore(b, func(b *testing.B, newStore func() string) {
		for _, trials := range []int{1000, 100_000} {
			b.Run(fmt.Sprint(trials), func(b *testing.B) {
				f, store := sixFloats(trials).create(b, "{optimizer: random}"), newStore()
				f.do("import", "rows.csv", store)
				timeRoutes(b, f.serve(servedToken, "s.yaml", "--dir=", store), trials)
			})
		}
	})
}

func timeRoutes(b *testing.B, s *running, last int) {
	do := func(method, path, body string) {
		_, err := s.send(method, path, "", body)
		s.check(err)
	}
	askAnd := func(verb, body string) func() {
		return func() {
			last++
			do("POST", "/s/ask", "")
			do("POST", fmt.Sprint("/s/trials/", last, "/", verb), body)
		}
	}
	get := func(path string) func() { return func() { do("GET", path, "") } }
	for _, route := range []struct {
		name string
		send func()
	}{
		{"ask+tell", askAnd("tell", `{"value": 1}`)}, {"ask+retract", askAnd("retract", "")}, {"ask+abandon", askAnd("abandon", "")},
		{"add", func() {
			do("POST", "/s/trials", `{"value": 1, "parameters": {"x0": 0, "x1": 0, "x2": 0, "x3": 0, "x4": 0, "x5": 0}}`)
		}},
		{"studies", get("")}, {"study", get("/s")}, {"best", get("/s/best")}, {"trial", get("/s/trials/1")},
		{"page", get("/s/trials?after=1")}, {"pending", get("/s/trials?state=pending")}, {"report", get("/s/report")},
	} {
		b.Run(route.name, func(b *testing.B) {
			route.send() // which may have to read the study, or fit its model
			for b.Loop() {
				route.send()
			}
			b.ReportMetric(s.megabytes(), "MB")
		})
	}
}

func (s *running) megabytes() (size float64) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.Process.Pid))
	_, kibibytes, _ := strings.Cut(string(status), "VmRSS:")
	_, _ = fmt.Sscan(kibibytes, &size)
	return size * 1024 / 1e6
}
