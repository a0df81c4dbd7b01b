// Package fetch downloads a data set from the Hugging Face hub into a folder that opens as a corpus.
//
// It is not part of the offered API.
package fetch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"reins/engine/control"
	"reins/engine/internal/folder"
	"reins/models/hub"
)

// noteFile is hidden, so that it is not read as part of the corpus.
const noteFile = ".fetched.json"

var shortCorpora = map[string]struct{ name, config string }{
	"cnndm": {"abisee/cnn_dailymail", "3.0.0"},
	"xsum":  {name: "EdinburghNLP/xsum"},
}

// Request asks for a data set on the Hugging Face hub.
type Request struct {
	// Name is cnndm, xsum or OWNER/NAME.
	Name string `json:"name"`
	// Config and Revision are the data set's default and its main branch when empty.
	Config   string `json:"config,omitempty"`
	Revision string `json:"revision,omitempty"`
	// Splits are train, valid or test, or "test=NAME" for a split that the data set calls NAME. With none, all three are fetched.
	Splits []string `json:"splits,omitempty"`
	// Folder must be new or empty. It defaults to the last part of Name.
	Folder   string                 `json:"-"`
	Progress func(control.Progress) `json:"-"`
}

// Result is a folder that opens as a corpus, and where it came from.
type Result struct {
	Folder string `json:"folder"`
	Name   string `json:"name"`
	Config string `json:"config"`
	Commit string `json:"commit"`
	// Converted is true if the files are the hub's conversion to Parquet, and not the authors' own.
	Converted bool    `json:"converted"`
	Splits    []Split `json:"splits"`
	// Others are the data set's splits that were not fetched.
	Others []string `json:"others,omitempty"`
	// Already is true if the folder held all this before, so that the hub was not asked.
	Already bool `json:"already"`
}

// Split is one split of a fetched corpus.
type Split struct {
	// Name is train, valid or test, and Source is the data set's own name for it.
	Name   string   `json:"name"`
	Source string   `json:"source"`
	Files  []string `json:"files"`
	Bytes  int64    `json:"bytes"`
	// Partial is true if the hub converted only its beginning.
	Partial bool `json:"partial"`
}

// note is what a folder records of the fetch that filled it.
type note struct {
	Asked Request `json:"asked"`
	Got   Result  `json:"got"`
}

// Corpus downloads a data set's Parquet files into the hub's cache, and copies them
// to a folder, which is filled whole or not at all. Fetching again continues a cut download.
func Corpus(ctx context.Context, asked Request) (Result, error) {
	dir := cmp.Or(asked.Folder, path.Base(asked.Name))
	if short, known := shortCorpora[asked.Name]; known {
		asked.Name, asked.Config = short.name, cmp.Or(asked.Config, short.config)
	} else if strings.Count(asked.Name, "/") != 1 || filepath.IsAbs(asked.Name) || strings.HasPrefix(asked.Name, ".") {
		return Result{}, invalid("there is no data set %q: name cnndm, xsum, or one on the hub as OWNER/NAME", asked.Name)
	}
	wanted, err := wantedSplits(asked.Splits)
	if err != nil {
		return Result{}, err
	}
	if before, whole := fetchedBefore(dir, asked); whole {
		return before, nil
	}
	if err := folder.CheckFree(dir); err != nil {
		return Result{}, invalid("%v", err)
	}
	asked.say(control.Progress{Activity: "listing " + asked.Name})
	found, err := hub.FindDataset(ctx, asked.Name, asked.Config, asked.Revision, asked.sayDownload)
	if errors.Is(err, hub.ErrWhichConfig) {
		return Result{}, invalid("%v, with --config", err)
	} else if err != nil {
		return Result{}, err
	}
	got := Result{Folder: dir, Name: found.Name, Config: found.Config, Commit: found.Commit, Converted: found.Converted}
	if got.Splits, got.Others, err = chooseSplits(found, wanted); err != nil {
		return Result{}, err
	}
	var files []string
	for _, split := range got.Splits {
		files = append(files, found.Splits[split.Source]...)
	}
	cached, err := found.Fetch(ctx, files, asked.sayDownload)
	if err != nil {
		return Result{}, err
	}
	asked.say(control.Progress{Activity: "copying to " + dir})
	err = folder.Fill(dir, func(into string) error {
		for i, split := range got.Splits {
			if err := got.Splits[i].copyShards(cached.Dir, found.Splits[split.Source], into); err != nil {
				return err
			}
		}
		return folder.WriteFile(filepath.Join(into, noteFile), func(w io.Writer) error { return json.NewEncoder(w).Encode(note{asked, got}) })
	})
	return got, err
}

// copyShards copies, since writing to a link would change the cache. No name of the server's is kept.
func (s *Split) copyShards(from string, files []string, into string) error {
	for i, file := range files {
		name := fmt.Sprintf("%s-%05d-of-%05d.parquet", s.Name, i, len(files))
		s.Files = append(s.Files, name)
		err := folder.WriteFile(filepath.Join(into, name), func(w io.Writer) error {
			source, err := os.Open(filepath.Join(from, file))
			if err != nil {
				return err
			}
			defer source.Close()
			size, err := io.Copy(w, source)
			s.Bytes += size
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// fetchedBefore reports whether a folder still holds the answer to the same request.
func fetchedBefore(dir string, asked Request) (Result, bool) {
	var kept note
	text, err := os.ReadFile(filepath.Join(dir, noteFile))
	if err != nil || json.Unmarshal(text, &kept) != nil {
		return Result{}, false
	}
	was := kept.Asked
	whole := was.Name == asked.Name && was.Config == asked.Config && was.Revision == asked.Revision && slices.Equal(was.Splits, asked.Splits)
	for _, split := range kept.Got.Splits {
		var size int64
		for _, file := range split.Files {
			if info, err := os.Stat(filepath.Join(dir, file)); err == nil {
				size += info.Size()
			}
		}
		whole = whole && size == split.Bytes
	}
	kept.Got.Folder, kept.Got.Already = dir, true
	return kept.Got, whole
}

func (r Request) say(progress control.Progress) {
	if r.Progress != nil {
		r.Progress(progress)
	}
}

func (r Request) sayDownload(p hub.Progress) {
	r.say(control.Progress{Activity: p.Activity(), Done: p.Done, Total: p.Total, Bytes: p.Wait == 0})
}

func invalid(format string, args ...any) error {
	return &control.RequestError{Reason: fmt.Sprintf(format, args...)}
}
