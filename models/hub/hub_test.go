package hub_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"reins/models/hub"
)

func TestFetchWritesPythonsLayout(t *testing.T) {
	newStandIn(t, serve(weights))
	want := hub.Snapshot{Dir: inRepoCache("snapshots", commit), Revision: commit}
	if got := mustFetch(t, ""); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if ref, _ := os.ReadFile(inRepoCache("refs", "main")); string(ref) != commit {
		t.Errorf("refs/main holds %q", ref)
	}
	for file, hash := range map[string]string{configFile: configHash, weightFile: weightHash} {
		if target, _ := os.Readlink(filepath.Join(want.Dir, file)); target != "../../blobs/"+hash {
			t.Errorf("%s links to %q", file, target)
		}
	}
}

func TestCachedFilesNeedNoNetwork(t *testing.T) {
	for _, revision := range []string{"", "v2", "refs/pr/7", commit} {
		t.Run("revision "+revision, func(t *testing.T) {
			s := newStandIn(t, serve(weights))
			first := mustFetch(t, revision)
			before := s.hub.requests()
			if mustFetch(t, revision) != first || mustFetch(t, commit) != first || s.hub.requests() != before {
				t.Error("a second fetch did not come from the cache")
			}
		})
	}
}

func TestCachedWantsEveryFile(t *testing.T) {
	newStandIn(t, serve(weights))
	if _, err := hub.Fetch(t.Context(), repo, "", []string{configFile}, nil); err != nil {
		t.Fatal(err)
	}
	if _, ok := hub.Cached(repo, bothFiles); ok {
		t.Error("cached before the weights were fetched")
	}
	want := mustFetch(t, "")
	if got, ok := hub.Cached(repo, bothFiles); !ok || got != want {
		t.Errorf("got %+v, %v; want %+v", got, ok, want)
	}
}

func TestOfflineUsesOnlyTheCache(t *testing.T) {
	s := newStandIn(t, serve(weights))
	mustFetch(t, "")
	before := s.hub.requests()
	t.Setenv("HF_HUB_OFFLINE", "true")
	mustFetch(t, "")
	_, err := hub.Fetch(t.Context(), "acme/other", "", bothFiles, nil)
	wantError(t, err, hub.ErrUnreachable, "HF_HUB_OFFLINE")
	if s.hub.requests() != before {
		t.Error("the hub was asked")
	}
}

func TestNoNetworkIsOneSentence(t *testing.T) {
	newStandIn(t, serve(weights)).hub.Close()
	_, err := hub.Fetch(t.Context(), repo, "", bothFiles, nil)
	wantError(t, err, hub.ErrUnreachable, "check the network")
}

func TestRefusalsAreExplained(t *testing.T) {
	for _, c := range []struct {
		status int
		code   string
		kind   error
		words  string
	}{
		{404, "EntryNotFound", hub.ErrNotFound, "config.json of acme/tiny"},
		{404, "RevisionNotFound", hub.ErrNotFound, "revision main"},
		{401, "", hub.ErrNotFound, "HF_TOKEN"},
		{403, "GatedRepo", nil, "accept its terms"},
		{429, "", hub.ErrUnreachable, "try again"},
		{503, "", hub.ErrUnreachable, "503"},
		{200, "", nil, "does not answer as a model hub"},
	} {
		t.Run(http.StatusText(c.status)+c.code, func(t *testing.T) {
			useHub(t, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("X-Error-Code", c.code)
				w.WriteHeader(c.status)
			})
			_, err := hub.Fetch(t.Context(), repo, "", bothFiles, nil)
			wantError(t, err, c.kind, c.words)
		})
	}
}

