package report

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/bolab-project/bolab/report/figure"
	"github.com/bolab-project/bolab/report/page"
	"github.com/bolab-project/bolab/report/table"
)

// pairing is a method that pairs a surrogate with an acquisition.
type pairing struct {
	method string
	parts  [2]record
	// keys identifies the parts, and rest the method's other settings.
	keys [2]string
	rest string
}

// crossed returns the most methods that differ only in their two parts, and
// share each of those with another. They fill at least two rows and two columns.
func (e *experiment) crossed() (most []pairing) {
	groups := map[string][]pairing{}
	for _, m := range e.Methods {
		whole := decode(m.Record)
		surrogate, modelled := whole["surrogate"].(record)
		acquisition, _ := whole["acquisition"].(record)
		p := pairing{m.Name, [2]record{surrogate, acquisition}, [2]string{describe(surrogate), describe(acquisition)}, describe(without(whole, "surrogate", "acquisition"))}
		if modelled && !slices.ContainsFunc(groups[p.rest], func(twin pairing) bool { return twin.keys == p.keys }) {
			groups[p.rest] = append(groups[p.rest], p)
		}
	}
	for _, rest := range slices.Sorted(maps.Keys(groups)) {
		if group := withoutLoners(groups[rest]); len(group) > len(most) {
			most = group
		}
	}
	return most
}

// withoutLoners removes methods until none is alone in its row or column.
func withoutLoners(group []pairing) []pairing {
	counts := [2]map[string]int{{}, {}}
	for _, p := range group {
		counts[0][p.keys[0]]++
		counts[1][p.keys[1]]++
	}
	kept := slices.DeleteFunc(slices.Clone(group), func(p pairing) bool { return counts[0][p.keys[0]] < 2 || counts[1][p.keys[1]] < 2 })
	if len(kept) == len(group) {
		return kept
	}
	return withoutLoners(kept)
}

// distinct returns the keys of the different surrogates (0) or acquisitions (1),
// and their names with the settings that tell those of one name apart.
func distinct(group []pairing, part int) (keys, names []string) {
	var parts []record
	for _, p := range group {
		if !slices.Contains(keys, p.keys[part]) {
			keys, parts = append(keys, p.keys[part]), append(parts, p.parts[part])
		}
	}
	for _, c := range parts {
		var marks []string
		own := settingsOf(c)
		for _, key := range slices.Sorted(maps.Keys(own)) {
			if slices.ContainsFunc(parts, func(d record) bool {
				return d["name"] == c["name"] && describe(settingsOf(d)[key]) != describe(own[key])
			}) {
				marks = append(marks, key+"="+describe(own[key]))
			}
		}
		names = append(names, describe(c["name"])+when(marks != nil, " ("+strings.Join(marks, ", ")+")"))
	}
	return keys, names
}

func (e *experiment) addHeatMap(s *page.Section) {
	group := e.crossed()
	if len(group) == 0 {
		return
	}
	grid := figure.Grid{RowTitle: "Surrogate", ColumnTitle: "Acquisition", TextSize: figure.TextSize, CellHeight: 24}
	var rows, columns []string
	rows, grid.Rows = distinct(group, 0)
	columns, grid.Columns = distinct(group, 1)
	for range rows {
		grid.Cells = append(grid.Cells, make([]figure.Cell, len(columns)))
	}
	for i, cell := range e.heatCells(group) {
		grid.Cells[slices.Index(rows, group[i].keys[0])][slices.Index(columns, group[i].keys[1])] = cell
	}
	s.Figure("heatmap", grid.Figure(), fmt.Sprintf("Final %s of each surrogate under each acquisition, over %s. Lower is better, and darker%s. "+
		"The shades span only the values shown, and say nothing of significance.", e.criterion(), e.extent(), when(e.byScore(), " on a logarithmic scale")))
}

// heatCells returns a cell for each method, with the figure that orders the ranking.
func (e *experiment) heatCells(group []pairing) []figure.Cell {
	cells, levels := make([]figure.Cell, len(group)), make([]float64, len(group))
	low, high := math.Inf(1), math.Inf(-1)
	for _, standing := range e.ranking {
		if i := slices.IndexFunc(group, func(p pairing) bool { return p.method == standing.Method }); i >= 0 {
			cells[i].Lines, levels[i] = []string{table.Decimals(standing.MeanRank, 2)}, standing.MeanRank
			if e.byScore() {
				cells[i].Lines, levels[i] = []string{fmt.Sprintf("%#.3g", standing.Score)}, math.Log(standing.Score)
			}
			if !math.IsNaN(levels[i]) {
				low, high = min(low, levels[i]), max(high, levels[i])
			}
		}
	}
	for i, level := range levels {
		if math.IsNaN(level) {
			cells[i] = figure.Cell{Lines: []string{"none"}, Fill: figure.Faint}
		} else {
			cells[i].Lines[0] = strings.TrimSuffix(cells[i].Lines[0], ".")
			cells[i].Fill = figure.Tint(figure.Blue, 1-0.9*(level-low)/max(high-low, 1e-9))
		}
	}
	return cells
}
