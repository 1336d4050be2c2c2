package wire

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"
	"pgregory.net/rapid"

	"github.com/bolab-project/bolab/core"
	pb "github.com/bolab-project/bolab/plugins/proto/pluginv1"
)

func TestPackedForm(t *testing.T) {
	values, packed := []float64{1, -2}, []byte{0, 0, 0, 0, 0, 0, 0xf0, 0x3f, 0, 0, 0, 0, 0, 0, 0, 0xc0}
	if got := Bytes(values); !slices.Equal(got, packed) {
		t.Errorf("packed as %x", got)
	}
	for offset := range 8 {
		var d Decoder
		if got := d.Floats("x", append(make([]byte, offset, 32), packed...)[offset:]); !slices.Equal(got, values) || d.Err != nil {
			t.Errorf("at offset %d: %v, %v", offset, got, d.Err)
		}
	}
}

func TestMalformedPlans(t *testing.T) {
	for _, m := range []*pb.Plan{
		{Scale: 257},
		{Scale: -1},
		{Against: &pb.Points{Dim: 1, Data: make([]byte, 9)}},
		{Against: &pb.Points{Dim: 0, Data: make([]byte, 8)}},
		{Against: &pb.Points{Dim: 2, Data: make([]byte, 24)}},
		{Against: &pb.Points{Dim: 2, Data: make([]byte, 16), Inactive: []byte{1}}},
	} {
		if _, err := DecodePlan(m, nil); err == nil {
			t.Errorf("%v was accepted", m)
		}
	}
}

