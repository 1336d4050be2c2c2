package slurm

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/bolab-project/bolab/internal/shell"
)

// scancel returns the start of a command line that reaches a job by its ID. On another cluster the same ID is another job's.
func (c *Cluster) scancel(job Job) []string {
	_, cluster := job.address()
	if cluster = cmp.Or(cluster, c.targets()); cluster == "" {
		return []string{"scancel"}
	}
	line := []string{"scancel", "--clusters=" + cluster}
	if cluster == "all" || strings.Contains(cluster, ",") {
		line = append(line, "--name="+job.Name())
	}
	return line
}

// Cancel cancels some of an array's tasks, by their IDs.
func (c *Cluster) Cancel(ctx context.Context, array Job, ids ...string) error {
	return c.persist(ctx, func() error {
		_, err := c.run(ctx, "", slices.Concat(c.scancel(array), []string{"--quiet"}, ids)...)
		return err
	})
}

// Left returns the end of the message with which a command stops early, for the jobs that go on.
func (c *Cluster) Left(jobs []Job) string {
	ids := map[string][]string{} // by the start of their command line
	for _, job := range jobs {
		if id := job.ID(); id != "" {
			start := shell.Join(c.scancel(job))
			ids[start] = append(ids[start], id)
		}
	}
	if len(ids) == 0 {
		return ""
	}
	var lines []string
	for _, start := range slices.Sorted(maps.Keys(ids)) {
		lines = append(lines, start+" "+strings.Join(slices.Compact(slices.Sorted(slices.Values(ids[start]))), " "))
	}
	return "\nSlurm's jobs go on, and the same command adopts them. To end them instead: " + strings.Join(lines, "; ")
}
