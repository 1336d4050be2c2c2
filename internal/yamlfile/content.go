package yamlfile

import "strconv"

// Content returns what a value says, without its comments, layout or quotes.
// It is for comparing values, and not for reading back.
func (n Node) Content() string {
	if n.v == nil || n.absent {
		return ""
	}
	return string(n.v.appendContent(nil))
}

func (v *value) appendContent(text []byte) []byte {
	if v.kind == scalar {
		return strconv.AppendQuote(text, v.text)
	}
	text = append(text, '(')
	for _, child := range v.children {
		text = child.appendContent(strconv.AppendQuote(text, child.key))
	}
	return append(text, ')')
}
