package sessions_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"reins/sessions"
)

type stepValue struct {
	step  int
	value float32
}

// reduced is a record as a reader of figures sees it.
type reduced struct {
	figures map[sessions.Figure][]stepValue
	remarks []sessions.Event
}

func (r *reduced) add(events ...sessions.Event) {
	for _, event := range events {
		if event.Kind == sessions.KindUpdate {
			for figure, value := range event.Figures {
				r.figures[figure] = append(r.figures[figure], stepValue{event.Step, float32(value)})
			}
			continue
		}
		r.remarks = sessions.Fold(r.remarks, event)
		for figure, points := range r.figures {
			for event.Kind == sessions.KindResume && len(points) > 0 && points[len(points)-1].step > event.Step {
				points = points[:len(points)-1]
			}
			r.figures[figure] = points
		}
	}
}

func skimAll(t *testing.T, run *sessions.Run) (r reduced, skimmed int, problem error) {
	r.figures = map[sessions.Figure][]stepValue{}
	for follower := run.Follow(); ; {
		sections, _, err := follower.Skim()
		problem, skimmed = cmp.Or(problem, err), skimmed+len(sections)
		for _, section := range sections {
			r.add(section.Remarks...)
			for _, column := range section.Columns {
				for i, step := range column.Steps {
					r.figures[column.Figure] = append(r.figures[column.Figure], stepValue{step, column.Values[i]})
				}
			}
		}
		if len(sections) == 0 {
			batch, err := follower.Next()
			must(t, err)
			if r.add(batch.Events...); !batch.More {
				return r, skimmed, problem
			}
		}
	}
}

func TestSkimmingFindsWhatReadingFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	number := func() float64 { return random.NormFloat64() * math.Pow10(random.IntN(50)-25) }
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	for step := 1; text.Len() < 10<<20; step++ {
		event := sessions.Event{
			Kind: sessions.KindUpdate, Phase: sessions.PhaseCMDP, Step: step, Loss: number(), Reward: new(number()), Examples: 8,
			Costs: map[string]float64{"length": 0, "北京": number()}, Lambdas: map[string]float64{"length": float64(step)},
		}
		switch random.IntN(400) {
		case 0:
			step -= random.IntN(min(step, 90))
			event = resume(step)
		case 1:
			step--
			event = validation(step, number())
		case 2:
			event.Skipped = true
		case 3:
			event.Costs[`a "quoted" name`] = 1
		case 4:
			fmt.Fprintf(&text, `{"kind":"update","step":%d,"new":{"a":{"b":"c"}},"loss":2.5e+3}`+"\n", step)
			continue
		case 5:
			fmt.Fprintf(&text, `{"step": %d, "kind": "update", "new": [1], "loss": 1E2}`+"\n", step)
			continue
		}
		if step == 5000 {
			event.Message = strings.Repeat("longer than any buffer ", 9000)
		}
		must(t, encoder.Encode(event))
	}
	_, run := newRun(t)
	appendTo(t, filepath.Join(run.Dir, "events.jsonl"), text.String())

	got, sections, err := skimAll(t, run)
	must(t, err)
	equal(t, "sections", sections, 2)
	events, err := run.Events()
	must(t, err)
	want := reduced{figures: map[sessions.Figure][]stepValue{}}
	want.add(events...)
	equal(t, "remarks", got.remarks, want.remarks)
	equal(t, "figures", got.figures, want.figures)
}

func TestSkimmingNamesADamagedLineAndHidesNoOther(t *testing.T) {
	whole := `{"kind":"update","phase":"ml","step":7,"loss":-1.5e-7,"costs":{"length":1}}`
	var text strings.Builder
	text.WriteString(whole + "\n")
	for cut := range len(whole) {
		text.WriteString(whole[:cut] + "\n")
	}
	text.WriteString(strings.Repeat(`{"kind":"note","message":"`+strings.Repeat("x", 1000)+"\"}\n", 1200))
	_, run := newRun(t)
	appendTo(t, filepath.Join(run.Dir, "events.jsonl"), text.String())
	got, _, err := skimAll(t, run)
	wantError(t, err, "events.jsonl:2: damaged")
	equal(t, "losses", got.figures[sessions.Figure{Name: sessions.FigureLoss, Of: sessions.PhaseML}], []stepValue{{7, -1.5e-7}})
	equal(t, "notes", len(got.remarks), 1200)
}
