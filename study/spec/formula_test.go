package spec

import "testing"

func TestFormulasAreToldFromColumnNames(t *testing.T) {
	parameters, outcomes := []string{"x", "a", "C"}, []string{"mass", "price (€)", "yield"}
	for want, names := range map[bool][]string{
		true: {
			"abs(viscosity - 250)", "abs(viscosity-250)", "|pH - 7.4|", "(size - 100)**2", "(size - 100)^2",
			"yield / mass", "yield - 0.1*`price (€)`", "log(mass)", "-yield", "abs(mass - x)",
		},
		false: {
			"yield", "yield-2", "yield (2)", "yield / %", "mass loss", "log(1/C)", "rate (s-1)", "Abs(280)", "abs(280 nm)", "f(x)", "abs(x - 2)", "max yield",
		},
	} {
		for _, name := range names {
			if IsFormula(name, parameters, outcomes) != want {
				t.Errorf("%q is a formula: %v", name, !want)
			}
		}
	}
}
