// Package significance holds rank tests for paired samples, and the intervals
// and corrections that go with them. It knows nothing of experiments: package
// stats decides what is compared, and what counts as an independent block.
//
// Values may be infinite, but not NaN. The results are those of SciPy's defaults.
package significance

// Level is the chance of a false finding that a family of tests may have, and
// that of an interval's missing its mark.
const Level = 0.05
