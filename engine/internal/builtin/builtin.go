// Package builtin holds the adapter for t5-small that ships in the binary.
package builtin

import (
	_ "embed"

	"reins/models/safetensors"
	"reins/sessions"
)

var (
	//go:embed settings.toml
	settings []byte
	//go:embed weights.safetensors
	weights []byte
)

// Configure lays the adapter's settings over a recipe's.
func Configure(recipe *sessions.Settings) error {
	return sessions.ApplyConfig("the built-in settings", settings, recipe)
}

// Weights returns the adapter's and the controls' weights, which need no closing.
func Weights() (*safetensors.File, error) { return safetensors.Parse("the built-in adapter", weights) }
