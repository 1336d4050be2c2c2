// Package sdk turns Go types into the components of a plugin.
//
// A component is a value that fills one of the roles of package core, or an
// [Evaluator]. Its tagged fields are its options, and the value that is
// registered holds their defaults:
//
//	type UCB struct {
//		Beta float64 `option:"beta" min:"0" doc:"weight of the variance"`
//	}
//
//	func main() {
//		sdk.Serve(sdk.Acquisition("ucb", "Upper confidence bound.", UCB{Beta: 4}))
//	}
//
// An option is an exported field of kind float64, int, bool or string, in the
// struct itself or in one that it embeds by value. The tags min and max give a
// number's inclusive limits, and enum:"a,b" lists a string's legal values.
//
// Each use gets its own shallow copy of the registered value, with the user's
// options set. If the copy has a method Validate() error, that is called next;
// it may return an [*OptionError] to blame one option. The copy's traits are
// those that core.TraitsOf finds.
//
// [Serve] offers components to bolab from another process, and [New] makes
// the same parts in this one.
package sdk
