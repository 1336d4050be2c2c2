// Package linalg is the dense linear algebra under the Gaussian process.
//
// Results have the same bits on every processor, whatever the alignment and
// stride of the operands. An element of a product, a solve or a factor is one
// chain of fused multiply-adds in the order of the textbook loop, however the
// work is blocked. So a column does not depend on the other columns of its
// batch, and extending a Cholesky factor equals factorising from scratch.
//
// Functions run on the calling goroutine, allocate nothing in steady state and
// touch nothing outside the rows and columns that they are given. They may run
// concurrently if none writes what another uses. An output must not overlap an
// input unless the function says so. Shapes that do not fit are a programming
// error and panic.
package linalg
