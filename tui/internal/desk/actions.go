package desk

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"reins/sessions"
)

// Changed says that something was done to a run, so that the runs are read again.
type Changed struct{ Notice Notice }

type launchFailed struct {
	run string
	err error
}

// Launch starts or resumes a run's trainer. The run counts as live from now on.
func (d *Desk) Launch(run *sessions.Run) tea.Cmd {
	if _, listed := d.Run(run.Name); !listed {
		d.Runs = slices.Insert(d.Runs, 0, Run{Run: run, Status: sessions.Status{State: sessions.StateNew}})
	}
	d.launched[run.Name] = time.Now()
	d.Runs = d.WithLaunches(d.Runs)
	return tea.Batch(d.Scan(), func() tea.Msg {
		if err := d.launch(run.Name); err != nil {
			return launchFailed{run.Name, err}
		}
		return nil
	})
}

// Remove deletes a run from disk.
func (d *Desk) Remove(name string) tea.Cmd {
	delete(d.launched, name)
	store := d.Store
	return func() tea.Msg { return outcome(store.Remove(name), "Removed "+name+".") }
}

// Command leaves a command for a run's trainer.
func Command(run Run, command sessions.Command) tea.Cmd {
	return func() tea.Msg { return outcome(run.Send(command), "") }
}

func outcome(err error, success string) Changed {
	if err != nil {
		return Changed{Failure(err)}
	}
	return Changed{Notice{Text: success}}
}
