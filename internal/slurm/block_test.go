package slurm

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bolab-project/bolab/internal/slurm/slurmtest"
	"github.com/bolab-project/bolab/internal/yamlfile"
)

func load(t *testing.T, text string) (Options, error) {
	path := filepath.Join(t.TempDir(), "s.yaml")
	check(t, os.WriteFile(path, []byte(text), 0o666))
	var block Block
	if err := yamlfile.Load(path, &block); err != nil {
		return Options{}, err
	}
	return block.Check()
}

func TestValuesStayText(t *testing.T) {
	options, err := load(t, `
Partition: 010
time: 1:30:00
memory: 4G
cpus_per_task: 4
comment: yes
exclusive: yes
nice: 5
hold: false
--container-image: "a b$(x)"
--site_flag: true
clusters: far
file_wait: 5m`)
	check(t, err)
	want := []string{
		"--partition=010", "--time=1:30:00", "--mem=4G", "--cpus-per-task=4", "--comment=yes",
		"--exclusive", "--nice=5", "--container-image=a b$(x)", "--site_flag",
	}
	if !slices.Equal(options.arguments, want) || options.FileWait() != 5*time.Minute {
		t.Errorf("got %+v", options)
	}
	if !slices.Contains((&Cluster{Options: options}).environment(), "SLURM_CLUSTERS=far") {
		t.Error("Slurm's commands are not told of the cluster")
	}
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"gpu: 1":                   `s.yaml:1: gpu: sbatch has no option "gpu"; did you mean "gpus"?`,
		"zebra: 1":                 "write --zebra",
		"p: gpu":                   "not the long name",
		"--time=5: 1":              "not the long name",
		"job_name: mine":           "needs control",
		"--out: x":                 "needs control",
		"mem: 1G\nmemory: 2G":      "s.yaml:2: memory: the option mem is given twice",
		"hold: later":              "true or false",
		"qos: ''":                  "cannot be the value",
		"partition: [short, long]": "s.yaml:1: partition: expected",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestSbatchAgreesOnWhichOptionsTakeValues(t *testing.T) {
	help := slurmtest.Start(t).Run("sbatch", "--help")
	options := regexp.MustCompile(`(?m)^ {1,7}(?:-\w,? +)?--([a-z-]+)(=|\[=)?`).FindAllStringSubmatch(help, -1)
	if len(options) < 50 {
		t.Fatalf("found %d options in\n%s", len(options), help)
	}
	for _, option := range options {
		switch name, takes := option[1], option[2]; {
		case takes == "=" && among(switches, name), takes == "" && among(valued, name) && name != "container": // the help omits its value
			t.Errorf("the help has --%s%s", name, takes)
		case !among(valued+" "+switches+" "+optional+" "+reserved, name):
			t.Errorf("--%s is not known", name)
		}
	}
}

func TestJobsDoNotInheritOurAllocation(t *testing.T) {
	for _, name := range []string{"SLURM_JOB_ID", "SLURM_MEM_PER_NODE", "SLURM_CONF", "SBATCH_ACCOUNT"} {
		t.Setenv(name, "1")
	}
	got := new(Cluster).environment()
	if slices.Contains(got, "SLURM_MEM_PER_NODE=1") || !slices.Contains(got, "SLURM_CONF=1") || !slices.Contains(got, "SBATCH_ACCOUNT=1") {
		t.Errorf("got %q", slices.DeleteFunc(got, func(v string) bool { return !strings.HasSuffix(v, "=1") }))
	}
}

func TestJobsDoNotInheritCredentials(t *testing.T) {
	for _, name := range []string{"PGPASSWORD", "PGSSLPASSWORD", "BOLAB_STORE", "BOLAB_TOKEN"} {
		t.Setenv(name, "secret")
		if slices.Contains(new(Cluster).environment(), name+"=secret") {
			t.Errorf("jobs get %s", name)
		}
	}
}
