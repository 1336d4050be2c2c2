// Package studypage writes the page of a study: its progress, its trials, what
// its model believes, and whether to trust that. Package insight does the sums.
//
// The page holds no clock time and nothing of the store, so equal studies give equal bytes.
package studypage
