package view

import (
	"fmt"
	"strconv"

	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/internal/shell"
	"github.com/bolab-project/bolab/study"
)

// Outliers names the first few results that the model disbelieves, each with the command that corrects it in the study at a path.
func Outliers(path string, outliers []study.Outlier) (lines []string) {
	const most, digits = 5, 3
	for i, o := range outliers {
		if i == most {
			return append(lines, fmt.Sprintf("the model disbelieves %d more", len(outliers)-most))
		}
		low, high := o.Expected.Quantile((1-DefaultLevel)/2), o.Expected.Quantile((1+DefaultLevel)/2)
		command := shell.Join([]string{"bolab", "tell", path, strconv.Itoa(o.Trial.Number), o.Outcome + "=VALUE", "--amend"})
		lines = append(lines, output.Harmless(fmt.Sprintf(
			"trial %d looks wrong: its %s is %s, where the other results suggest %s to %s. If it is a slip, run: %s",
			o.Trial.Number, o.Outcome, output.Text(o.Trial.Outcomes[o.Outcome], 0), output.Text(low, digits), output.Text(high, digits), command)))
	}
	return lines
}