func TestAcquisitionMessagesKeepEveryField(t *testing.T) {
	point := func(x float64) core.Points { return core.Points{Dim: 1, Data: []float64{x}} }
	situation := core.Situation{
		Columns: []core.Column{{Name: "epochs", Levels: 3, Conditional: true, Fidelity: true}},
		X:       point(0.1), Pending: point(0.2), Sample: point(0.3), Seed: math.MaxUint64,
		Objectives: []core.Objective{{
			Traits: core.Traits{Provides: []core.Capability{core.Draws}}, Y: []float64{1}, Best: 2, Noise: 3,
			Warp: core.Warp{From: []float64{0, 1}, To: []float64{0, 2}}, Reference: 4,
		}},
	}
	if got, err := DecodeSituation(EncodeSituation(situation)); err != nil || !reflect.DeepEqual(got, situation) {
		t.Errorf("got %+v, %v", got, err)
	}
	plan := core.Plan{Scale: core.Positive, Against: point(0.4), Draw: math.MaxUint64}
	if got, err := DecodePlan(EncodePlan(plan), nil); err != nil || !reflect.DeepEqual(got, plan) {
		t.Errorf("got %+v, %v", got, err)
	}
	query := core.Query{X: point(0.5), Gradients: true, Against: point(0.6), Draw: math.MaxUint64}
	if got, err := DecodeQuery(EncodeQuery(0, query)); err != nil || !reflect.DeepEqual(got, query) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestEnumerationsAgree(t *testing.T) {
	update, _ := new(Mirror).Update(core.History{
		Columns: []core.Column{{Kind: core.Numeric}, {Kind: core.Choice}},
		X:       core.Points{Dim: 2, Data: make([]float64, 8)},
		Records: []core.Record{{Status: core.Pending}, {Status: core.Complete}, {Status: core.Failed}, {Status: core.Withdrawn}},
	})
	got := fmt.Sprint(
		Map(update.Columns, (*pb.Column).GetKind),
		Map(update.Records, (*pb.Record).GetStatus),
		Map([]core.Scale{core.Signed, core.Positive, core.Logarithmic}, func(s core.Scale) pb.Scale { return EncodePlan(core.Plan{Scale: s}).Scale }),
	)
	const want = "[COLUMN_KIND_NUMERIC COLUMN_KIND_CHOICE] [STATUS_PENDING STATUS_COMPLETE STATUS_FAILED STATUS_WITHDRAWN] " +
		"[SCALE_SIGNED SCALE_POSITIVE SCALE_LOGARITHMIC]"
	if got != want {
		t.Errorf("got %s", got)
	}
}

func grow(h *core.History, trials int) {
	for range trials {
		x := core.Points{Dim: 2, Data: []float64{float64(len(h.Records)), 0.5}}
		if h.Columns[1].Conditional {
			x.Inactive = []bool{false, true}
		}
		h.X.Append(x)
		h.Y, h.Records = append(h.Y, make([]float64, h.Objectives)...), append(h.Records, core.Record{})
		h.C = append(h.C, make([]float64, h.Constraints)...)
	}
}

func TestMirrorFollowsAnyChange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var host, plugin Mirror
		var h core.History
		begin := func(t *rapid.T) {
			h = core.History{
				Columns:    []core.Column{{Name: "a"}, {Name: "b", Conditional: rapid.Bool().Draw(t, "conditional")}},
				Objectives: rapid.IntRange(1, 2).Draw(t, "objectives"), X: core.Points{Dim: 2},
				Constraints: rapid.IntRange(0, 2).Draw(t, "constraints"),
			}
			if rapid.Bool().Draw(t, "journal") {
				h.Journal = new(core.Journal)
			}
			grow(&h, rapid.SampledFrom([]int{0, 2, 300}).Draw(t, "trials"))
		}
		change := func(edit func(i int)) func(*rapid.T) {
			return func(t *rapid.T) {
				if len(h.Records) > 0 {
					i := rapid.IntRange(0, len(h.Records)-1).Draw(t, "trial")
					if edit(i); h.Journal != nil {
						h.Journal.Note(i)
					}
				}
			}
		}
		begin(t)
		t.Repeat(map[string]func(*rapid.T){
			"begin":  begin,
			"add":    func(*rapid.T) { grow(&h, 1) },
			"move":   change(func(i int) { h.X.Row(i)[1]++ }),
			"amend":  change(func(i int) { h.Y[(i+1)*h.Objectives-1]++ }),
			"end":    change(func(i int) { h.Records[i] = core.Record{Status: core.Failed, EndedAt: len(h.Records)} }),
			"rename": change(func(int) { h.Columns[0].Name += "a" }),
			"measure": change(func(i int) {
				if h.Constraints > 0 {
					h.C[(i+1)*h.Constraints-1] = math.NaN()
				}
			}),
			"aim": func(*rapid.T) {
				h.References, h.Efforts = []float64{math.NaN(), float64(len(h.Records))}, []float64{1, 81}
			},
			"fidelity": func(*rapid.T) { h.Columns[0].Fidelity = true },
			"mark": change(func(i int) {
				if h.X.Inactive != nil {
					h.X.Inactive[2*i] = true
				}
			}),
			"send": func(t *rapid.T) {
				update, err := host.Update(h)
				if err != nil {
					t.Fatal(err)
				}
				got, err := plugin.Apply(proto.CloneOf(update))
				if got.Journal = h.Journal; err != nil || fmt.Sprint(got) != fmt.Sprint(h) {
					t.Fatalf("got %v, %v\nwant %v", got, err, h)
				}
			},
		})
	})
}

func TestMirrorSendsOnlyChanges(t *testing.T) {
	var m Mirror
	h := core.History{Columns: make([]core.Column, 2), Objectives: 1}
	grow(&h, 5000)
	_, _ = m.Update(h)
	h.Y[17] = 1
	grow(&h, 1)
	update, err := m.Update(h)
	if got := Map(update.GetRecords(), (*pb.Record).GetIndex); err != nil || !slices.Equal(got, []uint32{17, 5000}) || proto.Size(update) > 100 {
		t.Errorf("sent the trials %v in %d bytes, %v", got, proto.Size(update), err)
	}
}

func BenchmarkMirrorUpdate(b *testing.B) {
	for _, n := range []int{1000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			var m Mirror
			h := core.History{Columns: make([]core.Column, 2), Objectives: 1, Journal: new(core.Journal)}
			grow(&h, n)
			for b.Loop() {
				h.Y[n-1]++
				h.Journal.Note(n - 1)
				_, _ = m.Update(h)
			}
		})
	}
}
