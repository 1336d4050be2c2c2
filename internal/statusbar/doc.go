// Package statusbar keeps a progress bar below the lines that are written to a terminal.
package statusbar
