package study

import (
	"fmt"
	"hash/crc32"
	"math"
	"path/filepath"
	"strings"

	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/store"
)

// A row that equals a stored trial is either that run again or a replicate, since
// results such as a yield of 0 recur. Where each of the two came from tells which.

// source is the row that a result came from. It is stored as the trial's Owner.
type source struct {
	// sheet is the file's path, from the study's folder.
	sheet string
	// columns and cells are marks of what the row has besides its setting and result, such as a date.
	columns, cells string
}

const (
	sheetOwner = "sheet "
	noCells    = "0" // the mark of a row without further columns
)

func (s source) owner() string { return sheetOwner + s.columns + " " + s.cells + " " + s.sheet }

// source is zero unless the trial's result came from a sheet.
func (t Trial) source() (s source) {
	if rest, ok := strings.CutPrefix(t.Owner, sheetOwner); ok {
		s.columns, rest, _ = strings.Cut(rest, " ")
		s.cells, s.sheet, _ = strings.Cut(rest, " ")
	}
	return s
}

// wasRun reports whether a run took the trial, as opposed to somebody who worked by hand.
func (t Trial) wasRun() bool { return t.Owner != "" && t.source() == source{} }

func (t Trial) withSource(s source) Trial {
	if !t.wasRun() {
		t.Owner = s.owner()
	}
	return t
}

// differs reports whether two rows have the same further columns, with other contents.
func (s source) differs(other source) bool {
	return s.columns == other.columns && s.cells != other.cells
}

// sheetName returns a name for a file that stays the same when it moves together with the study.
func sheetName(file *spec.Study, path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if relative, err := filepath.Rel(file.Dir, path); err == nil {
		path = relative
	}
	return strings.ToValidUTF8(filepath.ToSlash(path), "?")
}

// source returns that of a row. Its marks are sums, so that the order of the columns does not matter.
func (im *importer) source(r row) source {
	var columns, cells uint32
	add := func(name, cell string) {
		name = strings.ToLower(name)
		columns += crc32.ChecksumIEEE([]byte(name))
		cells += crc32.ChecksumIEEE([]byte(name + "\n" + cell))
	}
	for name, cell := range im.table.IgnoredCells(r.index) {
		add(name, cell)
	}
	if im.table.Has(spec.TrialColumn) {
		add(spec.TrialColumn, r.label)
	}
	return source{im.sheet, fmt.Sprintf("%x", columns), fmt.Sprintf("%x", cells)}
}

// match is a row, and a stored trial that it equals.
type match struct {
	entry
	twin Trial
}

// batch identifies the results that one import stored.
type batch struct {
	sheet string
	at    int64
}

// batches returns the batch of each result by its number, and their sizes. Results that came alone and from no sheet make up the zero batch.
func (l *ledger) batches() (of map[int]batch, sizes map[batch]int) {
	of, sizes = map[int]batch{}, map[batch]int{}
	for _, t := range l.trials {
		if t.isOpen() {
			continue
		}
		of[t.Number] = batch{t.source().sheet, t.Ended.UnixMicro()}
		if t.State != store.Retracted { // which may well have been deleted from its sheet
			sizes[of[t.Number]]++
		}
	}
	for number, b := range of {
		if b.sheet == "" && sizes[b] <= 1 {
			of[number] = batch{}
			sizes[batch{}] += sizes[b]
		}
	}
	return of, sizes
}

// beyondChance is the number of different results that are not expected to recur together.
const beyondChance = 3

// results is a set of values of the first objective.
type results map[uint64]bool

func (r results) add(file *spec.Study, t Trial) {
	if v, measured := t.Outcomes[file.Outcomes.Objectives[0]]; measured {
		r[math.Float64bits(v)] = true
	}
}

// repeatedBatches returns a test for the trials of earlier imports that the sheet has again. Half of
// one shows that under the same name. Under another it takes nearly all, and results beyond chance.
func (im *importer) repeatedBatches(matches []match) func(Trial) bool {
	of, sizes := im.ledger.batches()
	changed := map[int]bool{}
	for _, m := range matches {
		changed[m.twin.Number] = m.source.differs(m.twin.source())
	}
	repeated := map[batch]int{}
	for number := range im.taken {
		if b, ended := of[number]; ended && !changed[number] {
			repeated[b]++
		}
	}
	isCopied := func(b batch) bool { return b.sheet != im.sheet && repeated[b] > 0 && 10*repeated[b] >= 9*sizes[b] }
	copied := results{}
	for number := range im.taken {
		if isCopied(of[number]) {
			copied.add(im.spec, im.ledger.trial(number))
		}
	}
	return func(t Trial) bool {
		b := of[t.Number]
		return b.sheet == im.sheet && repeated[b] > 0 && 2*repeated[b] >= sizes[b] ||
			isCopied(b) && len(copied) >= beyondChance && im.Equal != Replicate
	}
}

// settle deals with the rows that are stored already, or may be, and returns those that are replicates.
func (im *importer) settle(matches []match) (replicates []entry) {
	if len(matches) == 0 {
		return nil
	}
	isRepeated, others := im.repeatedBatches(matches), results{}
	for _, m := range matches {
		if !isRepeated(m.twin) {
			others.add(im.spec, m.twin)
		}
	}
	var doubtful []match
	for _, m := range matches {
		stored := m.twin.source()
		switch {
		case isRepeated(m.twin):
			im.confirm(m.entry, m.twin, false)
		case im.Equal == Stored:
			im.confirm(m.entry, m.twin, true)
		// Where many results agree, it is as likely that a spreadsheet has rewritten the dates.
		case im.Equal == Replicate || stored.sheet != im.sheet && m.source.differs(stored) && len(others) < beyondChance:
			im.remark(m.entry, "equal", "it equals trial %d%s, and was taken for a replicate", m.twin.Number, stored.aside())
			replicates = append(replicates, m.entry)
		default:
			doubtful = append(doubtful, m)
		}
	}
	im.askAbout(doubtful)
	return replicates
}

func (s source) aside() string {
	if s.sheet == "" {
		return ""
	}
	return fmt.Sprintf(" from %q", s.sheet)
}

func (im *importer) askAbout(doubtful []match) {
	if len(doubtful) == 0 {
		return
	}
	for _, m := range doubtful[:min(len(doubtful), spec.MaxMistakes/2)] {
		im.mistakes.add(im.table.Errorf(m.index, "", "the row has the setting and the result of trial %d%s", m.twin.Number, m.twin.source().aside()))
	}
	im.mistakes.add(im.table.Errorf(-1, "", "such rows (%d in all) may be stored already, or may be replicates; "+
		"use --equal stored if they are the same runs, or --equal replicate if they were run again", len(doubtful)))
}
