package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bolab-project/bolab/benchmarks"
	"github.com/bolab-project/bolab/experiments"
	"github.com/bolab-project/bolab/internal/output"
)

func newProblemsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "problems",
		Short: "List the test functions",
		Long:  "List the test functions, each with its bounds and optimum in its default dimension.",
		Args:  cobra.NoArgs,
	}
	format := output.Flag(command.Flags())
	command.RunE = func(command *cobra.Command, _ []string) error {
		records, err := experiments.FunctionRecords()
		if err != nil {
			return err
		}
		return records.Write(command.OutOrStdout(), *format)
	}
	return command
}

func newEvalCommand() *cobra.Command {
	var variant benchmarks.Variant
	command := &cobra.Command{
		Use:     "eval PROBLEM [--dim D] [--instance I] -- X...",
		Short:   "Print a test function's value at a point",
		Example: "  bolab eval branin -- -3.14159 12.275\n  bolab eval bbob8 --instance 2 -- 0 0 0",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if command.Flags().Changed("dim") && variant.Dim < 1 || command.Flags().Changed("instance") && variant.Instance < 1 {
				return usageError{errors.New("--dim and --instance must be at least 1")}
			}
			value, err := experiments.Evaluate(command.Context(), args[0], variant, args[1:])
			if err != nil {
				return usageError{err}
			}
			_, err = fmt.Fprintln(command.OutOrStdout(), output.Text(value, 0))
			return err
		},
	}
	command.Flags().IntVar(&variant.Dim, "dim", 0, "the number of inputs (default as many as are given)")
	command.Flags().IntVar(&variant.Instance, "instance", 0, "the instance of a bbob function (default 1)")
	command.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return fmt.Errorf("%w; negative numbers go after --", err)
	})
	return command
}
