package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/bolab-project/bolab/internal/shell"
	"github.com/bolab-project/bolab/internal/slurm/slurmtest"
)

// slurmFolder is a folder in which to run bolab beside a cluster.
type slurmFolder struct {
	studyFolder
	cluster *slurmtest.Cluster
}

// newSlurmFolder returns a folder with the given file as s.yaml. Its name is one that a shell or Slurm could misread.
func newSlurmFolder(t *testing.T, cluster *slurmtest.Cluster, name, file string) slurmFolder {
	f := slurmFolder{studyFolder{t, filepath.Join(t.TempDir(), name+" %j $(x) 'a' \"b\"\n\xe9")}, cluster}
	if err := os.MkdirAll(f.path("bin"), 0o777); err != nil {
		t.Fatal(err)
	}
	f.write("s.yaml", file)
	return f
}

func (f slurmFolder) path(name string) string { return filepath.Join(f.dir, name) }

// wrap puts a script in the place of one of Slurm's commands, which it can call as "$real".
func (f slurmFolder) wrap(name, script string) {
	path, err := exec.LookPath(name)
	if err == nil {
		err = os.WriteFile(f.path("bin/"+name), fmt.Appendf(nil, "#!/bin/sh\nreal=%s\n%s\n", shell.Quote(path), script), 0o777)
	}
	if err != nil {
		f.Fatal(err)
	}
}

// driver is a bolab that runs in the background.
type driver struct {
	testing.TB
	*exec.Cmd
	log string
}

// start starts bolab in the folder.
func (f slurmFolder) start(args ...string) driver {
	f.Helper()
	log, err := os.CreateTemp(f.TempDir(), "")
	if err != nil {
		f.Fatal(err)
	}
	defer log.Close()
	d := driver{f.TB, exec.CommandContext(f.Context(), "bolab", args...), log.Name()}
	d.Dir, d.Stderr = f.dir, log
	d.Env = append(os.Environ(), f.cluster.Env, "PATH="+f.path("bin")+":"+os.Getenv("PATH"),
		"SQUEUE_PARTITION=urgent", "SBATCH_EXPORT=NONE", "SBATCH_WAIT=1", "PGPASSWORD=secret", "INHERITED=yes")
	if err := d.Start(); err != nil {
		f.Fatal(err)
	}
	return d
}

func (d driver) said() string {
	text, _ := os.ReadFile(d.log)
	return string(text)
}

// says waits until the driver has said something.
func (d driver) says(words string) {
	d.Helper()
	defer func() {
		if !strings.Contains(d.said(), words) {
			d.Log(d.said())
		}
	}()
	slurmtest.Eventually(d.TB, "bolab says "+words, func() bool { return strings.Contains(d.said(), words) })
}

// ends waits for an exit status, which is -1 after a kill, and checks that some things have been said.
func (d driver) ends(status int, words ...string) {
	d.Helper()
	if _ = d.Wait(); d.ProcessState.ExitCode() != status {
		d.Fatalf("%v ended with %v, want %d:\n%s", d.Args, d.ProcessState, status, d.said())
	}
	for _, w := range words {
		if !strings.Contains(d.said(), w) {
			d.Fatalf("%v did not say %q:\n%s", d.Args, w, d.said())
		}
	}
}

func (d driver) kill() {
	d.Helper()
	_ = d.Process.Kill()
	d.ends(-1)
}

// sees waits until a file exists, and returns its text.
func (f slurmFolder) sees(name string) string {
	f.Helper()
	slurmtest.Eventually(f.TB, name+" exists", func() bool {
		info, err := os.Stat(f.path(name))
		return err == nil && info.Size() > 0
	})
	return strings.TrimSpace(f.read(name))
}

// TestSlurm runs its parts all at once, whatever -parallel says, as they mostly wait for their clusters.
func TestSlurm(t *testing.T) {
	t.Parallel()
	var parts sync.WaitGroup
	for name, part := range map[string]func(*testing.T){
		"a trial is like a local one": slurmLikeLocal,
		"a killed run adopts":         slurmKilledRun,
		"ends":                        slurmEnds,
		"pre-emption with a grace":    slurmGrace,
		"ends while no run follows":   slurmUnattendedEnds,
		"refusals":                    slurmRefusals,
		"the same trials everywhere":  slurmSameTrials,
		"ends of tasks":               slurmArrayEnds,
		"retries of tasks":            slurmArrayRetries,
		"an edited experiment":        slurmEditedExperiment,
		"a stopped step":              slurmStoppedStep,
	} {
		parts.Go(func() { t.Run(name, part) })
	}
	parts.Wait()
}
