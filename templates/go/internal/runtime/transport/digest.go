package transport

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/icholy/digest"
)

// digestLogin is the source of HTTP digest authentication (RFC 7616), whose value depends on the request.
type digestLogin struct {
	Basic

	mutex sync.Mutex
	// idle holds, by origin, the challenges that no call is using. Servers want each one's counts in order.
	idle map[string][]*challenge
}

type challenge struct {
	*digest.Challenge
	count int
}

func (d *digestLogin) current(context.Context) (credential, error) { return d.held(), nil }
func (d *digestLogin) held() credential                            { return credential{name: "Authorization"} }
func (d *digestLogin) renew(credential) bool                       { return false }

func (c *call) digestLogin() *digestLogin {
	for _, source := range c.chosen {
		if login, ok := source.(*digestLogin); ok {
			return login
		}
	}
	return nil
}

// sign answers a challenge. With none, the request goes without, and its 401 brings one.
func (c *call) sign(request *http.Request) error {
	login := c.digestLogin()
	if login == nil {
		return nil
	}
	login.mutex.Lock()
	if idle := login.idle[origin(c.base)]; c.challenge == nil && len(idle) > 0 {
		c.challenge, login.idle[origin(c.base)] = idle[len(idle)-1], idle[:len(idle)-1]
	}
	login.mutex.Unlock()
	if c.challenge == nil {
		return nil
	}
	c.challenge.count++
	answer, err := digest.Digest(c.challenge.Challenge, digest.Options{
		Method: request.Method, URI: request.URL.RequestURI(), Count: c.challenge.count, Username: login.Username, Password: login.Password,
		GetBody: func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(c.request.Body)), nil },
	})
	if err == nil {
		request.Header.Set("Authorization", answer.String())
	}
	return err
}

// learnChallenge takes the challenge of a 401, and reports whether there was one.
func (c *call) learnChallenge(header http.Header) (bool, error) {
	if c.digestLogin() == nil {
		return false, nil
	}
	offers := slices.Clone(header.Values("WWW-Authenticate"))
	// One header may offer another scheme first.
	for i, offer := range offers {
		if at := strings.Index(offer, ", "+digest.Prefix); at >= 0 && !digest.IsDigest(offer) {
			offers[i] = offer[at+2:]
		}
	}
	c.challenge = nil
	if !slices.ContainsFunc(offers, digest.IsDigest) {
		return false, nil
	}
	found, err := digest.FindChallenge(http.Header{"Www-Authenticate": offers})
	if err != nil {
		return false, errors.New("the server asks for a kind of digest authentication that the provider lacks; " +
			"it has MD5, SHA-256 and SHA-512-256, without -sess")
	}
	c.challenge = &challenge{Challenge: found}
	return true, nil
}

// releaseChallenge spares a later call its 401.
func (c *call) releaseChallenge() {
	if login := c.digestLogin(); login != nil && c.challenge != nil {
		login.mutex.Lock()
		defer login.mutex.Unlock()
		login.idle[origin(c.base)] = append(login.idle[origin(c.base)], c.challenge)
	}
}
