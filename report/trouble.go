package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/report/page"
	"github.com/bolab-project/bolab/report/table"
)

const troubleTitle = "Failures and notes"

// event is a way in which a run or an evaluation is out of the ordinary.
type event int

const (
	missingRun event = iota
	failedRun
	emptyRun
	exhaustedRun
	failedEvaluation
	noted
	events // their number
)

func (v event) String() string {
	return [...]string{"missing run", "failed run", "no feasible result", "exhausted run", "failed evaluation", "note"}[v]
}

// incident is the times that one thing happened to a method on a problem.
type incident struct {
	event
	method, problem string
	message         string
	count           int
	seeds           []int
}

// incidents gathers those of one method on one problem.
type incidents struct {
	list  []incident
	index map[incidentKey]int
}

type incidentKey struct {
	event
	message string
}

func (all *incidents) add(v event, seed int, message string) {
	i, seen := all.index[incidentKey{v, message}]
	if !seen {
		i, all.index[incidentKey{v, message}] = len(all.list), len(all.list)
		all.list = append(all.list, incident{event: v, message: message})
	}
	known := &all.list[i]
	if known.count++; len(known.seeds) == 0 || known.seeds[len(known.seeds)-1] != seed {
		known.seeds = append(known.seeds, seed)
	}
}

func (all *incidents) addRun(run *results.Run, p results.Problem, seed int) {
	if run == nil {
		all.add(missingRun, seed, "")
		return
	}
	switch run.Ending {
	case results.Failed:
		all.add(failedRun, seed, run.Failure)
	case results.Exhausted:
		all.add(exhaustedRun, seed, "")
	}
	if best, _ := run.At(p.Horizon()); math.IsNaN(best) {
		all.add(emptyRun, seed, "")
	}
	for i := range run.Trials {
		if failure := run.Trials[i].Failure; failure != "" {
			all.add(failedEvaluation, seed, failure)
		}
		if note := run.Trials[i].Note; note != "" {
			all.add(noted, seed, note)
		}
	}
}

// incidents returns them all, the gravest first and of those the commonest.
func (e *experiment) incidents() (all []incident) {
	for _, m := range e.Methods {
		for _, p := range e.Problems {
			found := incidents{index: map[incidentKey]int{}}
			for k, run := range e.Runs(m.Name, p.Name) {
				found.addRun(run, p, e.Seeds.From+k)
			}
			for _, i := range found.list {
				i.method, i.problem = m.Name, p.Name
				all = append(all, i)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b incident) int { return cmp.Or(int(a.event-b.event), b.count-a.count) })
	return all
}

// addTrouble shows all that did not go as planned, and returns the warnings for the top of the page.
func (e *experiment) addTrouble(s *page.Section) (warnings []string) {
	all := e.incidents()
	if len(all) == 0 {
		s.Paragraph("Every run spent its budget. No evaluation failed, and no method fell back or noted an approximation.")
		return nil
	}
	var totals [events]int
	counts := map[string][events]int{}
	list := &table.Table{Columns: []table.Column{
		table.Heading("Event", "event"), table.Words("Method", "method"), table.Words("Problem", "problem"),
		table.Numbers("Times", "count"), table.Words("Seeds", "seeds"), table.Words("Message", "message"),
	}}
	for _, i := range all {
		own := counts[i.method]
		own[i.event], totals[i.event] = own[i.event]+i.count, totals[i.event]+i.count
		counts[i.method] = own
		seeds := abridged(ranges(i.seeds), 60)
		seeds.Values[0] = strings.ReplaceAll(ranges(i.seeds), "–", " to ") // which no spreadsheet takes for a date
		list.Add(table.Text(i.String()), table.Text(i.method), table.Text(i.problem), table.Count(i.count), seeds, messageCell(i.message))
	}
	s.Table("runs", e.countTable(counts), "What did not go as planned. A run that failed or exhausted its space counts with the best value that it had reached, "+
		"and one with no feasible result is worse than any other. Failed evaluations use up the budget. Notes tell of a fallback or an approximation.")
	s.Table("incidents", list.Tidy(), "Where that happened. Each message has a row of its own.")
	return e.warnings(totals)
}

func (e *experiment) countTable(counts map[string][events]int) *table.Table {
	t := &table.Table{Columns: []table.Column{
		table.Words("Method", "method"), table.Numbers("Runs", "runs"), table.Numbers("Missing", "missing_runs"), table.Numbers("Failed", "failed_runs"),
		table.Numbers("No result", "empty_runs"), table.Numbers("Exhausted", "exhausted_runs"), table.Numbers("Failed evaluations", "failed_evaluations"), table.Numbers("Notes", "notes"),
	}}
	for _, m := range e.Methods {
		cells := []table.Cell{table.Text(m.Name), table.Count(len(e.Problems) * e.Seeds.Count)}
		for _, count := range counts[m.Name] {
			cells = append(cells, table.Count(count))
		}
		t.Add(cells...)
	}
	return t
}

func (e *experiment) warnings(totals [events]int) (warnings []string) {
	warn := func(v event, text string) {
		if totals[v] > 0 {
			warnings = append(warnings, fmt.Sprintf("%d of %s %s", totals[v], counted(len(e.Methods)*len(e.Problems)*e.Seeds.Count, "run"), text))
		}
	}
	warn(missingRun, fmt.Sprintf("are missing. Rankings, tests and targets cover only the problems that have all their runs: %d of %d.", len(e.whole.Problems), len(e.Problems)))
	warn(failedRun, "failed. Each counts with the best value that it had reached.")
	warn(emptyRun, "ended with no feasible result. Each ranks below every run that has one, and leaves its method without a score.")
	var lesser []string
	for _, v := range []event{exhaustedRun, failedEvaluation, noted} {
		if totals[v] > 0 {
			lesser = append(lesser, counted(totals[v], v.String()))
		}
	}
	if lesser != nil {
		warnings = append(warnings, fmt.Sprintf("“%s” lists %s.", troubleTitle, listed(lesser)))
	}
	return warnings
}

// ranges writes ascending numbers as in "0–3, 7".
func ranges(numbers []int) string {
	var parts []string
	for first, last := 0, 0; first < len(numbers); first = last + 1 {
		for last = first; last+1 < len(numbers) && numbers[last+1] == numbers[last]+1; {
			last++
		}
		parts = append(parts, strconv.Itoa(numbers[first])+when(last > first, "–"+strconv.Itoa(numbers[last])))
	}
	return strings.Join(parts, ", ")
}

// messageCell leaves what a failing program printed to the CSV file.
func messageCell(message string) table.Cell {
	cell := table.Text(message)
	cell.Shown = abridged(output.Headline(message), 400).Shown
	return cell
}

// abridged returns a cell that shows the two ends of a long text. CSV has it all.
func abridged(text string, most int) table.Cell {
	cell := table.Text(text)
	if letters := []rune(text); len(letters) > most {
		cell.Shown = string(letters[:most/2]) + " … " + string(letters[len(letters)-most/2:])
	}
	return cell
}
