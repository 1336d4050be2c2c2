// Package outcome names what a trial measures, and reads it from a command's output.
package outcome
