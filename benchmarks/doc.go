// Package benchmarks provides problems on which to compare optimisers.
//
// A [Problem] is a space, its objectives and a way to evaluate a setting,
// perhaps with constraints on outcomes, a fidelity and costs. It comes from a
// test function (see [Lookup]), from a table of measurements (see [ReadTable]),
// or from a struct literal around any other evaluator. Its methods derive harder
// problems: shifted, rotated, embedded among irrelevant inputs, failing in part
// of the box, uneven in cost, or noisy. Apply them in that order.
package benchmarks
