// Package slurm runs this program in Slurm jobs, through sbatch, squeue,
// scontrol and scancel.
//
// A [Job] is known by a name that its owner can work out again, so nothing has
// to be recorded in order to find it after a crash. Its order and its answer
// are files on a file system that the nodes share, where they may take a while
// to show. Those files are the main news of a job. The controller is asked only
// now and then, about all jobs at once, and accounting is not used.
package slurm
