// Package host finds plugins, runs them, and presents their components as the
// roles of package core.
//
// A [Catalog] turns what a user wrote into a checked [Spec], and each worker's
// [Pool] turns specs into parts:
//
//	host.ServeBuiltin(builtins...) // first in main
//	catalog := host.NewCatalog(os.Stderr, builtins...)
//	defer catalog.Close()
//	entry, err := catalog.Resolve(ctx, host.Ref{Kind: sdk.KindSurrogate, Name: "gp"})
//	spec, err := catalog.Configure(ctx, entry, map[string]string{"kernel": "rbf"})
//	pool := catalog.NewPool()
//	defer pool.Close()
//	surrogate, err := pool.Surrogate(ctx, spec)
//
// Every answer is checked, and every error names its component and plugin. A
// call during which a plugin dies or passes its deadline gives an error that
// wraps core.ErrUnavailable, as do the plugin's models and scorers from then
// on. The next Fit, Prepare, Suggest or Evaluate starts a new process. A call
// whose context ends kills the process too, since nothing else stops a program
// in the middle of a computation.
package host
