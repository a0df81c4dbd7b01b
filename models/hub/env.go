package hub

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	defaultEndpoint = "https://huggingface.co"
	defaultPatience = 30 * time.Second
)

// CacheDir returns the folder that holds downloaded models. It need not exist.
func CacheDir() string {
	return cmp.Or(pathFromEnv("HF_HUB_CACHE"), pathFromEnv("HUGGINGFACE_HUB_CACHE"), filepath.Join(hfHome(), "hub"))
}

// hfHome is under ~/.cache on every system, as it is for Python.
func hfHome() string {
	userCache := cmp.Or(pathFromEnv("XDG_CACHE_HOME"), expandHome("~/.cache"))
	return cmp.Or(pathFromEnv("HF_HOME"), filepath.Join(userCache, "huggingface"))
}

func endpoint() string {
	return cmp.Or(os.Getenv("HF_ENDPOINT"), defaultEndpoint)
}

func offline() bool {
	return slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(os.Getenv("HF_HUB_OFFLINE")))
}

// accessToken returns HF_TOKEN, or what `hf auth login` stored, or "".
func accessToken() string {
	if token := strings.TrimSpace(os.Getenv("HF_TOKEN")); token != "" {
		return token
	}
	stored, err := os.ReadFile(cmp.Or(pathFromEnv("HF_TOKEN_PATH"), filepath.Join(hfHome(), "token")))
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(stored))
}

// patience is how long a connection may stay silent.
func patience() time.Duration {
	limit, err := time.ParseDuration(os.Getenv("HF_HUB_DOWNLOAD_TIMEOUT") + "s")
	if err != nil || limit <= 0 {
		return defaultPatience
	}
	return limit
}

func pathFromEnv(variable string) string {
	return expandHome(os.ExpandEnv(os.Getenv(variable)))
}

func expandHome(path string) string {
	if path != "~" && !strings.HasPrefix(path, "~/") {
		return path
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return path
	}
	return filepath.Join(home, path[1:])
}
