// Package runner runs a study's command on this machine or in Slurm jobs, on one
// suggestion after another, until there is a reason to stop.
package runner
