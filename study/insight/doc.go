// Package insight works out what a study's model believes, and whether to trust it.
//
// It only fits and predicts, so it serves any surrogate. All that it draws at
// random has a fixed seed, and all its limits count results and not seconds, so
// equal studies give equal answers. A prediction is the median of the model's
// belief, in the user's units and sign.
package insight
