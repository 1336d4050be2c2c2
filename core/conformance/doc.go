// Package conformance checks that a surrogate, an acquisition, an optimizer or
// a problem keeps the rules of package core.
//
// The checks are about the contract, not about quality: a poor model passes if
// it is a model at all. Numbers are compared loosely enough for single
// precision, except that the same call must always give the same bytes.
//
// A plugin's author meets the suite as "bolab plugin check", or as package
// plugins/sdk/sdktest.
package conformance
