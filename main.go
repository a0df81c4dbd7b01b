// Reins is a terminal workbench for controllable summarization.
package main

import (
	"os"

	"reins/tui/cli"
)

func main() { os.Exit(cli.Main()) }
