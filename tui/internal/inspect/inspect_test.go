package inspect

import (
	"os"
	"path/filepath"
	"testing"

	"reins/sessions"
	"reins/tui/internal/panetest"
)

var (
	lambdas = map[string]float64{"length": 2, "trigram": 4, "ending": 0.1}
	good    = sessions.Sample{
		Step: 20, DocumentID: "ferry", AskedBin: 1, Summary: "Crews accepted the offer.", Words: 4, Met: true,
		Reward: 0.4, Costs: map[string]float64{"length": 0}, Moot: map[string]float64{"ending": 0.5}, Lambdas: lambdas, Baseline: -0.8, Advantage: 1.15,
	}
	bad = sessions.Sample{
		Step: 20, DocumentID: "ferry", AskedBin: 1, AskedEntities: []string{"Dover"}, Missing: []string{"Dover"},
		Summary: "the crews said that the crews said it was", Words: 9, Reward: 0.5, Lambdas: lambdas, Baseline: 0.35, Advantage: -1.15,
		Costs:  map[string]float64{"length": 0.1, "trigram": 0.25, "ending": 1},
		Blamed: map[string][]int{"length": {6, 7, 8}, "trigram": {4, 5, 6}, "ending": {9}},
	}
)

func start(t *testing.T, samples ...sessions.Sample) (*panetest.Driver, *Inspector) {
	t.Helper()
	d := &panetest.Driver{T: t}
	run, err := sessions.Store{Home: t.TempDir()}.Create(sessions.Settings{
		Name: "demo", Length: sessions.Length{Edges: []int{6, 12}}, CMDP: sessions.CMDP{Baseline: "group"},
		Constraints: []sessions.Constraint{{Name: "length"}, {Name: "trigram"}, {Name: "ending"}},
	})
	d.Must(err)
	w, err := run.Lock()
	d.Must(err)
	d.Must(w.AppendSamples(samples))
	d.Must(w.SetStatus(sessions.Status{State: sessions.StateStopped, Phase: sessions.PhaseML, Step: 10}))
	d.Must(w.Close())
	in := New(run)
	d.Part = in
	return d, in
}

func at(step int, validation bool, sample sessions.Sample) sessions.Sample {
	sample.Step, sample.Validation = step, validation
	return sample
}

func TestTheWorstSampleIsExplainedFirst(t *testing.T) {
	d, in := start(t, good, bad)
	d.Run(in.Show(20))
	d.Sees("step 20", "2 training samples", "✗ 9 words", "✓ 4 words", "✗ Dover",
		"the crews said that [the crews [said]² it was]¹ [∎]³",
		"¹ length: 3 words past", "² trigram: 3 words in repeated", "³ ending: stopped in mid-sentence", "missing: Dover",
		"reward +0.500", "length λ 2.00 × 0.100 -0.200", "trigram λ 4.00 × 0.250 -1.000", "ending λ 0.100 × 1.00 -0.100", "-0.350", "advantage sum -1.150")
	d.Fits()
	d.Press("down")
	d.Sees("moot -0.050", "+0.800", "+1.150")
	if in.Copyable() != good.Summary {
		t.Errorf("copies %q", in.Copyable())
	}
	if d.Press("esc"); in.Open() || in.Keys().Active {
		t.Error("still open")
	}
}

func TestStepsWithoutSamplesSayWhyAndWhereToGo(t *testing.T) {
	d, in := start(t, at(10, true, good), bad, at(40, false, good), at(40, true, good), at(40, true, bad))
	for step, phrases := range map[int][]string{
		3: {"Likelihood training", "is 10."}, 33: {"thinned out", "is 40."}, 50: {"or any after it", "is 40."},
	} {
		d.Run(in.Show(step))
		d.Sees(phrases...)
	}
	d.Fits()
	d.Run(in.Show(22))
	d.Press("enter left")
	d.Sees("step 10", "1 validation sample", "no advantage")
	d.Press("left right right")
	d.Sees("step 40", "1 training sample")
	d.Press("v")
	d.Sees("2 validation samples", "✗ 9 words", "✓ 4 words", "[∎]³")
}

func TestAnOlderSampleSaysWhatItLacks(t *testing.T) {
	old := bad
	old.Lambdas, old.Blamed, old.Baseline = nil, nil, 0
	d, in := start(t, old)
	d.Run(in.Show(20))
	d.Sees("advantage -1.150", "trigram 0.250", "stored without its λ")
}

func TestOddSamplesFit(t *testing.T) {
	hostile := bad
	hostile.Summary, hostile.DocumentID, hostile.Missing = panetest.Hostile, panetest.Hostile, []string{panetest.Hostile}
	hostile.Costs, hostile.Blamed = map[string]float64{panetest.Hostile: 1}, map[string][]int{panetest.Hostile: {-1, 0, 99}}
	d, in := start(t, hostile, sessions.Sample{Step: 20, AskedBin: 99, Reward: 9})
	d.Run(in.Show(20))
	d.Fits()
	d.Press("down")
	d.Sees("(empty)")
	d.Fits()
}

func TestALateReadingIsDropped(t *testing.T) {
	d, in := start(t, bad, at(30, false, good))
	late := in.Show(20)
	d.Sees("reading the samples")
	d.Run(in.Show(30))
	d.Run(late)
	d.Sees("step 30", good.Summary)
}

func TestDamageIsReported(t *testing.T) {
	d, in := start(t, bad)
	d.Must(os.WriteFile(filepath.Join(in.run.Dir, "samples.jsonl"), []byte("{\n"), 0o666))
	d.Run(in.Show(20))
	d.Sees("could not be read", "damaged")
}
