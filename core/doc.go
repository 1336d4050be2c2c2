// Package core defines the parts of a Bayesian optimiser and the data that
// passes between them.
//
// A [Surrogate] fits a [Model] to the results so far. An [Acquisition]
// prepares a [Scorer], which says how much a point with a given prediction is
// worth evaluating. An [Optimizer] is a whole method that needs neither.
// Package loop drives them.
//
// Every part sees the same simplified problem: outcomes are minimised, numeric
// columns lie on the unit interval, and choices are indices.
//
// # Rules for every part
//
// An answer is a function of the part's options and the call's arguments.
// Randomness comes from the [Seed] given, and whatever must outlast a call is
// returned as State. A part may keep a cache, but the cache must not change a
// bit of any answer: that is what lets a run be resumed, or a plugin be
// restarted, with the same result.
//
// A part is used by one goroutine at a time. It must not modify its
// arguments, and may keep them. What it returns belongs to the caller.
package core
