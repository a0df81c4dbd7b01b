package sessions

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// searchFormat is the version of a search's file, which changes apart from that of runs.
const searchFormat = 1

// ErrNoSearch is found with errors.Is.
var ErrNoSearch = errors.New("there is no search")

// Search is a series of runs that differ in some settings, and how well each did.
type Search struct {
	// Name is that of its file.
	Name string `json:"-"`
	// Base is what the trials share. Its seed is the search's too.
	Base  Settings    `json:"base"`
	Space []Dimension `json:"space"`
	// Wanted is the number of trials, of which the first Random are drawn at random.
	Wanted int `json:"wanted"`
	Random int `json:"random"`
	// Documents is the most validation documents of a corpus that a trial is scored on.
	Documents int     `json:"documents"`
	Trials    []Trial `json:"trials"`
}

// Dimension is a key of settings.toml and the values that a search may give it.
type Dimension struct {
	Key string `json:"key"`
	// Kind is "uniform", "log", "int" or "choice".
	Kind    string            `json:"kind"`
	Low     float64           `json:"low,omitempty"`
	High    float64           `json:"high,omitempty"`
	Step    float64           `json:"step,omitempty"`
	Choices []json.RawMessage `json:"choices,omitempty"`
}

// Trial is one run of a search.
type Trial struct {
	Run string `json:"run"`
	// Values are by key, written so that they read alike as JSON and as TOML.
	Values map[string]json.RawMessage `json:"values"`
	// Rouge1 is the validation F1 × 100 of a trial that has ended, unless Failure says why it has none.
	Rouge1  *float64 `json:"rouge1,omitempty"`
	Failure string   `json:"failure,omitempty"`
}

// Ended reports whether the trial was scored or has failed.
func (t Trial) Ended() bool { return t.Rouge1 != nil || t.Failure != "" }

// State is "scored", "failed" or "unfinished".
func (t Trial) State() string {
	switch {
	case t.Rouge1 != nil:
		return "scored"
	case t.Ended():
		return "failed"
	}
	return "unfinished"
}

// Value gives a key's value on one line, without quotes.
func (t Trial) Value(key string) string {
	line, _ := json.Marshal(t.Values[key])
	return strings.ReplaceAll(string(line), `"`, "")
}

// Done reports whether every trial wanted has ended.
func (s Search) Done() bool { return len(s.Trials) >= s.Wanted && s.Trials[len(s.Trials)-1].Ended() }

// Ranked returns the trials best first, then one that is under way, then those that failed.
func (s Search) Ranked() []Trial {
	merit := func(t Trial) float64 {
		switch {
		case t.Rouge1 != nil:
			return *t.Rouge1
		case t.Ended():
			return -2
		}
		return -1
	}
	return slices.SortedStableFunc(slices.Values(s.Trials), func(a, b Trial) int { return cmp.Compare(merit(b), merit(a)) })
}

// TrialName is the name of a trial's run. Trials count from 1.
func (s Search) TrialName(number int) string { return fmt.Sprintf("%s-%d", s.Name, number) }

// CheckName refuses a name that would not do for every trial's run.
func (s Search) CheckName() error {
	if !validName.MatchString(s.Name) || !validName.MatchString(s.TrialName(s.Wanted)) {
		return fmt.Errorf("%w %q: use up to 60 letters, digits and . _ - + =, starting with a letter or digit", ErrInvalidName, s.TrialName(s.Wanted))
	}
	return nil
}

type searchFile struct {
	Format int `json:"format"`
	Search
}

func (s Store) searches() string { return filepath.Join(s.Home, "searches") }

func (s Store) searchPath(name string) string { return filepath.Join(s.searches(), name+".json") }

// Search reads a search. The error is ErrNoSearch if there is none of that name.
func (s Store) Search(name string) (Search, error) {
	notFound := fmt.Errorf("%w named %q", ErrNoSearch, name)
	if !validName.MatchString(name) {
		return Search{}, notFound
	}
	path := s.searchPath(name)
	text, err := readFile(path, largestFile)
	if errors.Is(err, fs.ErrNotExist) {
		return Search{}, notFound
	}
	if err != nil {
		return Search{}, err
	}
	var file searchFile
	err = json.Unmarshal(text, &file)
	switch {
	case file.Format > searchFormat:
		return Search{}, newerFormat(path, file.Format, searchFormat)
	case err != nil:
		return Search{}, fmt.Errorf("%s is damaged: %w", path, err)
	case file.Format < 1 || file.Wanted < 1 || len(file.Space) == 0:
		return Search{}, fmt.Errorf("%s is damaged: it needs a format, a space and a number of trials", path)
	}
	file.Name = name
	return file.Search, nil
}

// Searches returns those that can be read.
func (s Store) Searches() (searches []Search) {
	entries, _ := readDirIfAny(s.searches())
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".json"); ok {
			if search, err := s.Search(name); err == nil {
				searches = append(searches, search)
			}
		}
	}
	return searches
}

// LockSearch makes the caller the only writer of a search, which need not exist yet.
func (s Store) LockSearch(name string) (unlock func() error, err error) {
	if !validName.MatchString(name) {
		return nil, fmt.Errorf("%w named %q", ErrNoSearch, name)
	}
	if err := os.MkdirAll(s.searches(), 0o777); err != nil {
		return nil, err
	}
	lock := exclusive(filepath.Join(s.searches(), name+".lock"))
	won, err := lock.TryLock()
	if err == nil && !won {
		err = fmt.Errorf("search %q is already running", name)
	}
	return lock.Unlock, err
}

// KeepSearch replaces a search's file, whose lock the caller holds.
func (s Store) KeepSearch(search Search) error {
	text, err := json.MarshalIndent(searchFile{searchFormat, search}, "", "  ")
	if err != nil {
		return err
	}
	return replaceFiles(newFile{s.searchPath(search.Name), writeBytes(append(text, '\n'))})
}
