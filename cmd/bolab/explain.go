package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/bolab-project/bolab/benchmarks"
	"github.com/bolab-project/bolab/internal/method"
	"github.com/bolab-project/bolab/internal/wholefile"
	"github.com/bolab-project/bolab/internal/yamlfile"
	"github.com/bolab-project/bolab/report/explain"
	"github.com/bolab-project/bolab/report/explain/trace"
)

type explainFlags struct {
	trace.Options
	surrogate, acquisition string
	bounds                 []float64
	out, gif               string
}

func newExplainCommand() *cobra.Command {
	var f explainFlags
	command := &cobra.Command{
		Use:   "explain PROBLEM",
		Short: "Write a page that steps through the method, in one or two dimensions",
		Long: "Write a page that steps through fit, choose and evaluate on a test function with one or two\n" +
			"inputs, with PI, EI and UCB side by side. A surrogate or an acquisition is a name, a plugin's\n" +
			"path, or a mapping with options as in an experiment; {} is that of the default recipe.",
		Example: "  bolab explain forrester\n  bolab explain branin --surrogate randomforest --gif branin.gif\n" +
			"  bolab explain levy --dim 1 --surrogate ./my-model --acquisition '{name: ucb, beta: 9}'",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name one of the problems that bolab problems lists; " + trace.Hint)
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error { return f.explain(command, args[0]) },
	}
	flags := command.Flags()
	flags.StringVar(&f.surrogate, "surrogate", "gp", "the `model`")
	flags.StringVar(&f.acquisition, "acquisition", "ei", "the `acquisition` that drives the run")
	flags.IntVar(&f.Steps, "steps", 0, "evaluations after the starting points (default 10 with one input, 15 with two)")
	flags.IntVar(&f.Initial, "initial", 0, "starting points (default 3 with one input, 5 with two)")
	flags.IntVar(&f.Seed, "seed", 0, "the seed, as in an experiment")
	flags.IntVar(&f.Variant.Dim, "dim", 0, "the number of inputs, where that can vary")
	flags.IntVar(&f.Variant.Instance, "instance", 0, "the instance of a bbob function (default 1)")
	flags.Float64SliceVar(&f.bounds, "bounds", nil, "`LOW,HIGH` for all inputs, or such a pair for each")
	flags.Lookup("bounds").DefValue = ""
	flags.Float64Var(&f.Noise, "noise", 0, "the standard `deviation` of noise to add to each result")
	flags.StringVar(&f.out, "out", "", "the page's `file` (default explain-PROBLEM.html)")
	flags.StringVar(&f.gif, "gif", "", "also write an animation to this `file`")
	return command
}

func (f explainFlags) explain(command *cobra.Command, problem string) error {
	f.Function, f.out = problem, cmp.Or(f.out, "explain-"+problem+".html")
	if err := cmp.Or(f.checkNumbers(command.Flags()), f.checkFiles(), f.complete()); err != nil {
		return usageError{err}
	}
	catalog := newCatalog(command)
	plan, err := trace.New(command.Context(), f.Options, catalog)
	catalog.Close()
	if err != nil {
		return cmp.Or(command.Context().Err(), error(usageError{err}))
	}
	t, err := plan.Run(command.Context())
	if err != nil {
		return err
	}
	if err := saveExplanation(f.out, t, explain.WritePage); err != nil {
		return err
	}
	fmt.Fprintln(command.ErrOrStderr(), "The page is", f.out)
	if f.gif != "" {
		if err := saveExplanation(f.gif, t, explain.WriteGIF); err != nil {
			return err
		}
		fmt.Fprintln(command.ErrOrStderr(), "The animation is", f.gif)
	}
	return nil
}

func (f explainFlags) checkNumbers(flags *pflag.FlagSet) error {
	for _, n := range []struct {
		flag               string
		value, least, most int
	}{
		{"steps", f.Steps, 1, 100}, {"initial", f.Initial, 2, 100}, {"seed", f.Seed, 0, math.MaxInt32},
		{"dim", f.Variant.Dim, 1, 2}, {"instance", f.Variant.Instance, 1, math.MaxInt32},
	} {
		if flags.Changed(n.flag) && (n.value < n.least || n.value > n.most) {
			return fmt.Errorf("--%s must be from %d to %d, not %d", n.flag, n.least, n.most, n.value)
		}
	}
	if n := len(f.bounds); n != 0 && n != 2 && n != 4 {
		return errors.New("--bounds takes LOW,HIGH for all inputs, or such a pair for each of two")
	}
	return nil
}

func (f explainFlags) checkFiles() error {
	switch {
	case strings.EqualFold(filepath.Ext(f.out), ".gif"):
		return errors.New("--out is for the page; name the animation with --gif")
	case f.gif != "" && !strings.EqualFold(filepath.Ext(f.gif), ".gif"):
		return fmt.Errorf("--gif takes a file whose name ends in .gif, not %q", f.gif)
	}
	return checkPagePath(f.out)
}

// complete fills in the options that flags give in another form.
func (f *explainFlags) complete() error {
	for i := 0; i+1 < len(f.bounds); i += 2 {
		f.Variant.Bounds = append(f.Variant.Bounds, benchmarks.Interval{Low: f.bounds[i], High: f.bounds[i+1]})
	}
	return errors.Join(parseComponent("--surrogate", f.surrogate, &f.Surrogate), parseComponent("--acquisition", f.acquisition, &f.Acquisition))
}

// parseComponent reads a flag that is a name, a path, or a mapping as in a file.
func parseComponent(flag, text string, into *method.Component) error {
	switch text = strings.TrimSpace(text); {
	case text == "":
		return errors.New(flag + " is empty")
	case strings.HasPrefix(text, "{"):
		return yamlfile.Parse(flag, []byte(text), into)
	case strings.ContainsAny(text, `./\`):
		into.Plugin = text
	default:
		into.Name = text
	}
	return nil
}

func saveExplanation(path string, t *trace.Trace, write func(io.Writer, *trace.Trace) error) error {
	return wholefile.Replace(path, func(w io.Writer) error { return write(w, t) })
}
