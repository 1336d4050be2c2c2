package figure

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestTicks(t *testing.T) {
	for want, a := range map[string]Axis{
		"0 5 10 15 20 25 30":                      Span("", 0, 30, 1),
		"0 1 2":                                   Span("", 0, 2, 1),
		"−0.2 −0.1 0 0.1":                         Linear("", []float64{-0.25, 0.15, math.Inf(1), math.NaN()}),
		"1×10^9 2×10^9 3×10^9 4×10^9":             Span("", 0.4e9, 4e9, 0),
		"10^−1 10^0 10^1":                         Log("", []float64{30, 0.02}, 1e-3),
		"2 5 10 20":                               Log("", []float64{30, 2}, 1e-3),
		"0 10^−1 10^0 10^1":                       Log("", []float64{30, 0.1, 0}, 1e-3),
		"≤10^−7 10^−6 10^−4 10^−2 10^0":           Log("", []float64{30, 1e-15}, 1e-3),
		"10^−14 10^−13 10^−12":                    Log("", []float64{3e-12, 1e-14}, 1e-3),
		"≤10^−3 10^0 10^4 10^8 10^12 10^16 10^20": Log("", []float64{3e20, 1e-15}, 1e-3),
	} {
		var labels []string
		for _, tick := range a.xTicks(400) {
			labels = append(labels, strings.TrimSuffix(tick.Text+"^"+tick.Exponent, "^"))
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestChartPlacesItsSeries(t *testing.T) {
	none := math.NaN()
	p := plot{Chart{X: Span("", 0, 10, 0), Y: Axis{log: true, low: 1, high: 100}, Series: []Series{{StyleOf(0), []Sample{
		{0, none, 1, 2}, {1, 100, 10, math.Inf(1)}, {2, 10, 1, 100}, {3, 10, none, none}, {4, 10, none, none}, {5, none, none, none}, {6, 0, none, none}, {7, 0, none, none},
	}}}}, Box{0, 0, 100, 20}}
	var f Figure
	p.drawSeries(&f)
	for i, want := range []string{"[[{10 10} {20 20} {20 0} {10 0}]]", "[[{10 0} {20 10} {40 10}] [{60 20} {70 20}]]"} {
		if got := fmt.Sprintf("%.0f", f.shapes[i].paths); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if want := `d="M100 0l100 100 200 0M600 200l100 0"`; !bytes.Contains(f.SVG(), []byte(want)) {
		t.Errorf("%s lacks %s", f.SVG(), want)
	}
}

func TestWrap(t *testing.T) {
	for text, want := range map[string][]string{
		"":               nil,
		"0000 000 00":    {"0000", "000 00"},
		"000+0000_0":     {"000+", "0000_0"},
		"00000000000000": {"000000", "000000", "00"},
		"产率产率产":          {"产率产", "率产"},
	} {
		if got := Wrap(text, 10, textWidth("000000", 10)); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestStylesDifferWithoutColour(t *testing.T) {
	for i := range 28 {
		for k := range i {
			a, b := StyleOf(i), StyleOf(k)
			if slices.Equal(a.Dashes, b.Dashes) && (a.marker == b.marker || a.Colour == b.Colour) {
				t.Errorf("series %d and %d look alike", i, k)
			}
		}
	}
}

func TestGroups(t *testing.T) {
	d := RankDiagram{Names: make([]string, 6), Ranks: []float64{1, 1.5, 2.2, 2.4, 4, 6}}
	d.Differ = func(i, k int) bool { return d.Ranks[k]-d.Ranks[i] >= 1 }
	if got, want := d.groups(), [][2]int{{0, 1}, {1, 3}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// Viewers mend a wrong index in silence, but a publisher's tools may not.
func TestPDFIndexesItsObjects(t *testing.T) {
	f := Figure{Width: 50, Height: 20}
	f.Write(Label{Size: TextSize}, "a 产 한")
	file := f.PDF()
	entries := regexp.MustCompile(`(\d{10}) 00000 n `).FindAllSubmatch(file, -1)
	for i, entry := range entries {
		if offset, _ := strconv.Atoi(string(entry[1])); !bytes.HasPrefix(file[offset:], fmt.Appendf(nil, "%d 0 obj", i+1)) {
			t.Errorf("object %d is not at %d", i+1, offset)
		}
	}
	end := fmt.Appendf(nil, "<</Size %d/Root %d 0 R>>\nstartxref\n%d\n%%%%EOF\n", len(entries)+1, len(entries), bytes.LastIndex(file, []byte("\nxref"))+1)
	if !bytes.HasSuffix(file, end) || !bytes.Contains(file, []byte(chinese.name)) || !bytes.Contains(file, []byte(korean.name)) {
		t.Errorf("the file lacks a font, or the end %q", end)
	}
}
