// Package starter writes a first study or experiment, for its user to edit.
package starter
