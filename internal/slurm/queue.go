package slurm

import (
	"context"
	"os"
	"strconv"
	"strings"
	"time"
)

// queue is what squeue has said of this user's jobs.
type queue struct {
	// taken is when the call began, so that a job submitted before then is in it.
	taken   time.Time
	entries map[key]entry
	// ids holds the ID of each job or whole array, by name.
	ids map[string]string
}

// key is a job's name, and the index of a task in it or [Whole].
type key struct {
	name string
	task int
}

// entry is a line of squeue's. It is zero for a job that is not listed.
type entry struct{ state, reason string }

// alive reports whether the job is listed and has not ended. Any state that a later release may add counts as such.
func (e entry) alive() bool {
	_, ended := endOfState(e.state)
	return e.state != "" && !ended
}

// list calls squeue. It must not be called twice at once.
func (c *Cluster) list(ctx context.Context) error {
	q := &queue{taken: time.Now(), entries: map[key]entry{}, ids: map[string]string{}}
	// To name the jobs would be an error once they have aged out.
	text, err := c.run(ctx, "", "squeue", "--noheader", "--all", "--array", "--states=all",
		"--user="+strconv.Itoa(os.Getuid()), "--Format=ArrayJobID:12|,ArrayTaskID:12|,State:20|,PreemptTime:20|,Name:50|,Reason:100")
	if c.asked = time.Now(); err != nil {
		return err
	}
	for line := range strings.Lines(text) {
		q.add(line)
	}
	c.latest.Store(q)
	if _, was := c.said.LoadAndDelete(awayTopic); was {
		c.say("Slurm answers again")
	}
	return nil
}

func (q *queue) add(line string) {
	fields := strings.SplitN(line, "|", 6)
	if len(fields) < 6 {
		return
	}
	for i, field := range fields {
		fields[i] = strings.TrimSpace(field)
	}
	id, index, preemptTime, name, e := fields[0], fields[1], fields[3], fields[4], entry{state: fields[2], reason: fields[5]}
	// A job that ends within the grace of its pre-emption has the state that its exit status gives it.
	if strings.ContainsAny(preemptTime, "0123456789") && among("COMPLETED FAILED", e.state) {
		e.state = "PREEMPTED"
	}
	task, err := strconv.Atoi(index)
	if err != nil {
		task = Whole
	}
	// Should a job be there twice, the one that did nothing has completed.
	k := key{name, task}
	if old := q.entries[k]; old.state == "" || old.state == "COMPLETED" || e.alive() {
		q.entries[k], q.ids[name] = e, id
	}
}

// recent returns the latest queue, after a call of squeue if one is due and nobody else is making it.
func (c *Cluster) recent(ctx context.Context, haste time.Time) *queue {
	if c.asking.TryLock() {
		defer c.asking.Unlock()
		if time.Since(c.asked) >= queuePause(haste) {
			if err := c.list(ctx); err != nil && ctx.Err() == nil {
				c.away(err)
			}
		}
	}
	return c.latest.Load()
}

// Alive reports whether a task had yet to end when squeue was last called, and was not about to.
func (c *Cluster) Alive(job Job, task int) bool {
	e := c.latest.Load().entries[key{job.Name(), task}]
	return e.alive() && e.state != "COMPLETING"
}

// remark tells the user why jobs wait, unless that is the usual wait for their turn.
func (c *Cluster) remark(job Job, e entry) {
	reason, _, _ := strings.Cut(e.reason, ",")
	if e.state == "PENDING" && !among("None Priority Resources BeginTime JobArrayTaskLimit", reason) {
		c.sayOnce(reason, "job %s is waiting; Slurm's reason is %s", job.ID(), e.reason)
	}
}
