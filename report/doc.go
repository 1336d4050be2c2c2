// Package report makes the report of an experiment from its stored results alone.
//
// It decides what is shown and says how it was made. Package stats has the
// numbers, and the packages below this one the page, figures, tables and export.
package report
