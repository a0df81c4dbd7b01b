package export

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"reins/engine/control"
	"reins/engine/corpus"
	"reins/engine/report"
	"reins/internal/expect"
	"reins/sessions"
)

func rendered(t interface{ Fatal(...any) }, r Results, format string, only ...string) string {
	r, err := r.Only(only...)
	if err != nil {
		t.Fatal(err)
	}
	content, err := Render(r, format)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// recordRun writes a run of 100 likelihood and 200 CMDP updates. It reached step 250, was resumed
// from 200, skipped update 220, and had its threshold eased at 100.
func recordRun(t *testing.T, store sessions.Store, name string, pace float64) *sessions.Run {
	run, err := store.Create(sessions.Settings{
		Name: name, Model: "t5-small", Recipe: "quick", Controls: []string{control.Length},
		Constraints: []sessions.Constraint{{Name: control.Length, Threshold: 0.01}},
	})
	expect.NoError(t, err)
	noise := rand.New(rand.NewPCG(1, uint64(pace)))
	event := func(kind sessions.EventKind, step int) sessions.Event {
		left := math.Exp(-float64(step) / pace)
		e := sessions.Event{Kind: kind, Phase: sessions.PhaseML, Step: step, Seconds: float64(step), Loss: 2 + left + noise.Float64()/5}
		if step > 100 {
			e.Phase, e.Loss, e.Lambdas = sessions.PhaseCMDP, -left, map[string]float64{control.Length: 1 - left}
		}
		if step > 100 || kind == sessions.KindValidation {
			e.Reward, e.BinPercent = new(0.3-left/5+noise.Float64()/20), new(100-80*left)
			e.Costs = map[string]float64{control.Length: left * (1 + noise.Float64()) / 5}
		}
		if step == 220 {
			e.Skipped, e.Loss = true, 0
		}
		return e
	}
	var events []sessions.Event
	train := func(from, to int) {
		for step := from; step <= to; step++ {
			if events = append(events, event(sessions.KindUpdate, step)); step%50 == 0 {
				events = append(events, event(sessions.KindValidation, step))
			}
		}
	}
	train(1, 100)
	events = append(events, sessions.Event{Kind: sessions.KindNote, Step: 100, Message: "eased", Thresholds: map[string]float64{control.Length: 0.05}})
	train(101, 250)
	events = append(events, sessions.Event{Kind: sessions.KindResume, Phase: sessions.PhaseCMDP, Step: 200})
	train(201, 300)

	writer, err := run.Lock()
	expect.NoError(t, err)
	for _, e := range events {
		expect.NoError(t, writer.Append(e))
	}
	expect.NoError(t, writer.Close())
	return run
}

func twoRuns(t *testing.T) Results {
	store := sessions.Store{Home: t.TempDir()}
	recordRun(t, store, "quick", 60)
	recordRun(t, store, "slow", 150)
	r, err := Runs(store, "quick", "slow", "quick")
	expect.NoError(t, err)
	return r
}

// scored is a report on six documents, each asked for three length bins.
func scored(name string, quality float64) report.Report {
	r := report.Report{
		Model: control.Model{Name: name, Bins: control.PaperBins()}, Corpus: "harbour", Split: "test", Requests: report.All, Documents: 6,
		Signatures: report.Signatures{Rouge: "rouge|stem:porter"},
	}
	for document := range r.Documents {
		for bin := 1; bin <= 3; bin++ {
			output := report.ScoredOutput{ID: fmt.Sprint("story-", document), Document: document, References: []string{"One.\nTwo.", "Three."}}
			output.Output = control.Output{Request: control.Request{Length: bin}, Summary: "Crews agreed.\nFerries sail.", Words: 26 + 5*bin, Bin: bin, Met: true}
			output.Rouge1, output.BERTScore = new(quality+float64(document+bin)), new(quality-25)
			r.Outputs = append(r.Outputs, output)
		}
	}
	report.SumUp(&r)
	return r
}

func anEvaluation() Results {
	found, rival := scored("demo@900", 30), scored("/home/me/models/base", 20)
	rival.PValues, rival.Decoding.Strict = map[string]float64{"rouge1": 0.03, "bertscore": 0.4}, true
	found.Against = []report.Report{rival}
	return Evaluation(found)
}

// aComparison has the text wherever a user's can be.
func aComparison(text string) Results {
	document := &corpus.Document{ID: text, Title: text, Text: text, Summaries: []string{text}}
	var summaries []Summary
	for i, name := range []string{"demo@900", text} {
		for _, bin := range []int{1, 4, 10} {
			summaries = append(summaries, Summary{Document: document, Model: control.Model{Name: name, Bins: control.PaperBins()}, Output: control.Output{
				Request: control.Request{Length: bin, Entities: []string{text}}, Summary: text, Words: 24 + 5*bin + i, Warnings: []string{text},
			}})
		}
	}
	return Comparison(summaries)
}

// everywhere has the text in every part of Results.
func everywhere(text string) Results {
	return Results{
		Title: text, Notes: []string{text}, Warnings: []string{text}, Signatures: []string{text}, Passages: []Passage{{text, text}},
		Tables: []Table{Of(Table{Name: "texts", Title: text, About: text}, []string{text},
			Field[string]{"label", text, Text}, Field[string]{"prose", "prose", Prose},
			Field[string]{"number", "number", func(string) Cell { return Number(-1.5, 1) }})},
		Charts: []Chart{{
			Title: text, X: Axis{Label: text, Discrete: true, Names: []string{text}}, Y: Axis{Label: text}, Marks: []Mark{{1, text}},
			Series: []Series{{Subject: text, Meaning: text, Style: Dots, Points: []Point{{X: 1, Y: 1}}}},
		}},
	}
}
