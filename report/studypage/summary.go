package studypage

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/report/page"
	"github.com/bolab-project/bolab/report/table"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/store"
	"github.com/bolab-project/bolab/study/view"
)

func (b *builder) subtitle() string {
	parts := []string{}
	for _, objective := range b.file.Objectives {
		parts = append(parts, goal(objective)+" "+objective.Name)
	}
	for _, limit := range b.file.Limits {
		parts = append(parts, "keep "+limit.Text)
	}
	const most = 8
	if len(parts) > most {
		parts = append(parts[:most], fmt.Sprint(len(parts)-most, " more"))
	}
	parameters := b.file.Space.Dim()
	if b.file.Fidelity != nil {
		parameters--
	}
	text := strings.Join(parts, ", ") + " · " + view.Count(parameters, "parameter")
	if f := b.file.Fidelity; f != nil {
		text += fmt.Sprintf(" · %s up to %s", f.Name, output.Text(f.High, 0))
	}
	return strings.ToUpper(text[:1]) + text[1:] + only(b.file.Noisy, " · noisy") + " · " + b.census()
}

func goal(objective loop.Objective) string {
	if objective.Maximize {
		return "maximise"
	}
	return "minimise"
}

// census counts the trials in each state.
func (b *builder) census() string {
	counts := map[store.State]int{}
	for _, t := range b.trials {
		counts[b.kindOf(t)]++
	}
	var parts []string
	for _, state := range []store.State{store.Complete, infeasible, study.Stopped, store.Failed, store.Lost, store.Pending, store.Retracted} {
		if count := counts[state]; count > 1 && count == len(b.trials) {
			return fmt.Sprintf("%d trials, all %s", count, b.nameOf(state))
		} else if count > 0 {
			parts = append(parts, fmt.Sprint(count, " ", b.nameOf(state)))
		}
	}
	return strings.TrimSuffix(view.Count(len(b.trials), "trial")+": "+strings.Join(parts, ", "), ": ")
}

func (b *builder) summary() {
	section := b.page.Section("Result")
	switch {
	case len(b.trials) == 0:
		section.Paragraph("There are no trials yet. They come from bolab run, ask, add and import.")
	case len(b.Ranked) == 0:
		section.Paragraph("No trial has a result yet.")
		failed := !slices.ContainsFunc(b.trials, func(t study.Trial) bool { return t.State != store.Failed })
		b.warn(only(failed, "Every trial has failed. Their notes are in the table of trials."))
	case len(b.Best) == 0:
		b.warn(sentence(cmp.Or(view.Infeasible(b.study), view.NothingFeasible)))
		section.Paragraph(fmt.Sprintf("Nothing is feasible yet, so there is no best result. Trial %d comes nearest, but is %s.", b.Anchor.Number, view.Breach(b.file, b.Anchor)))
		b.settingTable(section, "The trial that comes nearest to being feasible.", []string{"Nearest"}, b.Anchor)
	case len(b.file.Objectives) == 1:
		b.bestResult(section)
	default:
		b.paretoSet(section)
	}
	if len(b.Best) > 0 {
		b.warn(sentence(view.Partial(b.file, b.Best[0])))
	}
	var outliers []study.Outlier
	for _, o := range b.Outcomes {
		outliers = append(outliers, o.Outliers...)
	}
	for _, line := range view.Outliers(filepath.Base(b.file.Path), outliers) {
		b.warn(strings.ToUpper(line[:1]) + line[1:]) // a full stop would be copied with the command
	}
}

// rivals says among which trials the best are.
func (b *builder) rivals() string {
	return only(len(b.file.Limits) > 0, " among the feasible trials") +
		only(b.file.Fidelity != nil, " at %s", b.atFidelity(b.file.Level(b.Best[0].Setting)))
}

// atFidelity names one, or is empty if the study has none.
func (b *builder) atFidelity(level float64) string {
	if b.file.Fidelity == nil {
		return ""
	}
	return b.file.Fidelity.Name + " = " + output.Text(level, 0)
}

func (b *builder) bestResult(section *page.Section) {
	best, name := b.Best[0], b.file.Objectives[0].Name
	value := b.outcomeFormat(name)(best.Outcomes[name])
	if values := outcomesOf(b.Ranked, name); len(values) > 1 && slices.Min(values) == slices.Max(values) {
		b.warn(fmt.Sprintf("All %d results have the same %s, so nothing can be learned from them yet.", len(values), name))
	}
	if !b.file.Noisy {
		section.Paragraph(fmt.Sprintf("The best %s%s is %s, from trial %d.", name, b.rivals(), value, best.Number))
		b.settingTable(section, "The best trial.", []string{"Best"}, best)
		return
	}
	observed := fmt.Sprintf("The best observed %s%s is %s, from trial %d. The study is noisy, so that is partly luck.", name, b.rivals(), value, best.Number)
	if b.Predicted == nil {
		section.Paragraph(observed + " There is no model to say how much.")
		b.settingTable(section, "The best observed trial.", []string{"Best observed"}, best)
		return
	}
	predicted := b.Predicted[0]
	section.Paragraph(observed)
	section.Paragraph(fmt.Sprintf("The best predicted setting is that of trial %d. The model expects a true %s of %s there (mean and 95%% interval).",
		predicted.Trial.Number, name, expected(predicted.Beliefs[0])))
	b.settingTable(section, "The best trials, with their outcomes as measured.", []string{"Best observed", "Best predicted"}, best, predicted.Trial)
}

func expected(belief loop.Belief) string {
	return estimate(belief.Mean(), belief.Quantile(0.025), belief.Quantile(0.975))
}

// settingTable adds one of a few trials. With many parameters it has a column for each trial, in place of a row.
func (b *builder) settingTable(section *page.Section, caption string, titles []string, trials ...study.Trial) {
	const mostColumns = 11
	columns := slices.Insert(b.columns(trials), 0, column{Column: table.Column{Text: true}, texts: titles})
	if len(columns) > mostColumns {
		turned := []column{{Column: table.Column{Text: true}}}
		for _, title := range titles {
			turned = append(turned, column{Column: table.Column{Title: title}})
		}
		for _, c := range columns[1:] {
			for i, text := range append([]string{c.Title}, c.texts...) {
				turned[i].texts = append(turned[i].texts, text)
			}
		}
		columns = turned
	}
	section.Table("best", tableOf(columns), caption)
}

func (b *builder) paretoSet(section *page.Section) {
	noisy, volume := b.file.Noisy, study.Hypervolume(b.file, b.Best)
	section.Paragraph(sentences(
		fmt.Sprintf("The %sPareto set%s has %s, which no other beats in one objective without losing in another.", only(noisy, "observed "), b.rivals(), view.Count(len(b.Best), "trial")),
		b.spans(), only(!math.IsNaN(volume), "Its hypervolume is %s.", table.Significant(volume, view.Digits)),
		only(noisy, "The study is noisy, so some are in it by luck."),
		only(b.Predicted != nil, "The predicted Pareto set, by the true values that the model expects, has %s.", view.Count(len(b.Predicted), "setting"))))
}

// spans says what range the Pareto set covers.
func (b *builder) spans() string {
	const most = 6
	if len(b.Best) == 1 || len(b.file.Objectives) > most {
		return ""
	}
	var parts []string
	for _, objective := range b.file.Objectives {
		values, write := outcomesOf(b.Best, objective.Name), b.outcomeFormat(objective.Name)
		parts = append(parts, fmt.Sprintf("%s from %s to %s", objective.Name, write(slices.Min(values)), write(slices.Max(values))))
	}
	return "It spans " + strings.Join(parts, ", and ") + "."
}
