// Package experiments compares methods on problems, as an experiment file says.
// The YAML files beside it are the suites that come with bolab.
//
// [Load] checks a file and resolves its methods and problems. A [Runner] then
// makes those of its runs that a results folder lacks.
package experiments
