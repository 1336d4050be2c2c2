package main

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/bolab-project/bolab/internal/pgtest"
)

const swarmSize = 32

// The command notes each result that it gives. The last trials wait for the
// file calm, so that no worker can finish before it has had its share of trouble.
const swarmStudy = `
budget: %d
method: %s
parameters: {x: {type: float, low: 0, high: 1}, z: {type: float, low: 0, high: 1}}
objectives: {y: minimize}
command:
  - sh
  - -c
  - |
    until [ $BOLAB_TRIAL -le %d -o -e calm ]; do sleep 0.2; done
    sleep 0.4
    echo $BOLAB_TRIAL $PPID >> results
    echo {x}
`

// swarm is many runs of one study, each in a process of its own.
type swarm struct {
	studyFolder
	url string
	// workers holds those that are alive, and logs what each has said, by its process id.
	workers []*exec.Cmd
	logs    map[int]*bytes.Buffer
	killed  map[int]bool
}

// TestPostgreSQLSwarm starts 32 workers on an empty database, kills some again and again, and twice restarts
// the server. BOLAB_TEST_SWARM multiplies the budgets, the kills and the restarts.
func TestPostgreSQLSwarm(t *testing.T) {
	studyNeeds(t, "sh")
	scale, _ := strconv.Atoi(cmp.Or(os.Getenv("BOLAB_TEST_SWARM"), "1"))
	server := pgtest.Start(t)
	for _, c := range []struct {
		name, method  string
		budget, kills int
	}{{"random", "{optimizer: random}", 400, 8}, {"default", "{}", 80, 3}} {
		t.Run(c.name, func(t *testing.T) {
			budget := c.budget * scale
			s := &swarm{
				studyFolder: newStudyFolder(t, fmt.Sprintf(swarmStudy, budget, c.method, budget-swarmSize)),
				url:         server.NewDatabase(t), logs: map[int]*bytes.Buffer{}, killed: map[int]bool{},
			}
			for range swarmSize {
				s.workers = append(s.workers, s.start())
			}
			s.trouble(server, 4*scale, budget/2, c.kills)
			s.write("calm", "")
			for _, worker := range s.workers {
				if err := worker.Wait(); err != nil {
					t.Errorf("a worker ended with %v:\n%s", err, s.logs[worker.Process.Pid])
				}
			}
			s.check(budget)
		})
	}
}

func (s *swarm) start() *exec.Cmd {
	var log bytes.Buffer
	cmd := s.command("run")
	cmd.Stderr, cmd.Env = &log, append(os.Environ(), "BOLAB_STORE="+s.url)
	if err := cmd.Start(); err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() { _ = cmd.Process.Kill() })
	s.logs[cmd.Process.Pid] = &log
	return cmd
}

// trouble replaces some workers in each of its rounds, which are spread over a
// number of results. In every other round it does so while the server is down.
func (s *swarm) trouble(server *pgtest.Server, rounds, results, kills int) {
	rng := rand.New(rand.NewPCG(1000, 0))
	for round := 1; round <= rounds; round++ {
		s.await(results * round / rounds)
		switch round % 4 {
		case 1:
			server.Stop(pgtest.Immediate)
		case 3:
			server.Stop(pgtest.Fast)
		}
		for _, i := range rng.Perm(swarmSize)[:kills] {
			victim := s.workers[i]
			_ = victim.Process.Kill()
			if _ = victim.Wait(); victim.ProcessState.Exited() {
				s.Errorf("a worker had ended by itself:\n%s", s.logs[victim.Process.Pid])
			}
			s.killed[victim.Process.Pid], s.workers[i] = true, s.start()
		}
		server.Resume()
	}
}

func (s *swarm) await(results int) {
	for start := time.Now(); ; time.Sleep(5 * time.Millisecond) {
		if text, _ := os.ReadFile(filepath.Join(s.dir, "results")); bytes.Count(text, []byte("\n")) >= results {
			return
		}
		if time.Since(start) > 3*time.Minute {
			s.Fatalf("there are still fewer than %d results", results)
		}
	}
}

func (s *swarm) check(budget int) {
	trials := s.records("trials", "--store", s.url)
	states, settings := map[string]int{}, map[string]bool{}
	for _, r := range trials {
		if states[r.State]++; r.State != "complete" {
			continue
		}
		if settings[fmt.Sprint(r.Parameters)] = true; r.Outcomes["y"] != r.Parameters["x"] {
			s.Errorf("%v has another's result", r)
		}
	}
	s.Logf("%d workers were killed, and the trials are %v", len(s.killed), states)
	if states["complete"] != budget || len(settings) != budget || states["lost"] != len(trials)-budget || states["lost"] > len(s.killed) {
		s.Errorf("there are %d distinct settings, and the budget is %d", len(settings), budget)
	}
	s.checkResults(trials)
}

// checkResults checks that no trial ran twice, and that a result is missing only if its worker was killed before it could show it.
func (s *swarm) checkResults(trials []studyRecord) {
	ran := map[int]bool{}
	for line := range strings.Lines(s.read("results")) {
		var number, worker int
		if _, err := fmt.Sscan(line, &number, &worker); err != nil || ran[number] || trials[number-1].State != "complete" && !s.killed[worker] {
			s.Errorf("trial %d ran twice, or its result is lost: %q, %v", number, line, err)
		}
		ran[number] = true
	}
	for _, log := range s.logs {
		for _, match := range regexp.MustCompile(`trial (\d+): y=`).FindAllStringSubmatch(log.String(), -1) {
			if number, _ := strconv.Atoi(match[1]); trials[number-1].State != "complete" {
				s.Errorf("the result of trial %d was shown, but it is %s", number, trials[number-1].State)
			}
		}
		if said := log.String(); strings.Contains(said, pgtest.Secret) || strings.Contains(said, "could not") {
			s.Errorf("a worker said:\n%s", said)
		}
	}
}
