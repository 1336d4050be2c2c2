// Package loop is the ask/tell loop that benchmarks, studies and Go programs share.
//
// A suggestion depends only on the task, the method, the trials so far and a
// few bytes of state. So a new [Loop] that is given the same trials
// ([Loop.Add]) and state ([Loop.Restore]) goes on exactly as the old one would
// have, but for an optimizer that heeds the order in which results arrived.
// A batch is several calls of [Loop.Ask], each of which takes account of
// the trials that are still pending.
package loop
