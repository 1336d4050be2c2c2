// Package report makes pages and plots from stored results alone. A page is one
// file that loads nothing else.
package report
