package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bolab-project/bolab/internal/slurm/slurmtest"
	"github.com/bolab-project/bolab/study/store"
)

func slurmLikeLocal(t *testing.T) {
	const study = `
seed: 1000
budget: 5
parameters:
  x: {type: float, low: 0, high: 1}
  word: {type: choice, values: ["$(touch spoilt) 'a' %j", "\"b\"\\ ; *"]}
fidelity: {name: epochs, low: 1, high: 3}
objectives: {y: minimize}
method: {optimizer: random, schedule: halving}
command: [sh, trial.sh, "{x}", "{word}", "a\n#SBATCH --hold"]
timeout: 3s
slurm: {memory: 10M, time: "5:00", cpus_per_task: 2, comment: "$(touch spoilt)\n%j", oversubscribe: false}
`
	const script = `{
printf '[%s]' "$@" "$BOLAB_TRIAL" "$BOLAB_WORKER" "${BOLAB_TRIAL_DIR#"$PWD"}" "$BOLAB_FIDELITY_DONE" "$INHERITED"
cat - "$BOLAB_TRIAL_DIR/checkpoint"
} >> seen 2> /dev/null
echo "$SLURM_CPUS_PER_TASK $PGPASSWORD" > environment
echo "$BOLAB_TRIAL" >> "$BOLAB_TRIAL_DIR/checkpoint"
case $BOLAB_TRIAL in
1) echo "$1" > "$BOLAB_RESULT_FILE" ;;
5) echo slow; sleep 100 ;;
*) echo "$1" ;;
esac`
	cluster := slurmtest.Start(t)
	here, there := newSlurmFolder(t, cluster, "here", study), newSlurmFolder(t, cluster, `back\slash`, study)
	here.write("trial.sh", script)
	there.write("trial.sh", script)
	local, remote := here.start("run", "s.yaml"), there.start("run", "s.yaml", "--slurm")
	local.ends(0)
	remote.ends(0, "continuing trial", "timed out after 3s")
	if got, want := there.read("seen"), here.read("seen"); got != want {
		t.Errorf("the jobs saw\n%s\nbut local trials\n%s", got, want)
	}
	if got, want := fmt.Sprint(there.records("trials")), fmt.Sprint(here.records("trials")); got != want {
		t.Errorf("the jobs gave\n%s\nbut local trials\n%s", got, want)
	}
	if got := there.read("environment"); got != "2 \n" {
		t.Errorf("the CPUs and the password are %q", got)
	}
	if got := cluster.Run("squeue", "-h", "-t", "all", "-j", "1", "-o", "%m %l %k"); got != "10M 5:00 $(touch spoilt)\n%j" {
		t.Errorf("the options became %q", got)
	}
	if _, err := os.Stat(there.path("spoilt")); err == nil {
		t.Error("a shell has read the user's text")
	}
}

// gatedStudy has trials that write their job's ID to started-TRIAL, and wait for the file go-TRIAL or go.
// When told to stop they give a result, as a training run that saves its state may.
func gatedStudy(t *testing.T, cluster *slurmtest.Cluster, keys string) slurmFolder {
	f := newSlurmFolder(t, cluster, "gated", studyLine+"\ncommand: [sh, trial.sh, '{x}']\n"+keys)
	f.write("trial.sh", `trap 'echo -1; exit 0' TERM
echo "$SLURM_JOB_ID" >> "started-$BOLAB_TRIAL"
until [ -e go ] || [ -e "go-$BOLAB_TRIAL" ]; do sleep 0.3 & wait; done
[ -s "go-$BOLAB_TRIAL" ] && cat "go-$BOLAB_TRIAL" && exit 3
echo "$1"`)
	return f
}

// hasTrials checks each trial's state and, after a colon, some words of its note. It also checks that results are right.
func (f slurmFolder) hasTrials(want ...string) {
	f.Helper()
	trials := f.records("trials")
	if !slices.EqualFunc(trials, want, func(r studyRecord, w string) bool {
		state, words, _ := strings.Cut(w, ":")
		return r.State == state && strings.Contains(r.Note, words) && (state != "complete" || r.Outcomes["y"] == r.Parameters["x"])
	}) {
		f.Fatalf("got %+v, want %q", trials, want)
	}
}

