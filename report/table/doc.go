// Package table holds tables for people, and writes them as CSV, Markdown and
// LaTeX. Only CSV has every digit. In each format, text stays text.
package table
