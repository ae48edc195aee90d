package transport

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	cacheFormat   = 1
	lockPollDelay = 20 * time.Millisecond
)

// TokenCache is where the successors of a refresh token outlive the process.
type TokenCache struct {
	// File is the user's choice, and any fault with it is an error.
	File string
	// Folder is used without one, if it can be. Each configured token has a file of its own there.
	Folder string
}

// cacheDocument is a cache's file. Its keys are hashes of a server, a client and a configured refresh token.
type cacheDocument struct {
	Format int                    `json:"refresh_token_cache"`
	Tokens map[string]issuedToken `json:"tokens"`
}

// issuedToken is what a grant gives. A cache keeps the access token too, as some servers revoke it when another process refreshes.
type issuedToken struct {
	Refresh  string    `json:"refresh_token"`
	Access   string    `json:"access_token,omitempty"`
	Audience string    `json:"audience,omitempty"`
	RenewAt  time.Time `json:"renew_at,omitzero"`
}

// cacheEntry is one token's place in a file that no other process can use until it is closed.
type cacheEntry struct {
	path, key string
	lock      *flock.Flock
	document  cacheDocument
}

// open waits for the entry of a configured token. A token that the user configures anew has none yet.
func (c TokenCache) open(ctx context.Context, server, client, configured string) (*cacheEntry, error) {
	e := &cacheEntry{path: c.File, key: fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", server, client, configured)))}
	if c.File == "" && c.Folder == "" {
		return nil, errors.New("the user has no cache folder")
	}
	if c.File == "" {
		e.path = filepath.Join(c.Folder, "refresh-token-"+e.key+".json")
	}
	// The rename would replace a link, and not the file behind it.
	if target, err := filepath.EvalSymlinks(e.path); err == nil {
		e.path = target
	}
	if info, err := os.Stat(e.path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	if err := os.MkdirAll(filepath.Dir(e.path), 0o700); err != nil {
		return nil, withoutPath(err)
	}
	e.lock = flock.New(e.path+".lock", flock.SetPermissions(0o600))
	if _, err := e.lock.TryLockContext(ctx, lockPollDelay); err != nil {
		return nil, withoutPath(err)
	}
	if err := e.read(c.File == ""); err != nil {
		e.close()
		return nil, err
	}
	return e, nil
}

func (e *cacheEntry) read(isOwn bool) error {
	text, err := readFile(e.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	isCache := json.Unmarshal(text, &e.document) == nil && e.document.Format == cacheFormat
	if !isCache && !isOwn && len(bytes.TrimSpace(text)) > 0 {
		return errors.New("it holds something else, which is not overwritten")
	}
	if !isCache || e.document.Tokens == nil {
		e.document = cacheDocument{Format: cacheFormat, Tokens: map[string]issuedToken{}}
	}
	return nil
}

func (e *cacheEntry) token() issuedToken { return e.document.Tokens[e.key] }

// save replaces the file in one step, so that a crash leaves either token whole.
func (e *cacheEntry) save(token issuedToken) error {
	e.document.Tokens[e.key] = token
	// A temporary file has the mode 0600.
	file, err := os.CreateTemp(filepath.Dir(e.path), filepath.Base(e.path)+".*")
	if err != nil {
		return withoutPath(err)
	}
	err = errors.Join(json.NewEncoder(file).Encode(e.document), file.Sync(), file.Close())
	if err == nil {
		err = os.Rename(file.Name(), e.path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return withoutPath(err)
}

func (e *cacheEntry) close() { _ = e.lock.Close() }