// leaseFromElsewhere makes it seem that trial 2's run was killed on another machine.
func (f slurmFolder) leaseFromElsewhere(term time.Duration) {
	s, err := store.Open(f.Context(), store.Location{Path: f.path("s.db")}, false)
	if err != nil {
		f.Fatal(err)
	}
	defer s.Close()
	if err := s.Write(f.Context(), 0, func(now store.Snapshot) (store.Change, error) {
		lease := store.Lease{Owner: now.Trials[1].Owner, Process: `{"host": "elsewhere"}`, Renewed: now.Now, Expires: now.Now.Add(term)}
		return store.Change{Leases: []store.Lease{lease}}, nil
	}); err != nil {
		f.Fatal(err)
	}
}

func slurmKilledRun(t *testing.T) {
	cluster := slurmtest.Start(t)
	f := gatedStudy(t, cluster, "budget: 5")
	run := func(workers string) driver { return f.start("run", "s.yaml", "--slurm", "--workers", workers) }

	first := run("2")
	f.sees("started-1")
	f.sees("started-2")
	first.kill()
	f.hasTrials("pending", "pending")
	f.start("run", "s.yaml", "--budget", "2").ends(0, "left 2 trials with Slurm")

	f.wrap("sbatch", `"$real" "$@" --hold; kill -KILL $PPID`)
	run("3").ends(-1)
	f.wrap("sbatch", `kill -KILL $PPID`)
	run("4").ends(-1)
	f.wrap("sbatch", `exec "$real" "$@"`)
	f.write("go-1", "")
	slurmtest.Eventually(t, "trial 1 is collected", func() bool { return f.records("trials")[0].State == "complete" })
	f.hasTrials("complete", "pending", "pending", "pending")

	interrupted := run("1")
	interrupted.says("Slurm's reason is JobHeldUser")
	interrupted.says("trial 4 adopted, as job 4")
	_ = interrupted.Process.Signal(os.Interrupt)
	interrupted.ends(1, "scancel 2 3 4")
	cluster.Run("scontrol", "release", "3")

	f.leaseFromElsewhere(4 * time.Second)
	last := run("3")
	last.says("waiting to see whether a run on another machine")
	last.says("trial 2 adopted")
	if jobs := cluster.Jobs("pending,running"); len(jobs) != 3 {
		t.Errorf("three workers have the jobs %q", jobs)
	}
	cluster.StopController()
	f.write("go", "")
	last.says(": y=")
	cluster.StartController()
	last.ends(0, "budget reached")
	f.hasTrials(slices.Repeat([]string{"complete"}, 5)...)
	for i, id := range cluster.Jobs("all") {
		if started := f.sees(fmt.Sprint("started-", min(i+1, 5))); started != id {
			t.Errorf("trial %d ran in %q, want %s alone", i+1, started, id)
		}
	}
}

func slurmEnds(t *testing.T) {
	cluster := slurmtest.Start(t)
	f := gatedStudy(t, cluster, "budget: 3\nslurm: {cpus-per-task: 8}")
	f.write("go-1", "no such data")
	run := f.start("run", "s.yaml", "--slurm")
	cluster.Run("scancel", f.sees("started-2"))
	f.sees("started-3")
	cluster.Run("sbatch", "--partition=urgent", "--wrap=true", "--output=/dev/null")

	requeued := f.sees("started-4")
	cluster.Run("scontrol", "update", "JobID="+requeued, "Requeue=1")
	cluster.Run("scontrol", "requeue", requeued)
	slurmtest.Eventually(t, "the job waits again", func() bool { return slices.Contains(cluster.Jobs("pending"), requeued) })
	cluster.Run("scontrol", "update", "JobID="+requeued, "Requeue=0", "StartTime=now+2") // its credential is revoked for this second
	slurmtest.Eventually(t, "the job starts again", func() bool { return f.sees("started-4") == requeued+"\n"+requeued })
	f.write("go-4", "")

	f.sees("started-5")
	f.write("go-6", "")
	cluster.Run("scontrol", "update", "NodeName="+slurmtest.Node, "State=down", "Reason=test")
	cluster.Run("scontrol", "update", "NodeName="+slurmtest.Node, "State=resume")
	run.ends(0)
	f.hasTrials("failed:exit status 3\nno such data", "lost:was cancelled", "lost:was pre-empted", "complete", "lost:lost its node", "complete")
}

