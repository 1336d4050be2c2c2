// Package ioh exports an experiment for IOHanalyzer and iohinspector, in the
// format that the ioh package's own logger writes: for each method and problem
// an index in JSON, and a data file in which each run begins with a header.
package ioh
