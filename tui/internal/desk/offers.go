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
