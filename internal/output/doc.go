// Package output prints records as an aligned table, as CSV or as JSON.
package output
