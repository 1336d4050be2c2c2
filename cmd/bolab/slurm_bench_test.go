package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bolab-project/bolab/internal/slurm"
	"github.com/bolab-project/bolab/internal/slurm/slurmtest"
)

const gatedExperiment = `
seeds: {from: 1000, count: 3}
budget: 7
problems: [{function: branin, noise: 0.1}, {study: gate.yaml, budget: 1}]
methods: {default: {}, random: {optimizer: random}}
`

// gatedBench returns a folder with an experiment, and the trials that it gives locally. In a task, one
// of its problems writes the file started-INDEX and waits for the file go. When told to stop it gives a result.
func gatedBench(t *testing.T, cluster *slurmtest.Cluster, keys string) (f slurmFolder, trials string) {
	f = newSlurmFolder(t, cluster, "bench", gatedExperiment+keys)
	f.write("gate.yaml", studyLine+"\ncommand: [sh, trial.sh, '{x}']")
	f.write("trial.sh", `trap 'echo -1; exit 0' TERM
echo "$SLURM_ARRAY_JOB_ID" > "started-$SLURM_ARRAY_TASK_ID"
until [ -e go ] || [ -z "$SLURM_ARRAY_TASK_ID" ]; do sleep 0.3 & wait; done
echo "$1"`)
	f.bench("local").ends(0)
	return f, f.read("local/trials.csv")
}

func (f slurmFolder) bench(out string, args ...string) driver {
	return f.start(append([]string{"bench", "s.yaml", "--no-report", "--out", out}, args...)...)
}

func (f slurmFolder) benchGave(out, trials string) {
	f.Helper()
	if got := f.read(out + "/trials.csv"); got != trials || strings.Count(got, "\n") != 1+2*3*(7+1) {
		f.Errorf("%s has\n%s\nbut a local bench gave\n%s", out, got, trials)
	}
}

func slurmSameTrials(t *testing.T) {
	cluster := slurmtest.Start(t, "MaxArraySize=3")
	f, trials := gatedBench(t, cluster, "slurm: {mem: 100M}")
	for _, shard := range []driver{f.bench("shards", "--shard=1/3"), f.bench("shards", "--shard=2/3"), f.bench("shards", "--shard=3/3")} {
		shard.ends(0, "4 to make")
	}
	f.benchGave("shards", trials)

	f.wrap("sbatch", `"$real" "$@"; kill -KILL $PPID`)
	f.bench("slurm", "--slurm").ends(-1)
	f.wrap("sbatch", `exec "$real" "$@"`)
	interrupted := f.bench("slurm", "--slurm")
	interrupted.says("Adopted job 1, with 3 tasks")
	_ = interrupted.Process.Signal(os.Interrupt)
	interrupted.ends(1, "scancel 1\n")

	adopter := f.bench("slurm", "--slurm")
	adopter.says("Adopted job 1, with 3 tasks")
	f.sees("started-1")
	slurmtest.Eventually(t, "each task has stored a run", func() bool {
		runs, _ := filepath.Glob(f.path("slurm/runs/*/*.json"))
		return len(runs) == 3
	})
	cluster.Run("scancel", "1_1")
	adopter.says("Task 1_1 was cancelled")
	f.write("go", "")
	adopter.ends(1, "3 of 12 runs are missing", "default on gate: seed 1001", "random on branin: seed 1001")
	if jobs := cluster.Jobs("all"); len(jobs) != 3 {
		t.Errorf("the jobs are %q", jobs)
	}
	f.bench("slurm", "--slurm").ends(0, "3 to make, 9 stored", "with 3 tasks")
	f.benchGave("slurm", trials)
}

