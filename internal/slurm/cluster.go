package slurm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/internal/procgroup"
)

// Cluster is a Slurm cluster, as one process uses it. It is safe for concurrent use.
type Cluster struct {
	Options
	// program is the path of this program, which the jobs run.
	program string
	// run runs one of Slurm's commands on some input, and returns its output.
	run func(ctx context.Context, input string, line ...string) (string, error)
	say func(format string, args ...any)
	// said holds the topics on which the user has been told.
	said  sync.Map
	began time.Time

	// asking is held during a call of squeue, and guards asked, the time at which the last one ended.
	asking sync.Mutex
	asked  time.Time
	latest atomic.Pointer[queue]
}

// Connect returns the cluster that Slurm's commands reach, once it answers. What the user should know goes to say, a line at a time.
func Connect(ctx context.Context, options Options, say func(format string, args ...any)) (*Cluster, error) {
	for _, name := range []string{"sbatch", "squeue"} {
		if _, err := exec.LookPath(name); err != nil {
			return nil, fmt.Errorf("--slurm needs Slurm's commands, as on a cluster's login node: %w", err)
		}
	}
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	c := &Cluster{Options: options, program: program, say: say, began: time.Now()}
	c.run = c.execute
	return c, c.persist(ctx, func() error { return c.list(ctx) })
}

// execute runs a command that cannot outlive this process, so that no sbatch is left to submit behind a successor's back.
func (c *Cluster) execute(ctx context.Context, input string, line ...string) (string, error) {
	var out, complaint strings.Builder
	cmd := exec.Command(line[0], line[1:]...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.environment(), strings.NewReader(input), &out, &complaint
	group, err := procgroup.Start(cmd)
	if err != nil {
		return "", err
	}
	// sbatch retries by itself for two minutes.
	limited, cancel := context.WithTimeoutCause(ctx, 5*time.Minute, errors.New(line[0]+" timed out"))
	defer cancel()
	defer context.AfterFunc(limited, group.Kill)()
	if err := group.Wait(); err != nil {
		text := strings.ReplaceAll(strings.TrimSpace(complaint.String()), "\n", "; ")
		return "", cmp.Or(context.Cause(limited), errors.New(output.Harmless(cmp.Or(text, line[0]+": "+err.Error()))))
	}
	return out.String(), nil
}

// environment returns ours, which sbatch passes on to jobs, without what would mislead Slurm's commands or need not leave this machine.
func (c *Cluster) environment() []string {
	inJob := os.Getenv("SLURM_JOB_ID") != ""
	variables := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		switch family, _, _ := strings.Cut(name, "_"); family {
		case "SQUEUE", "SCANCEL":
			return true
		case "SLURM": // they describe our own allocation, and srun would take them for the job's
			return inJob && !among("SLURM_CONF SLURM_CONF_SERVER SLURM_CLUSTERS SLURM_JWT", name)
		}
		return among("SBATCH_ARRAY_INX SBATCH_CLUSTERS SBATCH_WAIT PGPASSWORD PGSSLPASSWORD BOLAB_STORE BOLAB_TOKEN", name)
	})
	if clusters := c.targets(); clusters != "" {
		variables = append(variables, "SLURM_CLUSTERS="+clusters)
	}
	return variables
}

// targets returns the clusters to which jobs go, with commas between them, or "" for the local one.
func (c *Cluster) targets() string {
	return cmp.Or(c.clusters, os.Getenv("SBATCH_CLUSTERS"), os.Getenv("SLURM_CLUSTERS"))
}

// The words of errors that will pass: those of a controller that is away or busy, and those of a full queue.
const (
	awayWords = `(?i)unable to contact|timed out|zero bytes|connection (failure|refused|reset)|message (send|receive) failure|` +
		`socket error|standby mode|shutting down|rate limit`
	fullWords = `(Max|Grp)Submit|MaxJobCount|temporarily (unable|unavailable)|queue full`
)

func says(err error, words string) bool {
	return err != nil && regexp.MustCompile(words).MatchString(err.Error())
}

// persist tries something until the controller is there to answer.
func (c *Cluster) persist(ctx context.Context, try func() error) error {
	for began := time.Now(); ; {
		err := try()
		if !says(err, awayWords) {
			return err
		}
		c.away(err)
		if err := sleep(ctx, queuePause(began)); err != nil {
			return err
		}
	}
}

const awayTopic = "away"

func (c *Cluster) away(err error) {
	c.sayOnce(awayTopic, "Slurm does not answer, and will be asked until it does: %v", err)
}

func (c *Cluster) sayOnce(topic, format string, args ...any) {
	if _, again := c.said.LoadOrStore(topic, true); !again {
		c.say(format, args...)
	}
}

// queuePause returns the time to leave between two requests to the controller. It grows with the time since a reason for haste.
func queuePause(haste time.Time) time.Duration {
	return min(max(time.Since(haste)/2, time.Second), 30*time.Second)
}

// filePause is like queuePause, between two looks at a job's files.
func filePause(haste time.Time) time.Duration {
	return min(max(time.Since(haste)/10, 100*time.Millisecond), 10*time.Second)
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err()
}

// Limits is what a cluster's configuration says of job arrays.
type Limits struct {
	// Tasks is the most that one array should have. It is 0 if the cluster allows none.
	Tasks int
	// Memory is the least time for which squeue lists a job that has ended.
	Memory time.Duration
}

// Limits asks the controllers for the limits that hold wherever an array may go.
func (c *Cluster) Limits(ctx context.Context) (Limits, error) {
	if c.targets() == "" {
		return c.limitsOf(ctx, "scontrol", "show", "config")
	}
	names := strings.Split(c.targets(), ",")
	if strings.EqualFold(c.targets(), "all") {
		text, err := c.run(ctx, "", "sacctmgr", "--noheader", "--parsable2", "list", "clusters", "format=cluster")
		if err != nil {
			return Limits{}, err
		}
		names = strings.Fields(text)
	}
	least := Limits{math.MaxInt, math.MaxInt64}
	for _, name := range names {
		// Unlike the other commands, scontrol takes only one.
		limits, err := c.limitsOf(ctx, "scontrol", "--clusters="+strings.TrimSpace(name), "show", "config")
		if err != nil {
			return Limits{}, err
		}
		least = Limits{min(least.Tasks, limits.Tasks), min(least.Memory, limits.Memory)}
	}
	return least, nil
}

func (c *Cluster) limitsOf(ctx context.Context, line ...string) (Limits, error) {
	var text string
	err := c.persist(ctx, func() (err error) {
		text, err = c.run(ctx, "", line...)
		return err
	})
	setting := func(name string, otherwise int) int {
		if match := regexp.MustCompile(`(?i)\b` + name + ` *= *(\d+)`).FindStringSubmatch(text); match != nil {
			otherwise, _ = strconv.Atoi(match[1])
		}
		return otherwise
	}
	const never = 1e9 // seconds
	size := setting("MaxArraySize", 1001)
	// Every task counts towards MaxJobCount, which all users share.
	tasks := min(size, setting("max_array_tasks", size), (setting("MaxJobCount", 10000)+1)/2)
	return Limits{Tasks: tasks, Memory: time.Duration(cmp.Or(setting("MinJobAge", 300), never)) * time.Second}, err
}
