// Package explain draws a [trace.Trace] as a page with sliders, and as an animated GIF.
//
// Both show one stack of layers, each of which belongs to a stretch of the run and
// perhaps to one β. So the page's script computes nothing: it only shows and hides.
package explain
