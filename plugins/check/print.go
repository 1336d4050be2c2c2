package check

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/bolab-project/bolab/core/conformance"
	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/plugins/host"
)

// Report checks each component in its plugin, and prints the results as they
// come. Its error names the components that failed.
func Report(ctx context.Context, w io.Writer, catalog *host.Catalog, specs []host.Spec, timeout time.Duration) error {
	var failed []string
	for _, spec := range specs {
		fmt.Fprintln(w, output.Harmless(spec.String()))
		counts := map[conformance.Status]int{}
		for result := range Plugin(ctx, catalog, spec, timeout) {
			counts[result.Status]++
			printResult(w, result)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		fmt.Fprintf(w, "%d passed, %d failed\n\n", counts[conformance.Passed], counts[conformance.Failed])
		if counts[conformance.Failed] > 0 {
			failed = append(failed, output.Harmless(spec.String()))
		}
	}
	if len(failed) > 0 {
		return fmt.Errorf("%s failed the check", strings.Join(failed, ", "))
	}
	return nil
}

func printResult(w io.Writer, r conformance.Result) {
	mark := map[conformance.Status]string{conformance.Passed: "ok", conformance.Failed: "FAIL", conformance.Skipped: "skip"}
	text := r.Check
	if r.Note != "" {
		text += ": " + r.Note
	}
	if r.Status == conformance.Failed {
		text += "\n" + Explain(r)
	}
	fmt.Fprintf(w, "  %-4s  %s\n", mark[r.Status], indent(text, 8))
}

// Explain says what a failed check expected, what it got and what to try.
func Explain(r conformance.Result) string {
	return fmt.Sprintf("expected: %s\ngot:      %s\ntry:      %s", r.Expected, indent(r.Got, 10), r.Fix)
}

// indent moves all lines but the first to the right, and makes them safe for a terminal.
func indent(text string, width int) string {
	lines := strings.Split(strings.ReplaceAll(strings.TrimSpace(text), "\t", "    "), "\n")
	for i, line := range lines {
		lines[i] = output.Harmless(line)
	}
	return strings.Join(lines, "\n"+strings.Repeat(" ", width))
}
