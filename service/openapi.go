package service

import (
	_ "embed"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/bolab-project/bolab"
	"github.com/bolab-project/bolab/study/spec"
)

//go:embed openapi.yaml
var descriptionSource []byte

type object = map[string]any

// describeAPI returns the OpenAPI description, with the schema of a definition taken from that of a study file.
func describeAPI() (object, error) {
	var api, definition object
	text, err := spec.Schema()
	if err := errors.Join(err, json.Unmarshal(text, &definition), yaml.Unmarshal(descriptionSource, &api)); err != nil {
		return nil, err
	}
	delete(definition, "$schema")
	keys := definition["properties"].(object)
	maps.DeleteFunc(keys, func(key string, _ any) bool { return !slices.Contains(sendable(), key) })
	removePlugins(keys["method"])
	api["components"].(object)["schemas"].(object)["StudyFile"] = definition
	api["info"].(object)["version"] = bolab.Version
	return api, nil
}

func removePlugins(schema any) {
	switch schema := schema.(type) {
	case object:
		if _, ok := schema["plugin"]; ok {
			schema["plugin"] = false
		}
		for _, part := range schema {
			removePlugins(part)
		}
	case []any:
		for _, part := range schema {
			removePlugins(part)
		}
	}
}

func serveDescription(w http.ResponseWriter, _ *http.Request) {
	api, err := describeAPI()
	if err != nil {
		writeError(w, refusal{err, http.StatusInternalServerError})
		return
	}
	reply{status: http.StatusOK, value: api}.write(w)
}
