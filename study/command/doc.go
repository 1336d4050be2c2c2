// Package command runs a user's program on one setting and reads its result.
// It knows nothing of stores or methods.
package command
