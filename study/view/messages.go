package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/store"
)

// Count returns a number with its noun, as in "1 trial" and "2 trials".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Remarks returns what a batch has to say besides its trials and its reason to stop, once each.
func Remarks(file *spec.Study, batch study.Batch) []string {
	var remarks []string
	for _, t := range batch.Reaped {
		remarks = append(remarks, fmt.Sprintf("trial %d is %s: %s", t.Number, study.Describe(file, t), t.Note))
	}
	var notes []string
	for _, t := range batch.Trials {
		if t.Note != "" && !slices.Contains(notes, t.Note) {
			notes = append(notes, t.Note)
			remarks = append(remarks, fmt.Sprintf("trial %d: %s", t.Number, t.Note))
		}
	}
	return remarks
}

// Imported sums up an import, after its remarks.
func Imported(result study.Imported) []string {
	var parts []string
	add := func(n int, format string) {
		if n > 0 {
			parts = append(parts, fmt.Sprintf(format, n))
		}
	}
	add(result.Added, "%d added")
	add(result.Told, "%d recorded for trials that were waiting")
	add(result.Amended, "%d amended")
	add(result.Known, "%d already stored")
	add(result.Skipped, "%d skipped for lack of a result")
	rows := Count(result.Added+result.Told+result.Amended+result.Known+result.Skipped, "row")
	return append(slices.Clone(result.Remarks), strings.TrimSuffix(rows+": "+strings.Join(parts, ", "), ": "))
}

// Recorded acknowledges a trial that a user gave or told, and points out a likely slip.
func Recorded(file *spec.Study, t study.Trial) []string {
	lines := []string{fmt.Sprintf("trial %d is %s", t.Number, study.Describe(file, t))}
	why := file.RulesOut(t.Setting)
	doubt := cmp.Or(why, file.Stray(t.Setting))
	if t.State == store.Pending {
		lines[0] = fmt.Sprintf("trial %d is queued", t.Number)
		doubt = cmp.Or(doubt, file.Objection(t.Setting))
	}
	if why != "" {
		return append(lines, "note: "+output.Harmless(why)+", so the trial cannot be the best")
	}
	if doubt != "" {
		lines = append(lines, "note: "+output.Harmless(doubt))
	}
	if breach := Breach(file, t); breach != "" {
		lines = append(lines, "note: it is "+breach)
	}
	return lines
}
