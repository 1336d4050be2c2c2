package randomforest

import (
	"math"
	"math/rand/v2"
)

// variogram says how outcomes differ with distance: half the expected squared
// difference between two is noise + slope·distance.
type variogram struct{ noise, slope float64 }

// unexplored returns the variance to add at a distance from the nearest measured point, counting a share of the slope.
func (v variogram) unexplored(distance, share float64) float64 {
	// What passes for noise may be detail that the data is too sparse to show,
	// which a measurement reveals only within about this distance.
	const reach = 0.1
	// Twins with different outcomes make the slope as steep as they like.
	const steepest = 5
	return min(share*v.slope, steepest)*distance + v.noise*distance/(distance+reach)
}

// pair is a measured point and its nearest neighbour.
type pair struct{ distance, difference float64 }

// fitVariogram fits a variogram to the first n rows. It looks at pairs of
// neighbours, not at the trees' residuals, since trees can fit noise exactly.
func fitVariogram(s sample, m metric, n int, rng *rand.Rand) variogram {
	pairs := neighbours(s, m, n, rng)
	typical := 0.0
	for _, p := range pairs {
		typical += p.distance / float64(len(pairs))
	}
	// Noise must make the pairs this much likelier, in logarithms, to be believed.
	const evidence = 4
	best, most := fitSlope(pairs, 1e-9)
	most += evidence
	for _, share := range []float64{0.003, 0.01, 0.03, 0.1, 0.3, 1, 3} {
		if v, likelihood := fitSlope(pairs, max(share*typical, 1e-9)); likelihood > most {
			best, most = v, likelihood
		}
	}
	// When every point has a close twin, the pairs say nothing of the slope.
	best.slope = max(best.slope, 0.05)
	return best
}

// fitSlope returns the likeliest variogram whose noise is worth the given
// distance, and its log likelihood. Differences are taken to have a Laplace
// distribution, as the outcome is far rougher in some places than in others.
func fitSlope(pairs []pair, offset float64) (variogram, float64) {
	sum, logWidths := 0.0, 0.0
	for _, p := range pairs {
		width := math.Sqrt(offset + p.distance)
		sum += p.difference / width
		logWidths += math.Log(width)
	}
	if sum == 0 {
		return variogram{slope: 1}, 0
	}
	scale := sum / float64(len(pairs))
	return variogram{noise: scale * scale * offset, slope: scale * scale}, -logWidths - float64(len(pairs))*math.Log(scale)
}

// neighbours pairs some of the first n rows with their nearest among those.
func neighbours(s sample, m metric, n int, rng *rand.Rand) []pair {
	const most = 64
	if n < 2 {
		return nil
	}
	rows, distances := allRows(make([]int32, n)), make([]float64, n)
	pairs := make([]pair, min(n, most))
	for k, i := range rng.Perm(n)[:len(pairs)] {
		m.squaredDistances(distances, s.x, int32(i), s.x, rows)
		distances[i] = math.Inf(1)
		nearest := i
		for r, d := range distances {
			if d < distances[nearest] {
				nearest = r
			}
		}
		pairs[k] = pair{math.Sqrt(distances[nearest]), math.Abs(s.y[i] - s.y[nearest])}
	}
	return pairs
}
