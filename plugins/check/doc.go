// Package check puts components through the suite of package conformance,
// either in their plugins' processes or in this one, and prints the results.
package check
