package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check libtorch, the device, the folders and the models",
		Args:  takes(0, 0, "only flags"),
		Run:   a.action(func(*cobra.Command, []string) error { return a.doctor() }),
	}
}

func (a *app) doctor() error {
	findings, err := a.engine.Doctor()
	if err != nil {
		return err
	}
	var table [][]string
	problems := 0
	for _, finding := range findings {
		mark := "✓"
		if !finding.OK {
			mark = "✗"
			problems++
		}
		table = append(table, []string{mark, finding.Name, finding.Detail})
		if finding.Advice != "" {
			table = append(table, []string{"", "", finding.Advice})
		}
		if a.json {
			a.printJSON(finding)
		}
	}
	if !a.json {
		a.printTable(table)
	}
	if problems > 0 {
		return fmt.Errorf("found %s", count(problems, "problem"))
	}
	return nil
}
