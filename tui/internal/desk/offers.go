package desk

// Commander is a Screen whose work can also be done from a shell.
type Commander interface {
	// Command returns the arguments, from "reins" on and unquoted, of the
	// command that does what the screen shows, or nil if there is none now.
	Command() []string
}

// Copier is a Screen that has text for the clipboard.
type Copier interface {
	// Copyable returns the text that the copy key takes, unstyled, or "" if there is none now.
	Copyable() string
}

// Scripter is a Screen whose work may take several commands, or some explaining.
type Scripter interface{ Script() Script }

// Script is commands, each as Commander gives it, with a remark on how they differ from the screen.
type Script struct {
	Commands [][]string
	Remark   string
}

// ScriptOf returns what a screen offers to run, which may be nothing.
func ScriptOf(screen Screen) Script {
	switch screen := screen.(type) {
	case Scripter:
		return screen.Script()
	case Commander:
		if command := screen.Command(); len(command) > 0 {
			return Script{Commands: [][]string{command}}
		}
	}
	return Script{}
}
