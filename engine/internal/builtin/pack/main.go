// Command pack writes a run's last checkpoint at half precision, as the built-in weights are stored.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"

	"reins/models/safetensors"
	"reins/sessions"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: pack RUN FILE")
		os.Exit(2)
	}
	if err := pack(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, "pack:", err)
		os.Exit(1)
	}
}

func pack(name, path string) error {
	home, err := sessions.Home()
	if err != nil {
		return err
	}
	run, err := sessions.Store{Home: home}.Open(name)
	if err != nil {
		return err
	}
	last, err := run.Checkpoint("last")
	if err != nil {
		return err
	}
	if !last.Finished {
		return fmt.Errorf("run %s is not finished", name)
	}
	file, err := safetensors.Open(run.WeightsPath(last.Step))
	if err != nil {
		return err
	}
	var halved bytes.Buffer
	if err := errors.Join(safetensors.Halve(&halved, file), file.Close()); err != nil {
		return err
	}
	return os.WriteFile(path, halved.Bytes(), 0o666)
}
