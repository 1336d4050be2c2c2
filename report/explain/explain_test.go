package explain

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/report/explain/trace"
	"github.com/bolab-project/bolab/report/figure"
)

func TestFramesAddUpToThePictures(t *testing.T) {
	for _, function := range []string{"forrester", "gardner"} {
		tr, file := run(t, function, "gp", "thompson", 2), &bytes.Buffer{}
		must(0, WriteGIF(file, tr))
		animation, s := must(gif.DecodeAll(file)), newStack(tr)
		if len(animation.Image) != 2*phases {
			t.Fatalf("%s has %d frames", function, len(animation.Image))
		}
		seen, want := image.NewRGBA(animation.Image[0].Rect), image.NewRGBA(animation.Image[0].Rect)
		for now, frame := range animation.Image {
			draw.Draw(seen, frame.Rect, frame, frame.Rect.Min, draw.Over)
			s.paint(want, now)
			off := 0
			for i, level := range want.Pix {
				if math.Abs(float64(level)-float64(seen.Pix[i])) > 40 {
					off++
				}
			}
			if off > 100 {
				t.Errorf("in frame %d of %s, %d levels are far off", now, function, off)
			}
		}
	}
}

// checkBraninMap checks that a picture, of so many pixels to the point, has the true function the right way up.
func checkBraninMap(t *testing.T, tr *trace.Trace, picture image.Image, origin figure.Point, scale float64) {
	t.Helper()
	box := newMaps(tr, panelsOf(tr)).upper[0]
	// These are a minimum, and a place by the highest corner.
	for at, depth := range map[figure.Point]int{{X: 9.42, Y: 2.47}: shades - 1, {X: -4.7, Y: 0.3}: 0} {
		x, y := box.Left+(box.Right-box.Left)*(at.X+5)/15, box.Bottom-(box.Bottom-box.Top)*at.Y/15
		got, want := color.NRGBAModel.Convert(picture.At(int(origin.X+x*scale), int(origin.Y+y*scale))).(color.NRGBA), shade(figure.Blue, depth)
		if math.Abs(float64(got.R)-float64(want.R))+math.Abs(float64(got.B)-float64(want.B)) > 3 {
			t.Errorf("at %v the map is %v, want %v", at, got, want)
		}
	}
}

func TestMapsInTheAnimation(t *testing.T) {
	tr, file := run(t, "branin", "gp", "ei", 1), &bytes.Buffer{}
	must(0, WriteGIF(file, tr))
	checkBraninMap(t, tr, must(gif.Decode(file)), figure.Point{Y: headingHeight * frameScale}, frameScale)
}

func TestRamps(t *testing.T) {
	for median, values := range map[float64][]float64{10: {3, 4, 10, 1e3, 1e6}, 5: {0, 4, 5, 9, 10}} {
		r := rampOf(values)
		if math.Abs(r.share(median)-0.5) > 1e-9 || r.share(-1) != 0 || r.share(1e9) != 1 || math.Abs(r.value(r.share(4))-4) > 1e-9 {
			t.Errorf("the ramp of %v is %+v", values, r)
		}
	}
	if share := rampOf([]float64{2, 2}).share(2); share != 0 {
		t.Errorf("a constant has the share %v", share)
	}
}

func TestSentences(t *testing.T) {
	tr := run(t, "forrester", "gp", "ei", 2)
	tr.Start = []trace.Result{{Value: -9}, {Value: 3, Feasible: true}}
	tr.Steps[0].Result = trace.Result{At: []float64{0.12345}, Value: 2.5, Feasible: true}
	tr.Steps[0].Model.Expected = [2]float64{-1.234, 4}
	tr.Steps[1].Result.Value, tr.Steps[1].Model = 12.3456, nil
	for _, c := range [][2]string{
		{sentences(tr, 0)[choose], "follows EI to x1\u00a0=\u00a00.123, where the band spans −1.23 to 4."},
		{sentences(tr, 0)[evaluate], "is 2.5, the best so far."},
		{sentences(tr, 1)[fit], "All 3 results are equal"},
		{sentences(tr, 1)[evaluate], "is 12.35. The best is still 2.5. The run ends here; the true minimum is −6.021."},
		{value(&trace.Trace{Truth: []trace.Result{{Value: 1000}, {Value: 1002}}}, 1000.254, 3) + ";", "1000.25;"},
		{reason(tr, trace.PI, tr.Steps[0].Model, trace.Verdict{Verdict: loop.Verdict{Score: -1, Scores: []float64{-2}, Logarithmic: true}}), "37% chance"},
		{reason(tr, trace.EI, &trace.Model{Unit: 10}, trace.Verdict{Verdict: loop.Verdict{Score: -1, Scores: []float64{-2}, Logarithmic: true}}), "a gain of 3.7"},
		{reason(tr, trace.EI, tr.Steps[0].Model, trace.Verdict{Verdict: loop.Verdict{Score: -2, Scores: []float64{-1}, Logarithmic: true}}), "missed a higher peak"},
	} {
		if !strings.Contains(c[0], c[1]) {
			t.Errorf("%q lacks %q", c[0], c[1])
		}
	}
}

func BenchmarkExplain(b *testing.B) {
	for _, function := range []string{"forrester", "branin"} {
		b.Run(function, func(b *testing.B) {
			for b.Loop() {
				must(0, WritePage(io.Discard, run(b, function, "gp", "ei", 0)))
			}
		})
	}
}
