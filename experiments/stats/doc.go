// Package stats compares methods by their stored runs. Its functions need
// results in which no run is missing.
//
// No run is left out. One that ended early, by failing or by exhausting its
// space, keeps its last best value, and one with no feasible result is worse than
// any other. Runs are compared at their problem's horizon, in evaluations or in cost.
//
// A seed gives the same starting points and noise draws on every problem of one
// dimension. That leaves averages unbiased, and pairing by seed sharpens a
// comparison, but a seed's runs on different problems are not independent: an
// interval or a test over several problems must resample whole seeds.
package stats
