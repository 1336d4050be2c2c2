// Package pareto compares outcomes that have several objectives.
//
// Lower is better in every objective. The points of one call have the same
// length, at least 1, and hold no NaN. No function changes its arguments.
package pareto
