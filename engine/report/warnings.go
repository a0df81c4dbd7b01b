package report

import "slices"

// IgnoredLetters begins the warning about texts that ROUGE read only in part.
const IgnoredLetters = "ROUGE ignored letters outside ASCII"

// ListWarnings lists the first system's, and then those that only a rival has.
func ListWarnings(systems ...Report) []string {
	all := slices.Clone(systems[0].Warnings)
	for _, rival := range systems[1:] {
		for _, warning := range rival.Warnings {
			if !slices.Contains(systems[0].Warnings, warning) {
				all = append(all, rival.Model.Name+": "+warning)
			}
		}
	}
	return all
}
