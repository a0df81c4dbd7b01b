package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const maxRedirects = 10

var errRedirectLoop = errors.New("the hub redirects in a circle")

// remote is one model on the hub.
type remote struct {
	repo     string
	endpoint *url.URL
	token    string
	patience time.Duration
}

// remoteFile is what the hub says of a file before it is downloaded.
type remoteFile struct {
	name, commit string
	hash         string // SHA-256 for a large file, else Git's SHA-1
	size         int64  // 0 if not announced
}

func newRemote(repo string) (remote, error) {
	address, err := url.Parse(strings.TrimRight(endpoint(), "/"))
	if err != nil || address.Host == "" || (address.Scheme != "http" && address.Scheme != "https") {
		return remote{}, fmt.Errorf("HF_ENDPOINT must be an address like %s", defaultEndpoint)
	}
	return remote{repo: repo, endpoint: address, token: accessToken(), patience: patience()}, nil
}

// describe asks for a file's commit, hash and size. The hub puts those of a
// large file on its redirect to a storage host, so that one is not followed.
func (r remote) describe(ctx context.Context, revision, name string) (remoteFile, error) {
	response, err := r.send(ctx, http.MethodHead, revision, name, 0)
	if err != nil {
		return remoteFile{}, err
	}
	defer response.Body.Close()

	header := response.Header
	etag := cmp.Or(header.Get("X-Linked-Etag"), header.Get("ETag"))
	file := remoteFile{
		name:   name,
		commit: header.Get("X-Repo-Commit"),
		hash:   strings.Trim(strings.TrimPrefix(etag, "W/"), `"`),
	}
	if !commitPattern.MatchString(file.commit) || !hashPattern.MatchString(file.hash) {
		return remoteFile{}, fmt.Errorf("%s does not answer as a model hub does: it gave no valid commit and hash", r.endpoint.Host)
	}
	if size, err := strconv.ParseUint(header.Get("X-Linked-Size"), 10, 63); err == nil {
		file.size = int64(size)
	} else if response.StatusCode == http.StatusOK {
		file.size = max(response.ContentLength, 0)
	}
	return file, nil
}

// send makes one request, for the bytes from offset on, and explains a refusal.
// The request is abandoned whenever the server is silent for too long.
func (r remote) send(ctx context.Context, method, revision, name string, offset int64) (*http.Response, error) {
	path := (&url.URL{Path: name}).EscapedPath()
	address := fmt.Sprintf("%s/%s/resolve/%s/%s", r.endpoint, r.repo, url.PathEscape(revision), path)
	request, err := http.NewRequestWithContext(ctx, method, address, http.NoBody)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "reins")
	request.Header.Set("Accept-Encoding", "identity") // sizes and ranges must be those of the file
	if r.token != "" {
		request.Header.Set("Authorization", "Bearer "+r.token)
	}
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	client := http.Client{Transport: impatientTransport{r.patience}, CheckRedirect: r.redirect}
	response, err := client.Do(request)
	if errors.Is(err, errRedirectLoop) {
		return nil, errRedirectLoop
	}
	if err != nil {
		return nil, r.unreachable(ctx, err)
	}
	if response.StatusCode >= http.StatusBadRequest {
		defer response.Body.Close()
		return nil, r.refusal(response, revision)
	}
	return response, nil
}

// redirect keeps the token to the hub's own scheme, host and port; net/http
// alone would pass it to subdomains and other ports.
func (r remote) redirect(next *http.Request, via []*http.Request) error {
	if len(via) >= maxRedirects {
		return errRedirectLoop
	}
	if next.URL.Scheme == r.endpoint.Scheme && next.URL.Host == r.endpoint.Host {
		return nil
	}
	next.Header.Del("Authorization")
	if next.Method == http.MethodHead && next.Response.Header.Get("X-Repo-Commit") != "" {
		return http.ErrUseLastResponse
	}
	return nil
}

func (r remote) refusal(response *http.Response, revision string) error {
	status, code := response.StatusCode, response.Header.Get("X-Error-Code")
	switch {
	case code == "RevisionNotFound":
		return fmt.Errorf("revision %s was %w on %s", revision, ErrNotFound, r.endpoint.Host)
	case status == http.StatusNotFound:
		return fmt.Errorf("%w on %s", ErrNotFound, r.endpoint.Host)
	case code == "GatedRepo":
		return errors.New("the model is gated: accept its terms on the hub and set HF_TOKEN")
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		// The hub answers 401 for a model that does not exist, too.
		return fmt.Errorf("%w on %s, or private (status %d): check the name and HF_TOKEN", ErrNotFound, r.endpoint.Host, status)
	case status == http.StatusTooManyRequests || status >= http.StatusInternalServerError:
		return fmt.Errorf("%w (%s answered with status %d): try again later", ErrUnreachable, r.endpoint.Host, status)
	default:
		return fmt.Errorf("%s answered with status %d", r.endpoint.Host, status)
	}
}

// unreachable explains a network failure by its root cause alone: the outer
// errors repeat the address, which after a redirect holds a signature.
func (r remote) unreachable(ctx context.Context, cause error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	for errors.Unwrap(cause) != nil {
		cause = errors.Unwrap(cause)
	}
	return fmt.Errorf("%w (%s: %w): check the network, or give a local folder as the model", ErrUnreachable, r.endpoint.Host, cause)
}
