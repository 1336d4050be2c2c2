package experiments

import (
	"context"

	"github.com/bolab-project/bolab/internal/yamlfile"
)

func (l *loader) studySource(_ context.Context, entry yamlfile.Node) (source, error) {
	return source{}, entry.Key("study").Errorf("a study cannot be a problem yet")
}
