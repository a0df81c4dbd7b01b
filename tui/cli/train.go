package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"reins/engine"
	"reins/sessions"
)

func (a *app) trainCommand() *cobra.Command {
	var resume string
	var detach bool
	settings := newSettingsFlags()
	command := &cobra.Command{
		Use:   "train",
		Short: "Train a summarizer, or resume a run",
		Long: "Train by likelihood, then under constraints. Settings come from the recipe,\n" +
			"then --config, then the other flags. Ctrl-C saves and stops.",
		Example: `reins train --name demo --minutes 10
reins train --name news --corpus data/news --bins paper --detach
reins train --name all --corpus data/news --corpus data/xsum --control length,entity,abstractiveness
reins train --name small --model pointer --reward rouge --constraint trigram=0.02 --without ending
reins train --resume news`,
		Args: takes(0, 0, "only flags"),
		Run: a.action(func(command *cobra.Command, _ []string) error {
			if command.Flags().Changed("resume") {
				return a.resume(command.Context(), resume, settings, detach)
			}
			run, err := a.createRun(settings)
			if err != nil {
				return err
			}
			return a.train(command.Context(), run, detach)
		}),
	}
	command.Flags().AddFlagSet(settings.FlagSet)
	command.Flags().StringVar(&resume, "resume", "", "Go on with this stopped, interrupted or paused run")
	command.Flags().BoolVar(&detach, "detach", false, "Train in the background, outliving this terminal")
	return command
}

func (a *app) createRun(flags *settingsFlags) (*sessions.Run, error) {
	settings, err := flags.settings(a.engine.Defaults)
	if err != nil {
		return nil, err
	}
	run, err := a.engine.CreateRun(settings)
	if errors.Is(err, sessions.ErrExists) {
		return nil, fmt.Errorf("%w: choose another name, or go on with reins train --resume %s", err, settings.Name)
	}
	return run, err
}

func (a *app) resume(ctx context.Context, name string, settings *settingsFlags, detach bool) error {
	var refusal error
	settings.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			refusal = usagef("--%s cannot be used with --resume: a run keeps the settings that it started with", flag.Name)
		}
	})
	if refusal != nil {
		return refusal
	}
	run, status, err := a.openRun(name)
	switch {
	case err != nil:
		return err
	case status.State == sessions.StatePaused:
		return a.command(ctx, run, sessions.CommandContinue)
	case status.State.Live():
		return fmt.Errorf("%s is already %s", name, status.State)
	case status.State == sessions.StateFinished:
		return a.sayOutcome(run)
	}
	return a.train(ctx, run, detach)
}

func (a *app) train(ctx context.Context, run *sessions.Run, detach bool) error {
	if detach {
		if err := a.launch(ctx, run.Name); err != nil {
			return err
		}
		a.sayf("%[1]s is training in the background: watch it with reins, or end it with reins runs stop %[1]s", run.Name)
		if a.json {
			a.printJSON(summarizeRun(run))
		}
		return nil
	}
	ctx, release := a.stopOnSignal(ctx)
	defer release()
	log := a.beginLog(run)
	if err := a.engine.Train(ctx, run.Name, engine.Watch{Event: log.event, Progress: a.progress}); err != nil {
		return err
	}
	return a.sayOutcome(run)
}
