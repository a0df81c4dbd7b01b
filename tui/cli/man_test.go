package cli

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"reins/internal/expect"
)

func TestTheManualHasEveryCommandAndFlag(t *testing.T) {
	page := newUser(t).run("man").stdout
	var visit func(*cobra.Command)
	visit = func(parent *cobra.Command) {
		for _, command := range parent.Commands() {
			if !command.IsAvailableCommand() {
				continue
			}
			_, section, found := strings.Cut(page, `.SS "`+roff(parent.CommandPath()+" "+command.Use)+`"`)
			expect.Equal(t, command.CommandPath()+" has a section", found, true)
			section, _, _ = strings.Cut(section, ".SS")
			command.Flags().VisitAll(func(flag *pflag.Flag) {
				if !flag.Hidden && flag.Name != "help" {
					expect.Contains(t, section, roff("--"+flag.Name))
				}
			})
			visit(command)
		}
	}
	visit(new(app).rootCommand())
}

func TestTheManualRendersWithoutWarnings(t *testing.T) {
	if _, err := exec.LookPath("groff"); err != nil {
		t.Skip("no groff")
	}
	root := new(app).rootCommand()
	const odd = ".5 of it is 100% \\n 'quoted' λ"
	root.AddCommand(&cobra.Command{Use: "odd", Long: odd, Run: func(*cobra.Command, []string) {}})
	var warnings strings.Builder
	groff := exec.CommandContext(t.Context(), "groff", "-man", "-Tutf8", "-ww", "-P-cbou")
	groff.Stdin, groff.Stderr = strings.NewReader(manual(root)), &warnings
	text, err := groff.Output()
	expect.NoError(t, err)
	expect.Equal(t, "warnings", warnings.String(), "")
	expect.Contains(t, string(text), odd, "reins train --resume news", "--device string", "(default: auto)", "REINS_HOME")
}
