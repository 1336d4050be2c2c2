// Package slurmtest gives a test a real Slurm of its own, with one node on loopback.
package slurmtest

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/bolab-project/bolab/internal/procgroup"
	"github.com/bolab-project/bolab/internal/testneed"
)

// Node is the name of a cluster's node.
const Node = "node"

// The node claims more than it has, so that jobs overlap on a small machine.
// Jobs in the partition urgent pre-empt those in main.
const configuration = `ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={controller}
SlurmdPort={node}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={dir}/munge.socket
StateSaveLocation={dir}
SlurmdSpoolDir={dir}/spool
SlurmctldPidFile={dir}/slurmctld.pid
SlurmdPidFile={dir}/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
SlurmdParameters=config_overrides
NodeName=node NodeHostname={host} NodeAddr=127.0.0.1 CPUs=8 RealMemory=8000
PartitionName=main Nodes=node Default=YES PriorityTier=1
PartitionName=urgent Nodes=node PriorityTier=2
`

// Cluster is a real Slurm, which runs as the test's user.
type Cluster struct {
	// Env is the variable that leads Slurm's commands to it, as NAME=VALUE.
	Env string

	t          testing.TB
	dir        string
	controller *procgroup.Group
	// daemons holds a function that ends each.
	daemons []func()
}

// Start starts a cluster that lasts as long as the test, with further lines for
// slurm.conf. The test needs "slurm", in the sense of package testneed.
func Start(t testing.TB, settings ...string) *Cluster {
	t.Helper()
	for _, name := range []string{"munged", "slurmctld", "slurmd", "sbatch"} {
		program(t, name)
	}
	// The test's own folder may have too long a path for a socket.
	dir, err := os.MkdirTemp("", "slurm")
	check(t, err)
	c := &Cluster{Env: "SLURM_CONF=" + filepath.Join(dir, "slurm.conf"), t: t, dir: dir}
	t.Cleanup(func() {
		for _, end := range c.daemons {
			end()
		}
		_ = os.RemoveAll(dir)
	})
	c.configure(settings)
	c.daemon("munged", "--foreground", "--force", "--key-file=munge.key", "--socket="+filepath.Join(dir, "munge.socket"),
		"--pid-file=munge.pid", "--seed-file=munge.seed")
	Eventually(t, "munged listens", func() bool {
		_, err := os.Stat(filepath.Join(dir, "munge.socket"))
		return err == nil
	})
	c.StartController()
	c.daemon("slurmd", "-D", "-N", Node)
	Eventually(t, "the node is idle", func() bool { return c.Run("sinfo", "-h", "-p", "main", "-o", "%t") == "idle" })
	t.Cleanup(c.drain)
	return c
}

func program(t testing.TB, name string) string {
	t.Helper()
	return testneed.Program(t, "slurm", name, "/usr/sbin/"+name)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (c *Cluster) configure(settings []string) {
	host, err := os.Hostname()
	check(c.t, err)
	host, _, _ = strings.Cut(host, ".")
	self, err := user.Current()
	check(c.t, err)
	words := []string{"{dir}", c.dir, "{host}", host, "{user}", self.Username}
	for _, name := range []string{"{controller}", "{node}"} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		check(c.t, err)
		defer listener.Close()
		words = append(words, name, fmt.Sprint(listener.Addr().(*net.TCPAddr).Port))
	}
	text := strings.NewReplacer(words...).Replace(configuration) + strings.Join(settings, "\n") + "\n"
	check(c.t, os.WriteFile(filepath.Join(c.dir, "slurm.conf"), []byte(text), 0o600))
	check(c.t, os.WriteFile(filepath.Join(c.dir, "munge.key"), []byte(rand.Text()+rand.Text()), 0o600))
	check(c.t, os.Mkdir(filepath.Join(c.dir, "spool"), 0o700))
}

// daemon starts a program that ends when the cluster is taken down, and shows its log if the test has failed.
func (c *Cluster) daemon(name string, args ...string) *procgroup.Group {
	var log strings.Builder
	cmd := exec.Command(program(c.t, name), args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = c.dir, append(os.Environ(), c.Env), &log, &log
	group, err := procgroup.Start(cmd)
	check(c.t, err)
	c.daemons = append(c.daemons, func() {
		group.Kill()
		if _ = group.Wait(); c.t.Failed() {
			c.t.Logf("the end of %s's log:\n%s", name, log.String()[max(log.Len()-2000, 0):])
		}
	})
	return group
}

// StopController stops slurmctld, which saves its state.
func (c *Cluster) StopController() { c.controller.Terminate(time.Minute) }

// StartController starts slurmctld.
func (c *Cluster) StartController() { c.controller = c.daemon("slurmctld", "-D") }

// Run runs one of Slurm's commands, which must succeed, and returns its output.
func (c *Cluster) Run(name string, args ...string) string {
	c.t.Helper()
	var complaint strings.Builder
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = c.dir, append(os.Environ(), c.Env), &complaint
	out, err := cmd.Output()
	if err != nil {
		c.t.Fatalf("%v: %v\n%s", cmd.Args, err, &complaint)
	}
	return strings.TrimSpace(string(out))
}

// Jobs returns the IDs of the jobs and array tasks that are in some states, such as "pending,running" or "all", oldest first.
func (c *Cluster) Jobs(states string) []string {
	c.t.Helper()
	return strings.Fields(c.Run("squeue", "--noheader", "--array", "--format=%i", "--sort=i", "--states="+states))
}

// drain ends the jobs, which would outlive the daemons.
func (c *Cluster) drain() {
	const alive = "pending,running,completing"
	select {
	case <-c.controller.Done():
		c.StartController()
	default:
	}
	if jobs := c.Jobs(alive); len(jobs) > 0 {
		c.Run("scancel", append([]string{"--quiet"}, jobs...)...)
	}
	Eventually(c.t, "the jobs have ended", func() bool { return len(c.Jobs(alive)) == 0 })
}

// Eventually waits until a condition holds, and ends the test if it takes far too long.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Since(start) > 2*time.Minute {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
