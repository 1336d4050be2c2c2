// Package bnn provides a Bayesian neural network as a surrogate.
//
// The network has one hidden layer and a normal prior on every weight.
// Gauss-Newton steps find the most probable weights, while the noise and the
// prior's variances follow the evidence (MacKay, 1992). The posterior is the
// Laplace approximation over all the weights, and predictions come from the
// network linearised about them (Immer, Korzepa and Bauer, 2021). They are thus
// jointly normal, and a draw of the weights is a draw of a function.
package bnn
