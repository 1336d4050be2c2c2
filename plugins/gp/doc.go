// Package gp has the Gaussian-process surrogates.
//
// The warped outcome z is modelled as a constant mean plus a process with
// covariance s²·R, measured with noise of variance s²·g. R is a weighted sum of
// stationary kernels of the distance
//
//	r² = Σ (Δₖ/ℓₖ)²
//
// where Δₖ is the difference in a numeric column, and 0 or 1 for equal or
// different choices. The mean and s² have closed forms. The other
// hyperparameters maximise the marginal likelihood times their priors.
//
// [Sparse], and [GP] when it has many results, replace most of them by a summary
// at inducing points, and treat that as they would treat results.
package gp
