package study

import (
	"context"
	"slices"

	"github.com/bolab-project/bolab/internal/sheet"
	"github.com/bolab-project/bolab/study/outcome"
	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/store"
)

// ImportOptions settles what a sheet leaves in doubt.
type ImportOptions struct {
	// Amend lets a row correct the trial whose number it has.
	Amend bool
	// IgnoreNumbers treats the trial column as somebody else's.
	IgnoreNumbers bool
	// Percent reads 12% as 12.
	Percent bool
	// Equal, if not empty, says what a row is that equals a stored trial, unless the same sheet has stored it.
	Equal Equal
}

// Equal is what a row with the setting and the result of a stored trial may be.
type Equal string

// It is either the same run, or another.
const (
	Stored    Equal = "stored"
	Replicate Equal = "replicate"
)

// Imported counts what became of a sheet's rows.
type Imported struct {
	// Added rows became new trials, and Told rows gave open trials their results.
	Added, Told, Amended int
	// Known rows were stored already, and Skipped ones have no result.
	Known, Skipped int
	// Remarks point out what may be a slip, or a surprise.
	Remarks []string
}

// Import stores the results in a CSV file, all or none. A row is matched with
// a stored trial by its number, or else by its content, and is added if it has no match.
func (s *Study) Import(ctx context.Context, path string, options ImportOptions) (Imported, error) {
	table, err := readTable(s.Spec, path, options.Percent)
	if err != nil {
		return Imported{}, err
	}
	rows, err := readRows(s.Spec, table)
	if err != nil {
		return Imported{}, err
	}
	var result Imported
	err = s.write(ctx, func(d *draft) (err error) {
		if err := d.ledger.misfit(s.Location.String()); err != nil {
			return err
		}
		im := &importer{draft: d, spec: s.Spec, table: table, sheet: sheetName(s.Spec, path), ImportOptions: options, taken: map[int]bool{}, remarks: map[string]int{}}
		result, err = im.run(rows)
		return err
	})
	return result, err
}

// importer drafts one import.
type importer struct {
	*draft
	ImportOptions
	spec  *spec.Study
	table *sheet.Table
	sheet string
	// taken holds the numbers of the trials that rows have been matched with.
	taken    map[int]bool
	mistakes mistakes
	result   Imported
	// remarks counts the remarks of each kind.
	remarks map[string]int
}

// entry is a row with a result.
type entry struct {
	row
	// trial is what the row says, with gaps in its setting filled from named.
	trial Trial
	// named is the stored trial whose number the row has, or nil.
	named  *Trial
	source source
}

func (im *importer) run(rows []row) (Imported, error) {
	im.result.Remarks = spec.LeftOut(im.table)
	entries := im.entries(rows)
	entries = slices.DeleteFunc(entries, im.matchNumber)
	if len(entries) > 0 {
		stored := newContents(im.ledger, im.sheet, im.taken)
		entries = im.matchContents(entries, stored)
		entries = slices.DeleteFunc(entries, im.changeNamed)
		entries = slices.DeleteFunc(entries, func(e entry) bool { return im.matchPending(e, stored) })
		im.addAll(entries)
	}
	im.countRemarks()
	return im.result, im.mistakes.err()
}

// entries returns the rows that hold results, and deals with the others.
func (im *importer) entries(rows []row) []entry {
	entries := make([]entry, 0, len(rows))
	for _, r := range rows {
		e := entry{row: r, source: im.source(r)}
		if t, ok := im.ledger.find(r.number); ok && !im.IgnoreNumbers {
			e.named = new(t)
		}
		if !r.isResult(im.spec) {
			im.skip(e)
		} else if err := im.read(&e); err != nil {
			im.mistakes.add(im.table.Errorf(r.index, "", "%w", err))
		} else {
			entries = append(entries, e)
		}
	}
	im.checkNumbers(entries)
	return entries
}

// read sets e.trial. The named trial supplies the columns that the file lacks,
// or a whole setting, but not a lone empty cell, which might mean none of an ingredient.
func (im *importer) read(e *entry) (err error) {
	r := e.Report
	if e.named != nil && e.named.Setting != nil {
		r.Setting = slices.Clone(e.named.Setting)
		hasCells := slices.ContainsFunc(e.Setting, outcome.IsFinite)
		for j, column := range im.spec.Space.Columns() {
			if hasCells && im.table.Has(column.Name) {
				r.Setting[j] = e.Setting[j]
			}
		}
	}
	e.trial, err = newGiven(im.spec, r)
	e.trial = e.trial.withSource(e.source)
	return err
}

func (im *importer) skip(e entry) {
	im.result.Skipped++
	switch {
	case e.said == store.Retracted && e.named != nil && e.named.State != store.Retracted:
		im.remark(e, "retracted", "it is marked retracted, but trial %d is not; bolab tell --retract does that", e.number)
	case e.said != store.Retracted && len(e.Values) > 0:
		im.remark(e, "partial", "it has no %s yet, so its other outcomes were not stored", im.spec.Outcomes.Lacking(e.Values))
	}
}

