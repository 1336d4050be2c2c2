// Package process describes this process in such a way that another can later
// tell whether it is still running.
package process