func slurmArrayEnds(t *testing.T) {
	cluster := slurmtest.Start(t)
	f, trials := gatedBench(t, cluster, "slurm: {cpus-per-task: 8}")
	// Limits on submission need an accounting database.
	f.wrap("sbatch", `case "$*" in *--array=0-[0-2]%2*) exec "$real" "$@" ;; esac; echo 'sbatch: error: QOSMaxSubmitJobPerUserLimit' >&2; exit 1`)
	first := f.bench("out", "--slurm", "--workers=2")
	first.says("Submitted job 1, with 3 tasks")
	f.sees("started-0")
	cluster.Run("scancel", "1_2")
	cluster.Run("sbatch", "--partition=urgent", "--wrap=true", "--output=/dev/null")
	first.says("Task 1_0 was pre-empted")
	f.write("go", "")
	first.ends(1, "Task 1_2 was cancelled", "4 of 12 runs are missing")
	f.bench("out", "--slurm", "--workers=2").ends(0, "4 to make")
	f.benchGave("out", trials)
}

// Each task makes one run of branin and then cancels itself, which squeue is made to pass off as something else.
func slurmArrayRetries(t *testing.T) {
	cluster := slurmtest.Start(t, "MaxArraySize=1")
	for state, arrays := range map[string]int{"TIMEOUT": 2, "NODE_FAIL": 1 + slurm.MaxLosses} {
		f, _ := gatedBench(t, cluster, "")
		f.write("s.yaml", strings.NewReplacer("count: 3", "count: 1", "default: {}, ", "").Replace(gatedExperiment))
		f.write("trial.sh", `sleep 1; scancel "$SLURM_JOB_ID"; sleep 100`)
		f.wrap("squeue", `"$real" "$@" | sed s/CANCELLED/`+state+"/")
		run := f.bench("out", "--slurm")
		if run.ends(1, "1 of 2 runs are missing"); strings.Count(run.said(), "Submitted") != arrays {
			t.Errorf("%s should take %d arrays:\n%s", state, arrays, run.said())
		}
	}
}

func slurmEditedExperiment(t *testing.T) {
	cluster := slurmtest.Start(t)
	f, _ := gatedBench(t, cluster, "slurm: {hold: true}")
	first := f.bench("out", "--slurm")
	first.says("Submitted job 1, with 12 tasks")
	first.kill()

	f.write("s.yaml", strings.Replace(gatedExperiment, "count: 3", "count: 1", 1))
	second := f.bench("out", "--slurm")
	second.says("Cancelling 8 tasks of job 1")
	slurmtest.Eventually(t, "4 tasks are left", func() bool { return len(cluster.Jobs("pending")) == 4 })
	f.write("s.yaml", "in the middle of an edit")
	f.write("trial.sh", "echo 1")
	cluster.Run("scontrol", "release", "1")
	second.ends(1, "not as they were when the task was submitted", "2 of 4 runs are missing", "random on gate: seed 1000")
	if strings.Contains(second.said(), "Submitted") {
		t.Errorf("there is a second array:\n%s", second.said())
	}
}

// Pre-emption stops the first step, whose command then gives a result.
func slurmStoppedStep(t *testing.T) {
	cluster := slurmtest.Start(t, "PartitionName=gentle Nodes="+slurmtest.Node+" PriorityTier=1 GraceTime=100")
	f := newSlurmFolder(t, cluster, "bench", "seeds: 1\nbudget: 2\nproblems: [{study: step.yaml}]\nmethods: {random: random}\nslurm: {partition: gentle, cpus-per-task: 8}")
	f.write("step.yaml", studyLine+"\ncommand: [sh, -c, 'srun sh step.sh || echo -1']")
	f.write("step.sh", `[ -e started ] || { echo yes > started; sleep 100; }; echo 7`)
	run := f.bench("out", "--slurm")
	f.sees("started")
	cluster.Run("sbatch", "--partition=urgent", "--wrap=true", "--output=/dev/null")
	if run.ends(0); strings.Count(f.read("out/trials.csv"), ",7,7,,7,true,complete") != 2 {
		t.Errorf("the trials are\n%s", f.read("out/trials.csv"))
	}
}
