// Gen writes package simd's assembly. Run it with go generate in that package.
// It is a module of its own so that bolab does not depend on avo.
//
// Each kernel is written once, for a machine, and mirrors its portable twin in
// package simd operation for operation. A machine's instructions come from a
// back end: avx hands them to avo, and neon prints them, as avo lacks arm64.
package main
