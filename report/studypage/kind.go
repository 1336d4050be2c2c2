package studypage

import (
	"image/color"
	"slices"

	"github.com/bolab-project/bolab/report/figure"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/insight"
	"github.com/bolab-project/bolab/study/store"
)

// infeasible is shown in place of the state of a result that breaks a constraint.
const infeasible store.State = "infeasible"

func (b *builder) kindOf(t study.Trial) store.State {
	if t.State == store.Complete && !t.IsFeasible(b.file) {
		return infeasible
	}
	return t.Shown(b.file)
}

func (b *builder) nameOf(state store.State) string {
	if state == store.Complete && len(b.file.Limits) > 0 {
		return "feasible"
	}
	return string(state)
}

// kind is some trials that are drawn alike.
type kind struct {
	figure.Key
	trials []study.Trial
}

func (k kind) hasResults() bool { return k.trials[0].State == store.Complete }

// skyBlue is one more of Okabe and Ito's colours.
var skyBlue = color.NRGBA{R: 86, G: 180, B: 233, A: 255}

// kinds sorts trials by their state, in the order of drawing. It keeps at most so many of each, and reports whether it kept all.
func (b *builder) kinds(trials []study.Trial, most int) (kinds []kind, whole bool) {
	members := map[store.State][]study.Trial{}
	for _, t := range trials {
		state := b.kindOf(t)
		members[state] = append(members[state], t)
	}
	size := 3.4
	if len(trials) > 300 {
		size = 2.2
	}
	whole = true
	for _, key := range []figure.Key{
		{Name: string(study.Stopped), Style: figure.Marker(figure.Diamond, size, skyBlue)},
		{Name: string(infeasible), Style: figure.Marker(figure.Ring, size, figure.Vermillion)},
		{Name: string(store.Complete), Style: figure.Marker(figure.Disc, size, figure.Blue)},
		{Name: string(store.Failed), Style: figure.Marker(figure.Cross, 3.6, figure.Vermillion)},
		{Name: string(store.Lost), Style: figure.Marker(figure.Triangle, 3.6, figure.Black)},
		{Name: string(store.Pending), Style: figure.Marker(figure.Square, 3.6, figure.Grey)},
	} {
		all := members[store.State(key.Name)]
		if key.Name = b.nameOf(store.State(key.Name)); len(all) > 0 {
			kinds, whole = append(kinds, kind{key, insight.Sample(all, 0, most)}), whole && len(all) <= most
		}
	}
	return kinds, whole
}

// keysOf lists the kinds that have results first, from the last drawn.
func keysOf(kinds []kind) (keys []figure.Key) {
	for _, k := range kinds {
		if k.hasResults() {
			keys = slices.Insert(keys, 0, k.Key)
		} else {
			keys = append(keys, k.Key)
		}
	}
	return keys
}

// dotsFor returns how many trials of each kind each of so many charts can show.
func dotsFor(charts int) int { return max(2000/charts, 150) }
