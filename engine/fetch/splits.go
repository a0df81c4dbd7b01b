package fetch

import (
	"maps"
	"slices"
	"strings"

	"reins/models/hub"
)

// splitNames are in the order of hub.SplitNames.
var splitNames = []string{"train", "valid", "test"}

// wantedSplits maps each split asked for to the names that the data set may have for it.
func wantedSplits(asked []string) (map[string][]string, error) {
	usual, wanted := hub.SplitNames(), map[string][]string{}
	for _, request := range asked {
		name, source, renamed := strings.Cut(request, "=")
		i := slices.IndexFunc(usual[:], func(names []string) bool { return slices.Contains(names, name) })
		if i < 0 {
			return nil, invalid("a corpus has no split %q: use train, valid or test, or test=%[1]s to fetch that one as the test split", name)
		}
		if wanted[splitNames[i]] != nil {
			return nil, invalid("the %s split is asked for twice", splitNames[i])
		}
		if wanted[splitNames[i]] = append([]string{name}, usual[i]...); renamed {
			wanted[splitNames[i]] = []string{source}
		}
	}
	return wanted, nil
}

// chooseSplits takes those wanted, or with none wanted whichever have a usual name, and lists the rest.
func chooseSplits(found hub.Dataset, wanted map[string][]string) (chosen []Split, others []string, err error) {
	all := slices.Sorted(maps.Keys(found.Splits))
	others = slices.Clone(all)
	for i, name := range splitNames {
		sources := wanted[name]
		if len(wanted) == 0 {
			sources = hub.SplitNames()[i]
		}
		if at := slices.IndexFunc(sources, func(source string) bool { return slices.Contains(all, source) }); at >= 0 {
			chosen = append(chosen, Split{Name: name, Source: sources[at], Partial: slices.Contains(found.Partial, sources[at])})
			others = slices.DeleteFunc(others, func(other string) bool { return other == sources[at] })
		} else if wanted[name] != nil {
			return nil, nil, invalid("%s has no split %q, only %s", found.Name, sources[0], strings.Join(all, ", "))
		}
	}
	if len(chosen) == 0 {
		return nil, nil, invalid("the splits of %s are %s: say which is which, as in --split train=%s", found.Name, strings.Join(all, ", "), all[0])
	}
	return chosen, others, nil
}
