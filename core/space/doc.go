// Package space describes what may be tried: parameters, the conditions under
// which they apply, and constraints between them.
//
// It translates between a [Setting], which is in the user's units, and a
// point, which is in the coordinates that package core describes. A [Space] is
// immutable and safe for concurrent use.
package space
