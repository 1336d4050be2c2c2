package optimizer

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
)

// cmaState is what one proposal hands to the next.
type cmaState struct {
	Strategy strategy
	// Unused lists the trials before Seen that have not been part of a generation.
	Unused []int
	Seen   int
}

// vectors returns the strategy's slices in the order in which they are stored.
func (s *strategy) vectors() [][]float64 {
	return [][]float64{s.Mean, s.C, s.Factor, s.SigmaPath, s.Path}
}

// encode returns the state as little-endian float64s. As text, its matrices would take most of a suggestion's time.
func (s *cmaState) encode() []byte {
	z := &s.Strategy
	header := []float64{float64(len(z.Mean)), z.Sigma, float64(z.Population), float64(z.Generation), float64(s.Seen)}
	numbers := slices.Concat(append([][]float64{header}, z.vectors()...)...)
	for _, i := range s.Unused {
		numbers = append(numbers, float64(i))
	}
	data := make([]byte, 0, 8*len(numbers))
	for _, v := range numbers {
		data = binary.LittleEndian.AppendUint64(data, math.Float64bits(v))
	}
	return data
}

// decode overwrites s, which must have the right dimension, with what encode returned.
func (s *cmaState) decode(data []byte) error {
	const header = 5
	numbers, z := make([]float64, len(data)/8), &s.Strategy
	for i := range numbers {
		numbers[i] = math.Float64frombits(binary.LittleEndian.Uint64(data[8*i:]))
	}
	if n := len(z.Mean); len(numbers) < header+3*n+2*n*n || numbers[0] != float64(n) {
		return errors.New("the stored state is damaged, or that of other parameters")
	}
	z.Sigma, z.Population, z.Generation, s.Seen = numbers[1], int(numbers[2]), int(numbers[3]), int(numbers[4])
	numbers = numbers[header:]
	for _, vector := range z.vectors() {
		numbers = numbers[copy(vector, numbers):]
	}
	for _, i := range numbers {
		s.Unused = append(s.Unused, int(i))
	}
	return nil
}
