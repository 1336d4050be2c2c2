package study

import (
	"slices"

	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/study/store"
)

// addAll adds the rows that match nothing.
func (im *importer) addAll(entries []entry) {
	missing := im.missingTrials()
	im.trials = slices.Grow(im.trials, len(entries))
	for _, e := range entries {
		like, kinship := missing.resembling(e.trial)
		if like > 0 && im.Amend {
			im.mistakes.add(im.table.Errorf(e.index, "", "the row is %s trial %d, but --amend corrects only rows with a number in a column named trial; "+
				"correct trial %[2]d with bolab tell --amend, or if the row is a new run, import without --amend", kinship, like))
			continue
		}
		added := im.add(e.trial)
		im.result.Added++
		im.remarkIfStray(e)
		im.remarkIfUnmeasured(e, added)
		if like > 0 {
			im.remark(e, "replicate", "added as trial %d, %s trial %d; if it was meant to correct that one, retract trial %[3]d", added.Number, kinship, like)
		}
	}
}

// missing holds given trials that a sheet has no row for, although it has rows
// for others. A row that was corrected in the sheet looks like one of them.
type missing struct {
	objective string
	bySetting map[string]int
	// byResult holds nil for a result that is too common to identify a trial.
	byResult map[float64]*Trial
}

func (im *importer) missingTrials() missing {
	m := missing{objective: im.spec.Outcomes.Objectives[0], bySetting: map[string]int{}, byResult: map[float64]*Trial{}}
	if len(im.taken) == 0 {
		return m
	}
	for i, t := range im.ledger.trials {
		if im.taken[t.Number] || t.Origin != store.Given || t.State == store.Retracted {
			continue
		}
		m.bySetting[t.Setting.Key()] = t.Number
		v, measured := t.Outcomes[m.objective]
		if _, common := m.byResult[v]; measured && common {
			m.byResult[v] = nil
		} else if measured {
			m.byResult[v] = &im.ledger.trials[i]
		}
	}
	return m
}

// resembling returns the number of a trial that a row may be the correction of, or 0, and how the two are related.
func (m missing) resembling(row Trial) (number int, kinship string) {
	if len(m.bySetting) == 0 {
		return 0, ""
	}
	if number := m.bySetting[row.Setting.Key()]; number > 0 {
		return number, "a replicate of"
	}
	if v, measured := row.Outcomes[m.objective]; measured && m.byResult[v] != nil && differences(row.Setting, m.byResult[v].Setting) == 1 {
		return m.byResult[v].Number, "but for one value the same as"
	}
	return 0, ""
}

// differences counts the parameters in which a row's setting is not a stored one.
func differences(cells, stored space.Setting) (count int) {
	for j, v := range stored {
		if !isRounding(cells[j], v, closeDigits) {
			count++
		}
	}
	return count
}
