// Package sheet reads CSV files as people and spreadsheets save them, and writes
// ones that are safe to open.
//
// The caller names the columns that it wants. They locate the header below any
// title rows and settle the separator: a comma, semicolon, tab or pipe, unless a
// first line such as "sep=;" names one. Cells are trimmed, short rows are
// padded, and blank rows and repeats of the header are dropped. Where a file
// could mean two things, reading stops with an [*Error] that names the fix.
package sheet
