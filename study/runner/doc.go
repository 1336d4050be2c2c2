// Package runner runs a study's command on this machine, on one suggestion
// after another, until there is a reason to stop.
package runner
