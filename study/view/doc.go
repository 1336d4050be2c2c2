// Package view turns trials and predictions into records and lines of text.
package view
