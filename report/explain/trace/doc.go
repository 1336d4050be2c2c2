// Package trace runs a method on a test function in one or two dimensions, and
// records on a grid what its model believed and how acquisitions scored that.
//
// The run is the one that an experiment makes with the same settings. PI, EI and
// UCB are the plugins of those names, and each makes its choice by the loop's own search.
package trace
