// Package benchmarks provides problems on which to compare optimisers.
//
// A [Problem] is a space, its objectives and a way to evaluate a setting. It
// comes from a test function (see [Lookup]), from a table of measurements (see
// [ReadTable]), or from a struct literal around any other evaluator. Its
// methods derive harder problems: shifted, rotated, embedded among irrelevant
// inputs, failing in part of the box, or noisy. Apply them in that order.
package benchmarks
