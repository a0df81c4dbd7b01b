package hub_test

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"reins/models/hub"
)

const (
	repo       = "acme/tiny"
	commit     = "0123456789abcdef0123456789abcdef01234567"
	configFile = "config.json"
	weightFile = "model.safetensors"
)

var (
	config    = []byte(`{"width": 4}`)
	weights   = bytes.Repeat([]byte("0123456789"), 1000)
	bothFiles = []string{configFile, weightFile}

	configHash = fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(config), config)))
	weightHash = fmt.Sprintf("%x", sha256.Sum256(weights))
)

// standIn answers as the hub does: a small file after a redirect within the
// hub, and a large one from a second server, its storage.
type standIn struct {
	hub, storage *recordingServer
}

// newStandIn points the environment at a new hub and an empty cache.
func newStandIn(t *testing.T, storage http.HandlerFunc) standIn {
	t.Helper()
	s := standIn{storage: newRecordingServer(t, storage)}
	routes := http.NewServeMux()
	routes.HandleFunc("/"+repo+"/resolve/{revision}/"+configFile, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/api/resolve-cache/config", http.StatusTemporaryRedirect)
	})
	routes.HandleFunc("/api/resolve-cache/config", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Repo-Commit", commit)
		w.Header().Set("ETag", `W/"`+configHash+`"`)
		serve(config)(w, r)
	})
	routes.HandleFunc("/"+repo+"/resolve/{revision}/"+weightFile, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Repo-Commit", commit)
		w.Header().Set("X-Linked-Etag", `"`+weightHash+`"`)
		w.Header().Set("X-Linked-Size", strconv.Itoa(len(weights)))
		http.Redirect(w, r, s.storage.URL+"/blob?signature=private", http.StatusFound)
	})
	s.hub = useHub(t, routes.ServeHTTP)
	return s
}

func useHub(t *testing.T, handler http.HandlerFunc) *recordingServer {
	t.Helper()
	server := newRecordingServer(t, handler)
	clearEnvironment(t)
	t.Setenv("HF_HOME", t.TempDir())
	t.Setenv("HF_ENDPOINT", server.URL+"/")
	return server
}

func clearEnvironment(t *testing.T) {
	t.Helper()
	for _, setting := range os.Environ() {
		name, _, _ := strings.Cut(setting, "=")
		if strings.HasPrefix(name, "HF_") || name == "HUGGINGFACE_HUB_CACHE" || name == "XDG_CACHE_HOME" {
			t.Setenv(name, "")
		}
	}
}

type recordingServer struct {
	*httptest.Server
	mutex   sync.Mutex
	headers []http.Header
}

func newRecordingServer(t *testing.T, handler http.HandlerFunc) *recordingServer {
	t.Helper()
	s := &recordingServer{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mutex.Lock()
		s.headers = append(s.headers, r.Header.Clone())
		s.mutex.Unlock()
		handler(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

// received returns one header of each request so far.
func (s *recordingServer) received(header string) []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	var values []string
	for _, headers := range s.headers {
		values = append(values, headers.Get(header))
	}
	return values
}

func (s *recordingServer) requests() int { return len(s.received("")) }

func serve(content []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
	}
}

// cutAfter promises the weights and hangs up after n bytes.
func cutAfter(n int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", strconv.Itoa(len(weights)))
		_, _ = w.Write(weights[:n])
		_ = http.NewResponseController(w).Flush()
	}
}

func silence(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// inTurn gives each request to the next handler, staying with the last.
func inTurn(handlers ...http.HandlerFunc) http.HandlerFunc {
	var turns atomic.Int64
	return func(w http.ResponseWriter, r *http.Request) {
		handlers[min(int(turns.Add(1)), len(handlers))-1](w, r)
	}
}

func inRepoCache(parts ...string) string {
	return filepath.Join(hub.CacheDir(), "models--acme--tiny", filepath.Join(parts...))
}

func writeFile(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, content, 0o644); err != nil {
		t.Fatal(err)
	}
}

// mustFetch fetches both files and checks their contents.
func mustFetch(t *testing.T, revision string) hub.Snapshot {
	t.Helper()
	snapshot, err := hub.Fetch(t.Context(), repo, revision, bothFiles, nil)
	if err != nil {
		t.Error(err)
		return snapshot
	}
	for file, want := range map[string][]byte{configFile: config, weightFile: weights} {
		if got, err := os.ReadFile(filepath.Join(snapshot.Dir, file)); !slices.Equal(got, want) {
			t.Errorf("%s has %d bytes that are not the hub's %d (%v)", file, len(got), len(want), err)
		}
	}
	return snapshot
}

// wantError checks that err is one line that wraps kind, if given, and has the words.
func wantError(t *testing.T, err, kind error, words string) {
	t.Helper()
	if err == nil || (kind != nil && !errors.Is(err, kind)) {
		t.Fatalf("got the error %v, want one of kind %v", err, kind)
	}
	if message := err.Error(); !strings.Contains(message, words) || strings.Contains(message, "\n") {
		t.Errorf("got the error %q, want one line with %q", message, words)
	}
}
