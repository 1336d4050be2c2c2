// Package acquisition holds the built-in acquisition functions.
//
// In their formulas μ and σ are a point's predicted mean and deviation, f* is
// the best value so far, and lower outcomes are better. All are on the model's
// scale, where the outcomes seen so far have a standard deviation of about 1.
package acquisition
