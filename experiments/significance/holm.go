package significance

// Holm returns the p-values of a family of tests, adjusted by Holm's step-down
// method. Rejecting where they are at most [Level] keeps the chance of any false
// rejection within it, however the tests depend on each other.
func Holm(ps []float64) []float64 {
	adjusted, highest := make([]float64, len(ps)), 0.0
	for rejected, i := range ascending(ps) {
		highest = max(highest, float64(len(ps)-rejected)*ps[i])
		adjusted[i] = min(highest, 1)
	}
	return adjusted
}