// checkNumbers drops the trial numbers if most of them show that they are another study's.
func (im *importer) checkNumbers(entries []entry) {
	numbered, named, alien := 0, 0, 0
	for _, e := range entries {
		if e.number > 0 {
			numbered++
		}
		if e.named != nil {
			named++
		}
		if e.number > 0 && (e.named == nil || im.contradicts(e)) {
			alien++
		}
	}
	if named == 0 || 2*alien <= numbered || im.Amend {
		return
	}
	im.result.Remarks = append(im.result.Remarks, "the trial numbers are not this study's, so the rows were matched by content")
	for i, e := range entries {
		// Only a sheet from ask has results in pending rows, and a row that lacks a part of its setting needs its number.
		if unnamed := (entry{row: e.row, source: e.source}); e.said != store.Pending && im.read(&unnamed) == nil {
			entries[i] = unnamed
		}
	}
}

// contradicts reports whether a row reads like the export of a trial other than the one that it names.
func (im *importer) contradicts(e entry) bool {
	exported := e.said == store.Complete || e.said == store.Failed && !e.named.isOpen()
	return exported && im.isAnotherRun(e)
}

// isAnotherRun reports whether a row has neither the result of the trial that it names, nor about its setting.
func (im *importer) isAnotherRun(e entry) bool {
	objective := im.spec.Outcomes.Objectives[0]
	v, ok := e.named.Outcomes[objective]
	return !(ok && isRounding(e.Values[objective], v, numberedDigits)) && isFar(im.spec.Space, e.trial.Setting, e.named.Setting)
}

// matchNumber deals with a row that plainly is the trial that it names.
func (im *importer) matchNumber(e entry) bool {
	if e.named == nil || im.taken[e.number] {
		return false
	}
	named, s := *e.named, im.spec.Space
	// Earlier versions count even with Amend, or correcting one row of an old sheet would undo the corrections of the others.
	versions, digits := append(im.ledger.outdated(named), named), numberedDigits
	if im.Amend {
		digits = closeDigits
	}
	switch {
	case named.isOpen() && (e.said == store.Pending || im.Amend || sameSetting(s, e.trial.Setting, named.Setting, closeDigits)):
		im.tell(e, named)
	case slices.ContainsFunc(versions, func(t Trial) bool { return agrees(s, e.trial, t, digits) }):
		im.confirm(e, named, false)
	case im.Amend && im.isAnotherRun(e):
		im.mistakes.add(im.table.Errorf(e.index, "", "both the setting and the result differ from those of trial %d, so the row looks like another run; "+
			"use --ignore-numbers if it is, and bolab tell --amend if it is not", e.number))
	case im.Amend:
		im.tell(e, named)
	default:
		return false
	}
	im.taken[named.Number] = true
	return true
}

// matchContents deals with the rows that are stored already, under whatever number, and returns the others.
func (im *importer) matchContents(entries []entry, stored *contents) []entry {
	var matches []match
	for _, take := range []func(Trial) (Trial, bool){stored.takeLabelled, stored.takeExact, stored.takeRounded} {
		entries = slices.DeleteFunc(entries, func(e entry) bool {
			t, found := take(e.trial)
			if found {
				matches = append(matches, match{e, im.ledger.trial(t.Number)})
			}
			return found
		})
	}
	slices.SortFunc(matches, func(a, b match) int { return a.index - b.index })
	entries = append(entries, im.settle(matches)...)
	slices.SortFunc(entries, func(a, b entry) int { return a.index - b.index })
	return entries
}

// changeNamed deals with a row that differs from the trial that it names, and is not stored under another number.
func (im *importer) changeNamed(e entry) bool {
	switch {
	case e.named == nil:
		return false
	case im.taken[e.number]:
		im.mistakes.add(im.table.Errorf(e.index, spec.TrialColumn, "trial %d is in the file twice; for a replicate leave the number out, "+
			"or use --ignore-numbers if the file's trial numbers are not this study's", e.number))
	case e.named.isOpen() && !im.contradicts(e):
		im.taken[e.number] = true
		im.tell(e, *e.named)
	default:
		im.mistakes.add(im.table.Errorf(e.index, "", "the row differs from trial %d, which is %s%s; "+
			"use --amend if it is a correction, or --ignore-numbers if the file's trial numbers are not this study's",
			e.number, Describe(im.spec, *e.named), im.changes(e.named.Setting, e.trial.Setting, numberedDigits, " (", ")")))
	}
	return true
}

// matchPending gives a row's result to a pending trial with its setting.
func (im *importer) matchPending(e entry, stored *contents) bool {
	wanted := Trial{Trial: store.Trial{Content: store.Content{State: store.Pending}}, Setting: e.trial.Setting}
	t, found := stored.takeExact(wanted)
	if !found {
		t, found = stored.takeRounded(wanted)
	}
	if found {
		im.tell(e, t)
	}
	return found
}