func TestRedirectLoopEnds(t *testing.T) {
	useHub(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/again", http.StatusFound) })
	_, err := hub.Fetch(t.Context(), repo, "", bothFiles, nil)
	wantError(t, err, nil, "circle")
}

func TestTokenGoesToTheHubAlone(t *testing.T) {
	for name, logIn := range map[string]func(t *testing.T){
		"variable": func(t *testing.T) { t.Setenv("HF_TOKEN", "made-up") },
		"file":     func(t *testing.T) { writeFile(t, filepath.Join(os.Getenv("HF_HOME"), "token"), []byte("made-up\n")) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newStandIn(t, serve(weights))
			logIn(t)
			mustFetch(t, "")
			if got := slices.Compact(s.hub.received("Authorization")); !slices.Equal(got, []string{"Bearer made-up"}) {
				t.Errorf("the hub got %q", got)
			}
			if got := s.storage.received("Authorization"); !slices.Equal(got, []string{""}) {
				t.Errorf("the storage host got %q", got)
			}
		})
	}
}

func TestUsersNamesStayInsideTheCache(t *testing.T) {
	s := newStandIn(t, serve(weights))
	for _, c := range []struct{ name, revision, file string }{
		{"", "", configFile},
		{"acme/../tiny", "", configFile},
		{"acme--tiny", "", configFile},
		{"acme/tiny?x", "", configFile},
		{repo, "../main", configFile},
		{repo, "/main", configFile},
		{repo, "", "../config.json"},
		{repo, "", `..\config.json`},
		{repo, "", ""},
	} {
		if _, err := hub.Fetch(t.Context(), c.name, c.revision, []string{c.file}, nil); err == nil {
			t.Errorf("%q was accepted", c)
		}
	}
	if s.hub.requests() > 0 {
		t.Error("the hub was asked")
	}
}

func TestServersNamesStayInsideTheCache(t *testing.T) {
	for _, header := range []string{"X-Repo-Commit", "ETag"} {
		useHub(t, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("X-Repo-Commit", commit)
			w.Header().Set("ETag", configHash)
			w.Header().Set(header, "../../../outside")
			serve(config)(w, r)
		})
		_, err := hub.Fetch(t.Context(), repo, "", []string{configFile}, nil)
		wantError(t, err, nil, "no valid commit and hash")
		if written, _ := os.ReadDir(os.Getenv("HF_HOME")); len(written) > 0 {
			t.Errorf("a bad %s left %v", header, written)
		}
	}
}

func TestAPinnedCommitIsNotSwapped(t *testing.T) {
	newStandIn(t, serve(weights))
	_, err := hub.Fetch(t.Context(), repo, strings.Repeat("f", 40), bothFiles, nil)
	wantError(t, err, nil, "in place of ffff")
}

func TestLocalFolder(t *testing.T) {
	newStandIn(t, serve(weights))
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, configFile), config)
	if got, err := hub.Fetch(t.Context(), dir, "", []string{configFile}, nil); err != nil || got != (hub.Snapshot{Dir: dir}) {
		t.Errorf("got %+v, %v", got, err)
	}
	_, err := hub.Fetch(t.Context(), dir, "", bothFiles, nil)
	wantError(t, err, hub.ErrNotFound, weightFile)
	_, err = hub.Fetch(t.Context(), "./absent", "", bothFiles, nil)
	wantError(t, err, hub.ErrNotFound, "folder ./absent")
}

func TestCacheDirPrefersTheMostSpecificSetting(t *testing.T) {
	clearEnvironment(t)
	for _, c := range []struct{ variable, value, want string }{
		{"HOME", "/people/ada", "/people/ada/.cache/huggingface/hub"},
		{"XDG_CACHE_HOME", "/xdg", "/xdg/huggingface/hub"},
		{"HF_HOME", "~/hf", "/people/ada/hf/hub"},
		{"HF_HUB_CACHE", "$HOME/models", "/people/ada/models"},
	} {
		t.Setenv(c.variable, c.value)
		if got := hub.CacheDir(); got != c.want {
			t.Errorf("after setting %s: got %s, want %s", c.variable, got, c.want)
		}
	}
}
