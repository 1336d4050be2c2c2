package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bolab-project/bolab/benchmarks"
	"github.com/bolab-project/bolab/experiments"
	"github.com/bolab-project/bolab/internal/output"
)

func newProblemsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "problems",
		Short: "List the test functions",
		Long:  "List the test functions, each with its bounds and optimum in its default dimension.\nWith several objectives the optimum is the greatest hypervolume.",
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
		Use:   "eval PROBLEM [--dim D] [--instance I] -- X...",
		Short: "Print a test function's value at a point",
		Long: "Print a test function's value at a point, or its objectives and then its constraints, which\n" +
			"are met at or below 0. The fidelity of a function that has one is its last input.",
		Example: "  bolab eval branin -- -3.14159 12.275\n  bolab eval bbob8 --instance 2 -- 0 0 0",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			for flag, n := range map[string]int{"dim": variant.Dim, "instance": variant.Instance, "num-objectives": variant.Objectives} {
				if command.Flags().Changed(flag) && n < 1 {
					return usageError{errors.New("--dim, --instance and --num-objectives must be at least 1")}
				}
			}
			values, err := experiments.Evaluate(command.Context(), args[0], variant, args[1:])
			if err != nil {
				return usageError{err}
			}
			texts := make([]string, len(values))
			for k, value := range values {
				texts[k] = output.Text(value, 0)
			}
			_, err = fmt.Fprintln(command.OutOrStdout(), strings.Join(texts, " "))
			return err
		},
	}
	command.Flags().IntVar(&variant.Dim, "dim", 0, "the number of inputs (default as many as are given)")
	command.Flags().IntVar(&variant.Instance, "instance", 0, "the instance of a bbob function (default 1)")
	command.Flags().IntVar(&variant.Objectives, "num-objectives", 0, "the number of objectives of dtlz2 (default 2)")
	command.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return fmt.Errorf("%w; negative numbers go after --", err)
	})
	return command
}
