package table

import (
	"slices"
	"strings"
	"sync"
)

// escapeLaTeX returns the source of a text. Letters beyond Latin and Greek stay
// as they are, and need an engine and a font that have them.
func escapeLaTeX(text string) string {
	source := latexSymbols().Replace(oneLine(text))
	// The end of the row above would take these for its own options.
	if strings.HasPrefix(source, "[") || strings.HasPrefix(source, "*") {
		source = "{}" + source
	}
	return strings.ReplaceAll(source, "}$$^{", "") // one exponent, of several digits
}

// breakableLaTeX is escapeLaTeX for a column with room for so many characters.
// A word that might not fit it gets places at which it breaks, if it must.
func breakableLaTeX(text string, room int) string {
	words := strings.Split(oneLine(text), " ")
	for i, word := range words {
		letters, pieces := []rune(word), []string{}
		if 4*len(letters) <= 3*room {
			words[i] = escapeLaTeX(word)
			continue
		}
		for piece := range slices.Chunk(letters, 4) {
			pieces = append(pieces, escapeLaTeX(string(piece)))
		}
		words[i] = strings.Join(pieces, `\penalty99{}`)
	}
	return strings.Join(words, " ")
}

var latexSymbols = sync.OnceValue(func() *strings.Replacer {
	pairs := []string{
		`\`, `\textbackslash{}`, `~`, `\textasciitilde{}`, `^`, `\textasciicircum{}`, `|`, `\textbar{}`,
		`<`, `\textless{}`, `>`, `\textgreater{}`, `"`, `\texttt{"}`, `−`, `$-$`, "`", `\textasciigrave{}`,
		`--`, `-{}-{}`, `''`, `'{}'{}`, `,,`, `,{},{}`, // these would join into other signs
	}
	for _, r := range "&%$#_{}" {
		pairs = append(pairs, string(r), `\`+string(r))
	}
	for i, r := range []rune(superscripts) {
		pairs = append(pairs, string(r), "$^{"+plainScripts[i:i+1]+"}$")
	}
	names := strings.Fields(`alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon
		phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega times leq geq infty`)
	for i, r := range []rune("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ×≤≥∞") {
		pairs = append(pairs, string(r), `$\`+names[i]+"$")
	}
	return strings.NewReplacer(pairs...)
})
