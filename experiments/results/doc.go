// Package results reads and writes an experiment's results folder.
//
// The folder's own data are lock.json, which says what the experiment consists
// of, and a file runs/SERIES/SEED.json for each run. Everything else in it is
// made from those. Reading them needs no experiment file, plugin or problem.
//
// A run's progress is measured in evaluations, or in cost if its problem has a
// budget in cost. Whatever draws or compares runs should take them [Run.At] some
// progress up to [Problem.Horizon], in the direction of [Problem.Maximize].
//
// Every later release must open what this one writes. Fields may be added, if
// their absence means what it does now; any other change needs a new [Format].
package results
