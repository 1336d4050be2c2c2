package experiments

import (
	"context"

	"github.com/bolab-project/bolab/benchmarks"
	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/yamlfile"
)

func (l *loader) tableSource(entry yamlfile.Node) (source, error) {
	var keys struct {
		Common
		Table
	}
	if err := entry.Decode(&keys); err != nil {
		return source{}, err
	}
	if len(keys.Objectives) == 0 {
		return source{}, entry.Key("objectives").Errorf("a table needs its objective, as in objectives: {yield: maximize}")
	}
	var objectives []benchmarks.Objective
	for _, objective := range keys.Objectives {
		o := objective.Value
		if o.Reference != nil && len(keys.Objectives) == 1 {
			return source{}, o.Key("reference").Errorf("it has no effect on a single objective")
		}
		objectives = append(objectives, benchmarks.Objective{Name: objective.Name, Maximize: o.Goal == "maximize", Reference: o.Reference})
	}
	columns := benchmarks.Columns{Inputs: keys.Inputs, Objectives: objectives, Log: keys.Log, Fidelity: keys.FidelityColumn, Cost: keys.CostColumn}
	table, err := columns.Read(resolve(l.Dir, keys.Table.Table))
	if err != nil {
		return source{}, entry.Key("table").Errorf("%w", err)
	}
	return source{
		Common: keys.Common, name: stem(keys.Table.Table), outline: table.Problem, plain: table.Problem,
		record: problemRecord{Code: codeOf("", "experiments.loader.tableSource"), Table: table.Digest},
		open: func(context.Context, *worker, core.Seed) (benchmarks.Problem, func(), error) {
			return table.Problem, func() {}, nil
		},
	}, nil
}
