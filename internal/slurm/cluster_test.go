package slurm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fake is a cluster on a virtual clock, whose commands a test plays.
type fake struct {
	*Cluster
	job Job
	// play is given a command's name, and the time since the start.
	play func(name string, now time.Duration) (string, error)

	mu    sync.Mutex
	calls map[string]int
	lines []string
}

func withFake(t *testing.T, test func(*testing.T, *fake)) {
	synctest.Test(t, func(t *testing.T) {
		f := &fake{job: Job(filepath.Join(t.TempDir(), "job")), calls: map[string]int{}}
		f.Cluster = &Cluster{began: time.Now(), say: func(format string, args ...any) {
			f.mu.Lock()
			defer f.mu.Unlock()
			f.lines = append(f.lines, fmt.Sprintf(format, args...))
		}}
		f.run = func(_ context.Context, _ string, line ...string) (string, error) {
			f.mu.Lock()
			defer f.mu.Unlock()
			f.calls[line[0]]++
			return f.play(line[0], time.Since(f.began))
		}
		f.latest.Store(&queue{})
		test(t, f)
	})
}

func listed(state string) string {
	return "CLUSTER: far\n7  |N/A  |" + state + "  |N/A  |job  |None  \n8|N/A|RUNNING|N/A|another|job|None\n"
}

var errAway = errors.New("slurm_load_jobs error: Unable to contact slurm controller (connect failure)")

// follow follows a job whose files show some progress from a given time on, and returns its end and the time of that.
func (f *fake) follow(t *testing.T, w Watch, progress Progress, from time.Duration) (End, time.Duration) {
	w.Job, w.Look = f.job, func() Progress {
		if time.Since(f.began) < from {
			return Working
		}
		return progress
	}
	end, err := f.Follow(t.Context(), w)
	check(t, err)
	return end, time.Since(f.began)
}

// The states are those of squeue(1) and of Slurm's page "Job State Codes".
func TestStates(t *testing.T) {
	const stillAlive = Fate(-1)
	for want, states := range map[Fate]string{
		Finished: "COMPLETED", Lost: "PREEMPTED NODE_FAIL BOOT_FAIL", Cancelled: "CANCELLED DEADLINE",
		Exceeded: "TIMEOUT OUT_OF_MEMORY", Crashed: "FAILED",
		stillAlive: `PENDING RUNNING SUSPENDED COMPLETING CONFIGURING EXPEDITING LAUNCH_FAILED POWER_UP_NODE RECONFIG_FAIL REQUEUED
			REQUEUE_FED REQUEUE_HOLD RESIZING RESV_DEL_HOLD REVOKED SIGNALING SPECIAL_EXIT STAGE_OUT STOPPED UPDATE_DB`,
	} {
		for state := range strings.FieldsSeq(states) {
			withFake(t, func(t *testing.T, f *fake) {
				f.play = func(_ string, now time.Duration) (string, error) {
					if now > time.Minute {
						return listed("COMPLETED"), nil
					}
					return listed(state), nil
				}
				end, at := f.follow(t, Watch{Task: Whole}, Stopping, 0)
				if at > time.Minute {
					end.Fate = stillAlive
				}
				if end.Fate != want {
					t.Errorf("%s gave %+v", state, end)
				}
			})
		}
	}
}

// The lines have the forms that slurmstepd writes.
func TestLogTellsOfAForgottenJob(t *testing.T) {
	const cancelled = "slurmstepd: error: *** JOB 7 ON n1 CANCELLED AT 2026-01-02T10:28:46 "
	for _, c := range []struct{ state, log, want string }{
		{"", cancelled + "DUE TO TIME LIMIT ***", "reached its time limit"},
		{"", strings.Repeat("noise\n", 200_000) + cancelled + "DUE TO PREEMPTION ***", "was pre-empted"},
		{"", cancelled + "DUE TO NODE FAILURE, SEE SLURMCTLD LOG FOR DETAILS ***", "lost its node"},
		{"", cancelled + "***", "was cancelled"},
		{"", "error: Detected 1 oom-kill event(s) in StepId=7.batch.", "ran out of memory"},
		{"", "error: Detected 2 oom_kill events in StepId=7.batch.", "ran out of memory"},
		{"CANCELLED", "error: Exceeded job memory limit\n" + cancelled + "***", "ran out of memory"},
		{"PREEMPTED", cancelled + "DUE TO TIME LIMIT ***", "was pre-empted"},
	} {
		job := Job(filepath.Join(t.TempDir(), "job"))
		check(t, os.WriteFile(job.Log(Whole), []byte(c.log), 0o666))
		if got := job.judge(Whole, c.state); got.Cause != c.want {
			t.Errorf("%q in the state %q gave %+v", c.log[max(len(c.log)-100, 0):], c.state, got)
		}
	}
}

