package tui

import (
	"path/filepath"

	tea "charm.land/bubbletea/v2"

	"reins/sessions"
	"reins/tui/internal/desk"
)

// startingPlace is where the workbench was left, or the start of another corpus if one was named.
func startingPlace(config Config) sessions.Place {
	place := config.Store.Place()
	if config.CorpusPath == "" {
		return place
	}
	if named, err := filepath.Abs(config.CorpusPath); err != nil || named != place.Corpus {
		place.Corpus, place.Tab, place.Split, place.Document = config.CorpusPath, "", "", ""
	}
	return place
}

func (w *workbench) restoreTab() tea.Cmd {
	for i := range w.screens {
		if tab := desk.Tab(i); tab.String() == w.place.Tab {
			return w.desk.Show(tab)
		}
	}
	return nil
}

// welcome takes up the run that was open, once the runs are known. One that was left training comes first.
func (w *workbench) welcome() tea.Cmd {
	if w.welcomed {
		return nil
	}
	w.welcomed = true
	run, found := w.desk.Run(w.place.Run)
	if live := w.desk.LiveRuns(); len(live) > 0 && !run.Live() {
		run, found = live[0], true
	}
	if w.place.Run = ""; !found || run.Err != nil {
		return nil
	}
	w.place.Run = run.Name
	if run.Live() && w.desk.Tab != desk.Train {
		w.greeting = standing(run) + pressToWatch
		w.notice = desk.Notice{Text: w.greeting}
	}
	// The desk would turn to Train, and Compare would drop the model that it restored.
	opened := desk.Opened{Run: run.Name, In: desk.Train}
	return tea.Batch(w.screens[desk.Train].Update(opened), w.screens[desk.Runs].Update(opened))
}

// leave keeps the place for next time. Failing to is no reason to trouble the reader.
func (w *workbench) leave() {
	w.place.Tab = w.desk.Tab.String()
	for _, screen := range w.screens {
		if screen, ok := screen.(interface{ Remember(*sessions.Place) }); ok {
			screen.Remember(&w.place)
		}
	}
	_ = w.desk.Store.KeepPlace(w.place)
}
