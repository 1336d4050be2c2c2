package main

import (
	"github.com/spf13/cobra"

	"github.com/bolab-project/bolab/experiments"
	"github.com/bolab-project/bolab/experiments/progress"
	"github.com/bolab-project/bolab/study/runner"
)

// jobCommands returns the commands that Slurm jobs run, and users do not.
func jobCommands() []*cobra.Command {
	return []*cobra.Command{
		newJobCommand(runner.JobCommand, func(command *cobra.Command, args [2]string) error { return runner.RunJob(command.Context(), args) }),
		newJobCommand(experiments.TaskCommand, func(command *cobra.Command, args [2]string) error {
			catalog := newCatalog(command)
			defer catalog.Close()
			return experiments.RunTask(command.Context(), args, catalog, progress.New(command.ErrOrStderr()))
		}),
	}
}

func newJobCommand(name string, action func(*cobra.Command, [2]string) error) *cobra.Command {
	return &cobra.Command{
		Use: name + " JOB WAIT", Hidden: true, Args: cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error { return action(command, [2]string(args)) },
	}
}
