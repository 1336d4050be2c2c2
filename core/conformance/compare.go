package conformance

import (
	"bytes"
	"fmt"
	"math"
	"slices"
)

const (
	// roundingTolerance is the difference that rounding can explain, even in
	// single precision after an ill-conditioned solve. It is relative above 1.
	roundingTolerance = 1e-3
	// slopeTolerance is the relative error allowed between a derivative and a difference.
	slopeTolerance = 1e-2
	// kinkShare is the share of derivatives that may disagree, as some fall on kinks.
	kinkShare = 0.05
)

func isClose(a, b float64) bool {
	return math.Abs(a-b) <= roundingTolerance*max(1, math.Abs(a), math.Abs(b))
}

// array is one named part of an answer.
type array struct {
	name   string
	values []float64
}

// answer is all that a call returned.
type answer struct {
	arrays []array
	state  []byte
}

// differ describes the first pair of numbers that are not alike, using a phrase for each answer.
func differ(a, b answer, alike func(x, y float64) bool, phraseA, phraseB string) error {
	for k, first := range a.arrays {
		second := b.arrays[k].values
		if len(first.values) != len(second) {
			return fmt.Errorf("%s has %d values %s, but %d %s", first.name, len(first.values), phraseA, len(second), phraseB)
		}
		for i, v := range first.values {
			if !alike(v, second[i]) {
				return fmt.Errorf("%s at index %d is %v %s, but %v %s", first.name, i, v, phraseA, second[i], phraseB)
			}
		}
	}
	if !bytes.Equal(a.state, b.state) {
		return fmt.Errorf("the state %s differs from that %s", phraseA, phraseB)
	}
	return nil
}

func sameBits(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) }

const repeatFix = "draw all randomness from the seed that is passed in, return whatever must outlast a call as state, " +
	"and do not depend on the time or on the order of a map or set"

// replay makes a fresh part answer the calls that a used one answered, last
// first, so that it remembers either nothing or the wrong thing.
func replay[T any](s *session[T], used []answer, again func(part T, i int) (answer, error)) error {
	fresh, err := s.open(true)
	if err != nil {
		return err
	}
	for i, first := range slices.Backward(used) {
		second, err := again(fresh, i)
		if err != nil {
			return fmt.Errorf("after a restart: %w", err)
		}
		if err := differ(first, second, sameBits, "in a used part", "after a restart"); err != nil {
			return err
		}
	}
	return nil
}

// answerAndReplay makes the used part answer some calls, and then replays them.
func answerAndReplay[T any](s *session[T], calls int, answerCall func(part T, i int) (answer, error)) (err error) {
	used := make([]answer, calls)
	for i := range used {
		if used[i], err = answerCall(s.part, i); err != nil {
			return err
		}
	}
	return replay(s, used, answerCall)
}

// compareSlopes checks derivatives against central differences. Given a step,
// moved returns what each slope is the derivative of, after that step. Each
// slope may agree at any step size, as the best depends on precision and smoothness.
func compareSlopes(slopes []float64, moved func(step float64) ([]float64, error), describe func(i int) string) error {
	var typical float64
	for _, slope := range slopes {
		typical += math.Abs(slope) / float64(len(slopes))
	}
	nearest := slices.Repeat([]float64{math.Inf(1)}, len(slopes))
	var wrong []int
	for _, step := range []float64{1e-4, 1e-2, 1e-3, 1e-5, 1e-6} {
		above, err := moved(step)
		if err != nil {
			return err
		}
		below, err := moved(-step)
		if err != nil {
			return err
		}
		wrong = wrong[:0]
		for i, slope := range slopes {
			if d := (above[i] - below[i]) / (2 * step); math.Abs(d-slope) < math.Abs(nearest[i]-slope) {
				nearest[i] = d
			}
			if math.Abs(nearest[i]-slope) > slopeTolerance*(math.Abs(slope)+typical/10)+1e-7 {
				wrong = append(wrong, i)
			}
		}
		if float64(len(wrong)) <= kinkShare*float64(len(slopes)) {
			return nil
		}
	}
	i := wrong[0]
	return fmt.Errorf("%s is %.4g, but differences give %.4g (%d of %d disagree)", describe(i), slopes[i], nearest[i], len(wrong), len(slopes))
}