func TestPollingIsGentle(t *testing.T) {
	withFake(t, func(t *testing.T, f *fake) {
		f.play = func(string, time.Duration) (string, error) { return listed("RUNNING"), nil }
		var followers sync.WaitGroup
		for range 50 {
			followers.Go(func() { f.follow(t, Watch{Task: Whole}, Done, time.Hour) })
		}
		followers.Wait()
		if n := f.calls["squeue"]; n < 60 || n > 130 {
			t.Errorf("squeue was called %d times in an hour", n)
		}
	})
}

func TestFilesMayBeLate(t *testing.T) {
	for _, out := range []string{listed("COMPLETED"), ""} {
		for delay, want := range map[time.Duration]Fate{80 * time.Second: Finished, time.Hour: Lost} {
			withFake(t, func(t *testing.T, f *fake) {
				f.play = func(string, time.Duration) (string, error) { return out, nil }
				if end, at := f.follow(t, Watch{Task: Whole}, Done, delay); end.Fate != want || at > 2*time.Minute {
					t.Errorf("files after %v gave %+v after %v", delay, end, at)
				}
			})
		}
	}
}

func TestControllerMayBeAway(t *testing.T) {
	withFake(t, func(t *testing.T, f *fake) {
		f.play = func(_ string, now time.Duration) (string, error) {
			if now < time.Hour {
				return "", errAway
			}
			return listed("TIMEOUT"), nil
		}
		if end, _ := f.follow(t, Watch{Task: Whole}, Working, 0); end.Fate != Exceeded || len(f.lines) != 2 {
			t.Errorf("got %+v after %q", end, f.lines)
		}
	})
}

func TestTaskThatVanishesTooSoonWasCancelled(t *testing.T) {
	for memory, want := range map[time.Duration]Fate{300 * time.Second: Cancelled, 2 * time.Second: Lost} {
		withFake(t, func(t *testing.T, f *fake) {
			f.play = func(_ string, now time.Duration) (string, error) {
				if now < time.Hour {
					return "7|3|PENDING|N/A|job|Priority\n", nil
				}
				return "7|2|RUNNING|N/A|job|None\n", nil
			}
			if end, at := f.follow(t, Watch{Task: 3, Memory: memory}, Working, 0); end.Fate != want || at < time.Hour {
				t.Errorf("with a MinJobAge of %v got %+v after %v", memory, end, at)
			}
		})
	}
}

func TestSubmitsOnce(t *testing.T) {
	const failed = "sbatch: error: Batch job submission failed: "
	const limit = "sbatch: error: QOSMaxSubmitJobPerUserLimit; " + failed + "Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)"
	for _, c := range []struct {
		complaint string
		// shows is when the first call's job is listed, if ever.
		shows        time.Duration
		tasks, calls int
		want         string
	}{
		{complaint: failed + "Socket timed out on send/recv operation", shows: 8 * time.Second, calls: 1},
		{complaint: failed + "Unable to contact slurm controller (connect failure)", calls: 2},
		{complaint: failed + "Resource temporarily unavailable", calls: 2},
		{complaint: limit, calls: 2},
		{complaint: limit, tasks: 1, calls: 2},
		{complaint: limit, tasks: 2, calls: 1, want: "too many jobs"},
		{complaint: strings.Replace(limit, "SubmitJobPerUser", "WallDurationPerJob", 1), calls: 1, want: "QOSMaxWall"},
	} {
		withFake(t, func(t *testing.T, f *fake) {
			f.play = func(name string, now time.Duration) (string, error) {
				switch {
				case name == "sbatch" && f.calls[name] == 1:
					return "", errors.New(c.complaint)
				case name == "sbatch":
					return "Welcome to cluster 9\n7;far\n", nil
				case c.shows > 0 && now >= c.shows:
					return listed("PENDING"), nil
				}
				return "", nil
			}
			err := f.Submit(t.Context(), f.job, Request{Order: 1, Tasks: c.tasks})
			if submitted := c.want == ""; f.calls["sbatch"] != c.calls || submitted != (err == nil) ||
				submitted != (f.job.ID() == "7") || !submitted && !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s: %d calls gave job %q and %v", c.complaint, f.calls["sbatch"], f.job.ID(), err)
			}
		})
	}
}

