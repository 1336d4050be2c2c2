package yamlfile

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// This file finds valid YAML that is unlikely to mean what its author does. Quotes always settle it.

// locants matches the comma in a chemical's name, as in 1,4-dioxane and N,N-dimethylformamide.
var locants = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|[-( ])(\d+|[NOS])['′]*,(\d+|[NOS])['′]*-[\pL(]`)
})

// listSlip says what is wrong with the separators of a list in brackets, or is "".
func listSlip(n *yaml.Node) string {
	items := n.Content
	if number, ok := decimalCommaIn(items); ok {
		return number + " could be one number or two; use a decimal point, or a space after every comma"
	}
	if n.Style&yaml.FlowStyle != 0 && len(items) == 1 && items[0].Style == 0 && strings.ContainsAny(items[0].Value, ";；，、") {
		return fmt.Sprintf("%q is one item; separate items with ordinary commas, or put it in quotes", clip(items[0].Value))
	}
	for i := 1; i < len(items); i++ {
		if !areJoined(items[i-1], items[i]) {
			continue
		}
		if joined := items[i-1].Value + "," + items[i].Value; locants().MatchString(joined) {
			return fmt.Sprintf("the comma in %s splits it in two; put the whole name in quotes, or a space after the comma", clip(joined))
		}
	}
	return ""
}

// areJoined reports whether only a comma lies between two unquoted values.
func areJoined(a, b *yaml.Node) bool {
	return a.Style == 0 && b.Style == 0 && a.Line == b.Line && a.Column+utf8.RuneCountInString(a.Value)+1 == b.Column
}

const curlyAdvice = "%s has curly quotes, which would become part of the text; type straight ones"

// hasCurlyQuotes reports whether a word processor has been at the quotes round a text.
func hasCurlyQuotes(n *yaml.Node) bool {
	first, _ := utf8.DecodeRuneInString(n.Value)
	return n.Kind == yaml.ScalarNode && n.Style == 0 && strings.ContainsRune("“”‘„", first)
}

// lacksBrackets reports whether a lone item is probably several.
func lacksBrackets(v *value) bool {
	return v.kind == scalar && !v.quoted && strings.Contains(v.text, ",") && !strings.ContainsAny(v.text, "([\"'`")
}

// thousands matches a whole number that is grouped by a point, or else has three needless decimals.
var thousands = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^-?[1-9]\d{0,2}\.000$`) })

// decimalCommaIn finds a list like [0,5, 1,5], whose spacing suggests that some
// of its commas are inside numbers. [0,5] and [1,2,3, 4] are taken as written.
func decimalCommaIn(items []*yaml.Node) (number string, ok bool) {
	last := -1
	for i := 1; i < len(items); i++ {
		if _, err := parseFloat(items[i].Value); err != nil {
			return "", false
		}
		if splitAtComma(items[i-1], items[i]) {
			if last == i-1 {
				return "", false
			}
			number, last = items[i-1].Value+","+items[i].Value, i
		}
	}
	return number, last > 0 && len(items) > 2
}

// splitAtComma reports whether a and b are what YAML makes of a number like 0,5
// between brackets or braces.
func splitAtComma(a, b *yaml.Node) bool {
	return areJoined(a, b) && isDigits(strings.TrimPrefix(a.Value, "-")) && isDigits(b.Value)
}

func isDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }
