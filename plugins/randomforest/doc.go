// Package randomforest provides two surrogates made of regression trees:
// [Forest], whose trees split at random points, and [CART], which bags the trees
// of golearn.
//
// They differ only in how a tree's splits are found. Both predict the mean of
// their trees, with a variance that adds up the trees' disagreement, the doubt
// within each leaf, and a term that grows with the distance to the nearest
// measured point. Without the last, trees would be sure of themselves wherever
// they agree for lack of data.
package randomforest
