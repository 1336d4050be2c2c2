package study

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/study/store"
)

// tell gives a stored trial a row's result and setting, but keeps the digits that a spreadsheet dropped.
func (im *importer) tell(e entry, old Trial) {
	r := Report{Setting: slices.Clone(e.trial.Setting), Values: maps.Clone(e.Values), Failed: e.Failed}
	for j, v := range old.Setting {
		if isRounding(r.Setting[j], v, closeDigits) {
			r.Setting[j] = v
		}
	}
	for name, cell := range r.Values {
		if v, ok := old.Outcomes[name]; ok && isRounding(cell, v, closeDigits) {
			r.Values[name] = v
		}
	}
	t, err := applyReport(im.spec, old, r)
	if err != nil {
		im.mistakes.add(im.table.Errorf(e.index, "", "%w", err))
		return
	}
	if old.isOpen() {
		t = t.withSource(e.source)
	}
	if im.revise(t); old.isOpen() {
		im.result.Told++
	} else {
		im.result.Amended++
		im.remark(e, "amended", "trial %d was %s, and is now %s", t.Number, Describe(im.spec, old), Describe(im.spec, t))
	}
	im.remarkIfUnmeasured(e, t)
	if changes := im.changes(old.Setting, t.Setting, closeDigits, "", ""); changes != "" {
		im.remark(e, "changed", "in trial %d, %s", t.Number, changes)
		im.remarkIfStray(e)
	}
}

// confirm counts a row as stored already, and takes from it any outcome that the trial lacks.
// With adopt the row becomes the trial's source, so that its user is not asked about it again.
func (im *importer) confirm(e entry, t Trial, adopt bool) {
	if adopt {
		t = t.withSource(e.source)
	}
	more := maps.Clone(e.Values)
	if len(im.ledger.versions[t.Number]) > 0 && !agrees(im.spec.Space, e.trial, t, numberedDigits) {
		im.remark(e, "outdated", "trial %d has been changed since, and stays %s; bolab tell --amend changes it back", t.Number, Describe(im.spec, t))
	} else if maps.Copy(more, t.Outcomes); len(more) > len(t.Outcomes) {
		t.Outcomes = more
		im.revise(t)
		im.result.Amended++
		return
	}
	if im.result.Known++; adopt {
		im.put(t)
	}
}

// changes lists the parameters in which a row differs from a stored setting, between two texts if there are any.
func (im *importer) changes(stored, cells space.Setting, digits int, before, after string) string {
	var changes []string
	for j, v := range stored {
		if s := im.spec.Space; !isRounding(cells[j], v, digits) {
			changes = append(changes, fmt.Sprintf("%s is %s in place of %s", s.Columns()[j].Name, cmp.Or(s.Format(j, cells[j]), "inactive"), cmp.Or(s.Format(j, v), "inactive")))
		}
	}
	if changes == nil {
		return ""
	}
	return before + strings.Join(changes, ", ") + after
}

func (im *importer) remarkIfStray(e entry) {
	if why := im.spec.RulesOut(e.trial.Setting); why != "" {
		im.remark(e, "stray", "%s; it was kept and informs the model, but cannot be the best", why)
	} else if why := im.spec.Stray(e.trial.Setting); why != "" {
		im.remark(e, "stray", "%s; it was kept, and informs the model", why)
	}
}

func (im *importer) remarkIfUnmeasured(e entry, t Trial) {
	if name := im.spec.Unmeasured(t.Outcomes); name != "" && t.State == store.Complete {
		im.remark(e, "unmeasured", "it has no %s, so trial %d is not feasible until it gets one; the rest informs the models", name, t.Number)
	}
}

// maxRemarks is the most remarks of one kind that are spelt out.
const maxRemarks = 8

func (im *importer) remark(e entry, kind, format string, args ...any) {
	if im.remarks[kind]++; im.remarks[kind] <= maxRemarks {
		im.result.Remarks = append(im.result.Remarks, fmt.Sprintf("line %d: ", im.table.Line(e.index))+fmt.Sprintf(format, args...))
	}
}

func (im *importer) countRemarks() {
	unsaid := 0
	for _, count := range im.remarks {
		unsaid += max(count-maxRemarks, 0)
	}
	if unsaid > 0 {
		im.result.Remarks = append(im.result.Remarks, fmt.Sprintf("and at least %d more like these", unsaid))
	}
}
