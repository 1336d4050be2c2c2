// Package page is the shell of bolab's pages: numbered figures and tables with
// their captions, in one HTML file that loads nothing else and prints well.
package page
