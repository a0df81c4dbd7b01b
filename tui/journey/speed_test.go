package journey_test

import (
	"fmt"
	"testing"
	"time"

	"reins/engine"
	"reins/sessions"
	"reins/tui"
)

func realEngine(b *testing.B) *engine.Engine {
	e, err := engine.New(engine.Options{Home: b.TempDir(), Device: "cpu"})
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(e.Close)
	return e
}

// BenchmarkAttached trains t5-small through the same updates alone and with a
// workbench on its Train screen. The order, alone, watched, watched, alone, cancels a drift.
func BenchmarkAttached(b *testing.B) {
	spent := map[bool]time.Duration{}
	for b.Loop() {
		for _, watched := range []bool{false, true, true, false} {
			spent[watched] += trainBriefly(b, watched)
		}
	}
	b.ReportMetric(spent[false].Seconds()/float64(2*b.N), "s-alone")
	b.ReportMetric(spent[true].Seconds()/float64(2*b.N), "s-watched")
	b.ReportMetric(100*(spent[true].Seconds()/spent[false].Seconds()-1), "%slower")
}

// trainBriefly returns the time from a run's first update to its last.
func trainBriefly(b *testing.B, watched bool) time.Duration {
	e := realEngine(b)
	defer e.Close()
	settings, err := e.Defaults("", "")
	if err != nil {
		b.Fatal(err)
	}
	settings.Name, settings.Minutes, settings.ML.Steps, settings.CMDP.Steps = "timed", 0, 4, 5
	settings.Reward.Metric, settings.Validation = "rouge", sessions.Validation{Checks: 1, Documents: 1}
	if _, err := e.CreateRun(settings); err != nil {
		b.Fatal(err)
	}
	if watched {
		if err := e.Store().KeepPlace(sessions.Place{Tab: "Train", Run: settings.Name}); err != nil {
			b.Fatal(err)
		}
		term := openSized(b, tui.Config{Engine: e, Store: e.Store()}, 200, 50)
		defer term.quit()
		defer term.await(fmt.Sprint("step ", settings.CMDP.Steps), "┤")
	}
	var updates []time.Time
	err = e.Train(b.Context(), settings.Name, engine.Watch{Event: func(event sessions.Event) {
		if event.Kind == sessions.KindUpdate {
			updates = append(updates, time.Now())
		}
	}})
	if err != nil {
		b.Fatal(err)
	}
	return updates[len(updates)-1].Sub(updates[0])
}
