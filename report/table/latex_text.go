package table

import (
	"strings"
	"sync"
)

// escapeLaTeX returns the source of a text. Letters beyond Latin and Greek stay
// as they are, and need an engine and a font that have them.
func escapeLaTeX(text string) string {
	// A name without spaces needs places at which a narrow column may break it.
	const longWord, piece = 20, 4
	var b strings.Builder
	for i, word := range strings.Split(oneLine(text), " ") {
		if i > 0 {
			b.WriteByte(' ')
		}
		letters := []rune(word)
		for ; len(word) > longWord && len(letters) > piece; letters = letters[piece:] {
			b.WriteString(latexSymbols().Replace(string(letters[:piece])) + `\hspace{0pt plus 2pt}`)
		}
		b.WriteString(latexSymbols().Replace(string(letters)))
	}
	source := b.String()
	// The end of the row above would take these for its own options.
	if strings.HasPrefix(source, "[") || strings.HasPrefix(source, "*") {
		source = "{}" + source
	}
	return strings.ReplaceAll(source, "}$$^{", "") // one exponent, of several digits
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
