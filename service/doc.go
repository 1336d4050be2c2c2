// Package service offers studies over HTTP: a JSON API, which openapi.yaml
// describes, and a dashboard.
//
// Its studies are ordinary files and stores. It holds nothing that they do
// not, so other processes can work on them meanwhile, and it can be killed at any moment.
//
// The operator is trusted, and those who send requests are not. Only a file
// that the operator names can run a plugin by its path, and no study's command is ever run.
package service
