// Package yamlfile reads hand-written YAML strictly into Go structs, and makes
// a JSON Schema from the same structs.
//
// Mistakes in a file are reported together, each as an [*Error] that prints as
// "file:line: path: cause". A struct that embeds [Node] remembers its place,
// so that later checks can report theirs in the same way.
//
// # Tags
//
// Only fields with a yaml tag are read. The fields of an embedded struct count
// as the outer struct's.
//
//	yaml:"name"           the key, which matches in any letter case
//	yaml:"name,required"  must be given; a list, map or text must not be empty
//	yaml:"name,short"     a value given in place of the whole struct fills this field
//	yaml:"name,single"    a list that may be written as its only item
//	yaml:",rest"          a Map that takes the keys that no other field does
//	doc:"..."             the description in the schema
//	enum:"a,b"            the allowed words; any letter case is stored as listed
//	min:"1" max:"9"       inclusive limits (in seconds, for a duration)
//	above:"0"             an exclusive lower limit
//
// On a list or a Map, enum and the limits apply to each value.
//
// # Types
//
//	string         the text as typed: 1.10, no, 010 and null are not converted
//	integers       whole and decimal: 010, 1e3, 1_000
//	float64        finite
//	bool           true, false, yes, no, on, off
//	time.Duration  90s, 1h30m, 2d
//	*T             nil when the key is absent or null
//	[]T, [N]T      a list; one of exactly N items
//	Map[T]         keys that the user chooses, in the file's order
//	Node           anything, to be decoded later
//	struct         known keys
//
// Any other type, or a malformed tag, is a programming error and panics.
//
// A field whose key is absent keeps the value that it had. Values that the
// decoder creates start from zero, or from [Defaulter]. A key with nothing after
// it is an empty list, map or struct, and a mistake for any other type.
package yamlfile
