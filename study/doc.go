// Package study is a user's own optimisation: a file that describes it, and a
// store of its trials that any number of processes can work on at once.
//
// Each trial has a number, by which users know it, and a place in the history
// that package loop sees. The two differ once a trial has been lost: its rerun
// gets a new number but the old place, so that the suggestions after it are
// those that there would have been without the loss.
//
// Package spec reads the file, package runner runs the study's command on what
// [Study.Ask] suggests, and package view prints trials.
package study
