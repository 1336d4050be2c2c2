package method

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/bolab-project/bolab"
	"github.com/bolab-project/bolab/plugins/sdk"
)

// preset is a component's name and options, as a file would give them.
type preset struct {
	name    string
	options map[string]string
}

// defaults returns the components of [bolab.DefaultMethodFor].
func defaults(objectives int) (surrogate, acquisition preset, err error) {
	method := bolab.DefaultMethodFor(objectives)
	name := strings.ToLower(reflect.TypeOf(method.Acquisition).Name())
	surrogate, surrogateErr := presetOf(sdk.Surrogate("gp", "", method.Surrogate))
	acquisition, acquisitionErr := presetOf(sdk.Acquisition(name, "", method.Acquisition))
	return surrogate, acquisition, errors.Join(surrogateErr, acquisitionErr)
}

func presetOf(c sdk.Component) (preset, error) {
	description, err := c.Describe()
	p := preset{name: description.Name, options: map[string]string{}}
	for _, option := range description.Options {
		p.options[option.Name] = fmt.Sprint(option.Default)
	}
	return p, err
}
