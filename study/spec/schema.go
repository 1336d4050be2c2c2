package spec

import "github.com/bolab-project/bolab/internal/yamlfile"

// Schema returns the JSON Schema of a study file.
func Schema() ([]byte, error) { return yamlfile.Schema("bolab study", file{}) }
