package benchmarks

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"sync"

	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/sheet"
)

// maxOrdinalValues is the most distinct numbers for which a column is an ordinal.
const maxOrdinalValues = 8

// readInputs returns the space of the inputs and any fidelity, and each row's setting.
func (c Columns) readInputs(file *sheet.Table) (*space.Space, []space.Setting, error) {
	names := appendGiven(c.Inputs, c.Fidelity)
	parameters, settings := make([]space.Parameter, len(names)), make([]space.Setting, file.Len())
	for j, name := range names {
		parameter, values, err := readInput(file, name)
		if err == nil && (name == c.Fidelity || slices.Contains(c.Log, name)) {
			parameter, values, err = readLogInput(file, name, name == c.Fidelity)
		}
		if err != nil {
			return nil, nil, err
		}
		parameters[j] = parameter
		for i, v := range values {
			settings[i] = append(settings[i], v)
		}
	}
	s, err := space.New(parameters...)
	return s, settings, err
}

func readInput(file *sheet.Table, name string) (space.Parameter, []float64, error) {
	const noValue = "the input has no value; fill it in, or list the inputs without this column"
	cells, err := file.Words(name)
	if err != nil {
		return space.Parameter{}, nil, err
	}
	if row := slices.Index(cells, ""); row >= 0 {
		return space.Parameter{}, nil, file.Errorf(row, name, noValue)
	}
	numbers, err := file.Numbers(name)
	gap := slices.IndexFunc(numbers, math.IsNaN)
	if err == nil && gap < 0 {
		parameter, values := numericInput(name, numbers)
		return parameter, values, nil
	}
	words := slices.Compact(slices.Sorted(slices.Values(cells)))
	if meantAsNumbers(words) {
		return space.Parameter{}, nil, cmp.Or(err, file.Errorf(gap, name, noValue))
	}
	return space.Choice(name, words...), generate(len(cells), func(i int) float64 {
		index, _ := slices.BinarySearch(words, cells[i])
		return float64(index)
	}), nil
}

// readLogInput reads a column as a float on a log scale, or as an int if it is a fidelity of whole numbers.
func readLogInput(file *sheet.Table, name string, isFidelity bool) (space.Parameter, []float64, error) {
	numbers, err := file.Numbers(name)
	if err != nil {
		return space.Parameter{}, nil, err
	}
	if row := slices.IndexFunc(numbers, func(v float64) bool { return !(v > 0) }); row >= 0 {
		return space.Parameter{}, nil, file.Errorf(row, name, "a fidelity or an input on a log scale must be above 0")
	}
	parameter := space.LogFloat(name, slices.Min(numbers), slices.Max(numbers))
	if isFidelity && parameter.Low == parameter.High {
		return parameter, nil, file.Errorf(0, name, "every row has this fidelity, so there is none to choose")
	}
	if isFidelity && !slices.ContainsFunc(numbers, func(v float64) bool { return v != math.Trunc(v) }) {
		parameter.Type = space.TypeInt
	}
	return parameter, numbers, nil
}

var numberLike = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[-+−–]?[.,]?\d[\d.,'’\pZ]*([eE][-+]?\d+)?%?$`)
})

// meantAsNumbers reports whether the distinct cells of a column that cannot be
// read as numbers show a slip, as opposed to a choice such as 4, 8 or none.
func meantAsNumbers(words []string) bool {
	numbers, others := 0, 0
	for _, word := range words {
		if numberLike().MatchString(word) {
			numbers++
		} else if !sheet.Missing(word) {
			others++
		}
	}
	return numbers > others && (others == 0 || numbers > maxOrdinalValues)
}

func numericInput(name string, numbers []float64) (space.Parameter, []float64) {
	numbers = mapped(numbers, func(_ int, v float64) float64 { return v + 0 }) // Adding 0 turns -0 into 0.
	distinct := slices.Compact(slices.Sorted(slices.Values(numbers)))
	// An ordinal's two values would be seen as ¼ and ¾, and a bit that never varies as ½, which changes a kernel on fingerprints.
	if slices.Equal(distinct, []float64{0}) || slices.Equal(distinct, []float64{1}) {
		return space.Float(name, 0, 1), numbers
	}
	if len(distinct) == 2 || len(distinct) > maxOrdinalValues {
		return space.Float(name, distinct[0], distinct[len(distinct)-1]), numbers
	}
	values := make([]string, len(distinct))
	for i, v := range distinct {
		values[i] = sheet.FormatNumber(v)
	}
	return space.Ordinal(name, values...), numbers
}
