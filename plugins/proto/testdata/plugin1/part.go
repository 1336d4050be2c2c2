package main

import (
	"crypto/sha256"
	"math"
	"slices"
)

// traits are those of each kind's component.
var traits = map[string]message{
	"acquisition": text(1, "gradients"),
	"optimizer":   slices.Concat(text(1, "objectives"), text(1, "constraints")),
}

func describe() message {
	component := func(kind, name string, options ...message) message {
		return field(1, text(1, kind), text(2, name), text(3, "1"), text(4, "Frozen."), slices.Concat(options...), field(6, traits[kind]))
	}
	option := func(name string, value message, limits ...message) message {
		return field(5, text(1, name), text(2, "Frozen."), field(3, value), slices.Concat(limits...))
	}
	return slices.Concat(
		component("surrogate", "shepard", option("power", integer(2, 4), double(4, 1), double(5, 8))),
		component("acquisition", "bound", option("width", double(1, 2), double(4, 0))),
		component("optimizer", "hash", option("salt", text(4, "a"), text(6, "a"), text(6, "b"))),
		component("problem", "cake", option("fragile", integer(3, 0))),
	)
}

// part is what one stream has been told.
type part struct {
	option message // the Value of the component's only option

	models map[int]message // the Data of each outcome
	best   float64         // the least mean at the known points

	task   message   // the HistoryUpdate that last set restart
	trials []message // what is known of each
}

// answer returns the PartResponse to a PartRequest.
func (p *part) answer(request message) message {
	switch {
	case request.has(1): // open
		*p = part{option: request.at(1, 3, 2), models: map[int]message{}}
		return field(1, field(1, traits[string(request.at(1, 1))]))
	case request.has(2): // fit
		p.models[request.at(2, 1).int()] = request.at(2)
		return field(2, text(5, "fitted"), text(6, "a note from the plugin"))
	case request.has(3): // predict
		return field(3, p.predict(request.at(3)))
	case request.has(4): // prepare, with a query at the known points
		return field(9, field(2, request.at(4, 2)))
	case request.has(9): // its answer
		p.best = slices.Min(request.at(9, 1).floats())
		return field(4, integer(1, 1))
	case request.has(5): // score
		return field(5, p.score(request.at(5, 1)))
	case request.has(6): // suggest
		return field(6, p.suggest(request.at(6)))
	case request.has(7): // declare
		return field(7, declare())
	case request.has(8): // evaluate
		return field(8, p.evaluate(request.at(8).all(1)))
	}
	return field(10, text(1, "unknown request"))
}

// predict weights the results by an inverse power of their distance.
func (p *part) predict(query message) message {
	data, power := p.models[query.at(1).int()], float64(p.option.at(2).int())
	known, y := data.at(3).rows(), data.at(4).floats()
	var mean, std []float64
	for _, x := range query.at(2).rows() {
		sum, weights, nearest := 0.0, 0.0, math.Inf(1)
		for i, other := range known {
			distance := 0.0
			for j := range x {
				distance = math.Hypot(distance, min(math.Abs(x[j]-other[j]), 1))
			}
			weight := 1 / (math.Pow(distance, power) + 1e-12)
			sum, weights, nearest = sum+weight*y[i], weights+weight, min(nearest, distance)
		}
		mean, std = append(mean, sum/weights), append(std, 3*nearest)
	}
	return slices.Concat(array(1, mean...), array(2, std...))
}

// score is the lead of a confidence bound over the best.
func (p *part) score(prediction message) message {
	width, scores := p.option.at(1).float(), prediction.at(1).floats()
	for i, std := range prediction.at(2).floats() {
		scores[i] = p.best - scores[i] + width*std
	}
	constant := func(value float64) []float64 { return slices.Repeat([]float64{value}, len(scores)) }
	return slices.Concat(array(1, scores...), field(2, array(1, constant(-1)...), array(2, constant(width)...)))
}

// suggest hashes all that it has been told, so that a change in the meaning of any of it changes the run.
func (p *part) suggest(update message) message {
	if update.at(1).int() != 0 {
		p.task, p.trials = update, nil
	}
	records := update.all(4)
	for k, record := range records {
		row := func(m message) message { return m[k*len(m)/len(records) : (k+1)*len(m)/len(records)] }
		trial := slices.Concat(row(update.at(5, 2)), row(update.at(5, 3)), row(update.at(6)), row(update.at(11)),
			field(2, record.at(2)), field(3, record.at(3)), field(4, record.at(4)))
		if index := record.at(1).int(); index < len(p.trials) {
			p.trials[index] = trial
		} else {
			p.trials = append(p.trials, trial)
		}
	}
	state := sha256.Sum256(slices.Concat(slices.Concat(p.trials...), p.option.at(4), p.task.at(3), p.task.at(10),
		update.at(7), update.at(8), update.at(9), update.at(12), update.at(13)))
	var point []float64
	for _, column := range p.task.all(2) {
		const choice = 2
		hash := sha256.Sum256(slices.Concat(state[:], column.at(1)))
		x := (float64(hash[0])*256 + float64(hash[1])) / 65536
		if column.at(2).int() == choice {
			x = math.Floor(x * float64(column.at(3).int()))
		}
		point = append(point, x)
	}
	return slices.Concat(array(1, point...), field(2, state[:]))
}

func declare() message {
	return slices.Concat(
		field(1, text(1, "sugar"), text(2, "float"), double(4, 4), double(5, 0.25)),
		field(1, text(1, "eggs"), text(2, "int"), double(3, 1), double(4, 4)),
		field(1, text(1, "tin"), text(2, "ordinal"), text(7, "8"), text(7, "10")),
		field(1, text(1, "flour"), text(2, "choice"), text(7, "wheat"), text(7, "rye")),
		field(1, text(1, "rest"), text(2, "float"), double(4, 1), text(8, `flour == "rye"`)),
		field(2, text(1, "taste"), integer(2, 1)),
		double(3, 10), text(4, "sweetness"), integer(6, 1),
	)
}

// evaluate rounds nothing, so that every CPU gives the same bits.
func (p *part) evaluate(setting []message) message {
	sugar, eggs, tin, rest := setting[0].at(1).float(), setting[1].at(1).float(), setting[2].at(4), setting[4]
	if p.option.at(3).int() != 0 && eggs == 1 {
		return text(2, "it fell apart")
	}
	taste := sugar + eggs + float64(len(tin))
	if rest.has(1) {
		taste += math.Floor(rest.at(1).float()*8) / 8
	}
	return slices.Concat(array(1, taste, sugar-3), double(3, eggs))
}