func TestOnlyOneOfTwoJobsWorks(t *testing.T) {
	withFake(t, func(t *testing.T, f *fake) {
		for i, id := range []string{"7", "8", "7"} {
			t.Setenv("SLURM_JOB_ID", id)
			if ours, err := f.job.Claim(); err != nil || ours != (id == "7") {
				t.Errorf("claim %d gave %v, %v", i, ours, err)
			}
		}
		for _, out := range []string{listed("TIMEOUT") + listed("COMPLETED"), listed("COMPLETED") + listed("TIMEOUT")} {
			f.play = func(string, time.Duration) (string, error) { return out, nil }
			check(t, f.list(t.Context()))
			if end, _ := f.follow(t, Watch{Task: Whole}, Stopping, 0); end.Fate != Exceeded {
				t.Errorf("%q gave %+v", out, end)
			}
		}
	})
}

func TestOrderMayBeLate(t *testing.T) {
	withFake(t, func(t *testing.T, f *fake) {
		time.AfterFunc(time.Minute, func() { _ = write(f.job.path(orderFile), "\xe9") })
		var order string
		if _, err := Receive(t.Context(), [2]string{string(f.job), "1m30s"}, &order); err != nil || order != "\xe9" {
			t.Errorf("got %q, %v", order, err)
		}
	})
}

func TestLimits(t *testing.T) {
	for config, want := range map[string]Limits{
		"MaxArraySize            = 5\nMaxJobCount             = 10000\nMinJobAge               = 300 sec\n": {5, 300 * time.Second},
		"MaxArraySize = 100001\nMinJobAge = 2 sec\nSchedulerParameters = defer,max_array_tasks=200\n":       {200, 2 * time.Second},
		"MaxArraySize = 1001\nMaxJobCount = 100\nMinJobAge = 0 sec\n":                                       {50, 1e9 * time.Second},
		"MaxArraySize = 0\n": {0, 300 * time.Second},
	} {
		withFake(t, func(t *testing.T, f *fake) {
			f.play = func(_ string, now time.Duration) (string, error) {
				if now < time.Minute {
					return "", errAway
				}
				return config, nil
			}
			if got, err := f.Limits(t.Context()); got != want || err != nil {
				t.Errorf("%q gave %+v, %v", config, got, err)
			}
		})
	}
}

func TestPrintedCancelNamesTheCluster(t *testing.T) {
	for _, c := range []struct{ block, variable, printed, want string }{
		{"", "", "8 7", "scancel 7 8"},
		{"gpu2", "", "7;gpu2 8", "scancel --clusters=gpu2 7 8"},
		{"", "gpu2", "7", "scancel --clusters=gpu2 7"},
		{"a,b", "", "7;a 7;b 8;a", "scancel --clusters=a 7 8; scancel --clusters=b 7"},
		{"a,b", "", "7", "scancel --clusters=a,b --name=job0 7"},
	} {
		t.Setenv("SLURM_CLUSTERS", "")
		t.Setenv("SBATCH_CLUSTERS", c.variable)
		withFake(t, func(t *testing.T, f *fake) {
			f.clusters = c.block
			var jobs []Job
			for i, printed := range strings.Fields(c.printed) {
				f.play = func(string, time.Duration) (string, error) { return printed + "\n", nil }
				jobs = append(jobs, f.job+Job(fmt.Sprint(i)))
				check(t, f.Submit(t.Context(), jobs[i], Request{Order: 1}))
			}
			if got := f.Left(jobs); !strings.HasSuffix(got, ": "+c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestLimitsOfSeveralClusters(t *testing.T) {
	answers := map[string]string{
		"scontrol --clusters=a show config":                            "MaxArraySize = 50\nMinJobAge = 600 sec\n",
		"scontrol --clusters=b show config":                            "MaxArraySize = 900\nMinJobAge = 20 sec\n",
		"sacctmgr --noheader --parsable2 list clusters format=cluster": "a\nb\n",
	}
	for _, clusters := range []string{"a,b", "all"} {
		c := &Cluster{Options: Options{clusters: clusters}, run: func(_ context.Context, _ string, line ...string) (string, error) {
			if answer, known := answers[strings.Join(line, " ")]; known {
				return answer, nil
			}
			return "", errors.New("scontrol: fatal: Only one cluster can be used at a time with scontrol")
		}}
		if got, err := c.Limits(t.Context()); err != nil || got != (Limits{50, 20 * time.Second}) {
			t.Errorf("%s: got %v (%v), want the lowest of each", clusters, got, err)
		}
	}
}

func TestCancelReachesOnlyTheArraysCluster(t *testing.T) {
	withFake(t, func(t *testing.T, f *fake) {
		var got string
		f.clusters, f.run = "a,b", func(_ context.Context, _ string, line ...string) (string, error) {
			got = strings.Join(line, " ")
			return "7;b\n", nil
		}
		check(t, f.Submit(t.Context(), f.job, Request{Order: 1, Tasks: 3}))
		if check(t, f.Cancel(t.Context(), f.job, "7_2")); got != "scancel --clusters=b --quiet 7_2" {
			t.Errorf("got %q", got)
		}
	})
}
