// Package figure draws figures at the size at which a paper prints them.
//
// A [Figure] is a list of lines, polygons and labels, which [Figure.SVG] and
// [Figure.PDF] write with the same bytes every time. [Sheet], [Grid] and
// [RankDiagram] lay out whole figures, and wrap long names where others would
// cut them. Lengths are in points, from the top left corner.
package figure
