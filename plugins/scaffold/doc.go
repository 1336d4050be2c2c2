// Package scaffold writes a small working plugin, with a test and an
// experiment, for its author to change.
package scaffold
