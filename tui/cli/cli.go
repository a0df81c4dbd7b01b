// Package cli is the reins command line: the workbench, and the same actions as
// commands. A program that calls Main is reins with constraints of its own.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"charm.land/fang/v2"
	"github.com/spf13/cobra"

	"reins/engine"
	"reins/engine/control"
	"reins/sessions"
)

// The exit statuses.
const (
	exitOK      = 0
	exitFailure = 1
	exitUsage   = 2
)

// Main runs the command in os.Args and returns its exit status: 0, 1 for a
// failure, or 2 for wrong usage. A run's settings may name the given constraints
// beside the built-in ones.
//
// Detached training starts the same executable again, so it must pass its
// arguments on to Main unchanged.
func Main(constraints ...control.Constraint) int {
	a := &app{console: newConsole(os.Stdin, os.Stdout, os.Stderr), options: engine.Options{Constraints: constraints}}
	return a.run(context.Background(), os.Args[1:])
}

// app is one invocation: its streams, its global flags and its engine.
type app struct {
	*console
	options engine.Options
	json    bool
	engine  *engine.Engine
	// failure is what the command's action returned.
	failure error
}

func (a *app) run(ctx context.Context, args []string) int {
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...)) // given nil, cobra would read os.Args
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)

	// Actions keep their errors from cobra, so any that it returns is about the arguments.
	silent := fang.WithErrorHandler(func(io.Writer, fang.Styles, error) {})
	if err := fang.Execute(ctx, root, silent, fang.WithVersion(version()), fang.WithoutManpage()); err != nil {
		command, _, _ := root.Find(args)
		a.failure = usagef("%v (see %s --help)", err, command.CommandPath())
	}
	a.clearProgress()
	if a.failure == nil {
		return exitOK
	}
	a.sayf("reins: %v", a.failure)
	var refused *control.RequestError
	if errors.As(a.failure, &refused) || errors.Is(a.failure, sessions.ErrInvalidName) {
		return exitUsage
	}
	return exitFailure
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "reins [CORPUS]",
		Short: "Train summarizers that obey a request, and watch, question and compare them",
		Long: "Reins trains summarizers that obey a request, such as a length.\n" +
			"With no command it opens the workbench, on a corpus or on the built-in sample.",
		Example: `reins
reins train --name demo --minutes 10
reins summarize story.txt --model demo --length 1,5,10
reins evaluate --model demo --against demo@ml`,
		Args:                       corpusOrMistypedCommand,
		SuggestionsMinimumDistance: 2,
		Run:                        a.action(a.workbench),
	}
	flags := root.PersistentFlags()
	flags.StringVar(&a.options.Device, "device", "auto", "Where to compute: auto, cpu, cuda or cuda:N")
	flags.StringVar(&a.options.Precision, "precision", "float32", "Arithmetic: float32, or reduced (int8 weights on a processor, bfloat16 on a card)")
	flags.Var(atLeast(1, &a.options.Threads), "threads", "Processor threads to compute with")
	flags.BoolVar(&a.json, "json", false, "Write results as JSON, an object a line")
	a.readingFlags(flags)
	root.AddCommand(a.summarizeCommand(), a.restyleCommand(), a.trainCommand(), a.searchCommand(), a.evaluateCommand(), a.scoreCommand(), a.runsCommand(), a.doctorCommand())
	root.AddCommand(a.contestCommand(), a.corpusCommand(), a.answererCommand(), a.studyCommand(), a.manCommand())
	a.addCompletions(root)
	return root
}

// action gives a command's work an engine, and keeps its error for run.
func (a *app) action(work func(command *cobra.Command, args []string) error) func(*cobra.Command, []string) {
	return func(command *cobra.Command, args []string) {
		if a.options.Home, a.failure = sessions.Home(); a.failure != nil {
			return
		}
		a.options.SeedGiven = command.Flags().Changed("split-seed")
		if a.engine, a.failure = engine.New(a.options); a.failure != nil {
			return
		}
		defer a.engine.Close()
		if a.failure = work(command, args); a.failure == nil {
			a.failure = a.writeErr
		}
	}
}

// usagef makes an error whose exit status is that of wrong usage.
func usagef(format string, args ...any) error {
	return &control.RequestError{Reason: fmt.Sprintf(format, args...)}
}