// With a grace, Slurm first stops only what srun runs, and calls the job completed.
func slurmGrace(t *testing.T) {
	cluster := slurmtest.Start(t, "PartitionName=gentle Nodes="+slurmtest.Node+" PriorityTier=1 GraceTime=100")
	f := gatedStudy(t, cluster, "budget: 2\nslurm: {partition: gentle, cpus-per-task: 8}")
	f.write("s.yaml", strings.Replace(f.read("s.yaml"), "[sh,", "[srun, sh,", 1))
	run := f.start("run", "s.yaml", "--slurm")
	f.sees("started-1")
	cluster.Run("sbatch", "--partition=urgent", "--wrap=true", "--output=/dev/null")
	f.write("go-2", "")
	cluster.Run("scancel", f.sees("started-3")+".0")
	run.ends(0)
	f.hasTrials("lost:was pre-empted", "complete", "failed:exit status")
}

func slurmUnattendedEnds(t *testing.T) {
	cluster := slurmtest.Start(t, "MinJobAge=2")
	f := gatedStudy(t, cluster, "budget: 5\nslurm: {time: 10}")
	first := f.start("run", "s.yaml", "--slurm", "--workers=5")
	for trial := range 5 {
		f.sees(fmt.Sprint("started-", trial+1))
	}
	first.kill()
	watched := gatedStudy(t, cluster, "budget: 1\nslurm: {time: 10}")
	watcher := watched.start("run", "s.yaml", "--slurm")
	for _, id := range []string{watched.sees("started-1"), "1"} {
		cluster.Run("scontrol", "update", "JobID="+id, "EndTime=now+1") // a limit is a minute at least
	}
	cluster.Run("scancel", "2")
	f.write("go-3", "")
	f.write("go-4", "no such data")
	f.write("go-5", "")
	watcher.ends(1, "every trial has failed")
	watched.hasTrials("failed:reached its time limit")
	slurmtest.Eventually(t, "squeue has forgotten the jobs", func() bool { return len(cluster.Jobs("all")) == 0 })

	late := f.path("s.trials/slurm/late")
	answers, _ := filepath.Glob(f.path("s.trials/slurm/*-5.answer"))
	answer := strings.Join(answers, "")
	if err := os.Rename(answer, late); err != nil {
		t.Fatal(err)
	}
	f.write("go", "")
	second := f.start("run", "s.yaml", "--slurm", "--workers=5")
	second.says("for its files to show here")
	if err := os.Rename(late, answer); err != nil {
		t.Fatal(err)
	}
	second.ends(0)
	f.hasTrials("failed:reached its time limit", "lost:was cancelled", "complete", "failed:no such data", "complete", "complete")
}

func slurmRefusals(t *testing.T) {
	cluster := slurmtest.Start(t)
	f := gatedStudy(t, cluster, "budget: 5\nslurm: {partition: absent}")
	f.start("run", "s.yaml", "--slurm", "--workers=5").ends(1, "Invalid partition name")
	f.hasTrials("lost:Invalid partition name")

	f = gatedStudy(t, cluster, "budget: 5")
	f.wrap("sbatch", `sed 's|^exec |exec /absent|' | "$real" "$@"`)
	f.start("run", "s.yaml", "--slurm").ends(1, "could not be started", "/absent/", "not found")
	f.hasTrials("lost")

	f = newSlurmFolder(t, cluster, "script", studyLine+"\nbudget: 5\ncommand: [./bin/sinfo]")
	f.wrap("sinfo", "")
	f.write("bin/sinfo", "#!/absent\n")
	f.start("run", "s.yaml", "--slurm").ends(1, "could not be started", "an interpreter that exists")
	f.hasTrials("lost")

	f = newSlurmFolder(t, cluster, "deadly", studyLine+"\nbudget: 1\ncommand: [sh, -c, 'scancel $SLURM_JOB_ID; sleep 100']")
	f.start("run", "s.yaml", "--slurm").ends(1, "every trial has failed")
	f.hasTrials("lost", "lost", "lost", "lost", "failed:5 jobs were lost on this setting")

	// One node has no memory controller to rely on, so squeue is made to say this.
	f = newSlurmFolder(t, cluster, "greedy", studyLine+"\nbudget: 1\ncommand: [sh, -c, 'echo loading; kill -KILL $$']")
	f.wrap("squeue", `"$real" "$@" | sed s/COMPLETED/OUT_OF_MEMORY/`)
	f.start("run", "s.yaml", "--slurm").ends(1, "every trial has failed")
	f.hasTrials("failed:ran out of memory\nloading")
}
