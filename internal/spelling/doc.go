// Package spelling suggests the name that a user probably meant.
package spelling
