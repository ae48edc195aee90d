package transport

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"terraform-provider-template/internal/runtime/api"
)

// maxStaleChallenges bounds the repeats of a request whose digest was right, but came too late.
const maxStaleChallenges = 3

// Credentials go with the calls that take them. The first to claim a place in a request keeps it.
type Credentials struct {
	Tokens        []Token
	OAuth2        *OAuth2
	Basic, Digest *Basic
	// Reach is by the names that routes use.
	Reach map[string]api.Reach
}

// Token is a bearer token or an API key.
type Token struct {
	// Setting is the name by which routes take it.
	Setting string
	In      Place
	Name    string
	// Prefix stands before the value, unless the value has it already.
	Prefix string
	Value  string
	// File, instead of Value, is read for every request, so that another program can renew it.
	File string
}

// Place is the part of a request that carries a Token.
type Place int

// The places for a Token.
const (
	InHeader Place = iota
	InQuery
	InCookie
)

// Basic is a login, for HTTP basic or digest authentication.
type Basic struct{ Username, Password string }

// source supplies one credential.
type source interface {
	// current gives the credential to send now.
	current(context.Context) (credential, error)
	// held gives the latest credential without waiting. It always has its place and name.
	held() credential
	// renew is told of a credential that got a 401, and reports whether another can be had.
	renew(refused credential) bool
}

// credential is a value ready to be sent. One that never changes is its own source.
type credential struct {
	in          Place
	name, value string
	// secret is the value without its prefix.
	secret string
}

func (c credential) current(context.Context) (credential, error) { return c, nil }
func (c credential) held() credential                            { return c }
func (c credential) renew(credential) bool                       { return false }

func (c credential) attach(request *http.Request) {
	if c.value == "" {
		return
	}
	switch c.in {
	case InHeader:
		request.Header.Set(c.name, c.value)
	case InQuery:
		addParameters(request.URL, url.Values{c.name: {c.value}})
	case InCookie:
		addCookie(request.Header, c.name+"="+c.value)
	}
}

func addCookie(header http.Header, cookie string) {
	header.Set("Cookie", strings.Join(append(header.Values("Cookie"), cookie), "; "))
}

func (c *Client) newSources(given Credentials) ([]namedSource, error) {
	var all []namedSource
	for _, token := range given.Tokens {
		source, err := newTokenSource(token, c.secrets)
		if err != nil {
			return nil, err
		}
		all = append(all, namedSource{source, token.Setting})
	}
	if given.OAuth2 != nil {
		source, err := newGrant(c, *given.OAuth2)
		if err != nil {
			return nil, err
		}
		all = append(all, namedSource{source, api.OAuth2Name})
	}
	if basic := given.Basic; basic != nil {
		pair := base64.StdEncoding.EncodeToString([]byte(basic.Username + ":" + basic.Password))
		c.secrets.Add(pair, basic.Password)
		// Some APIs take their key as the username, with no password or a stand-in such as "x".
		if len(basic.Password) <= 1 {
			c.secrets.Add(basic.Username)
		}
		all = append(all, namedSource{credential{name: "Authorization", value: "Basic " + pair, secret: pair}, api.BasicName})
	}
	if login := given.Digest; login != nil {
		c.secrets.Add(login.Password)
		all = append(all, namedSource{&digestLogin{Basic: *login, idle: map[string][]*challenge{}}, api.DigestName})
	}
	return all, nil
}

func newTokenSource(token Token, known *secrets) (source, error) {
	if token.File == "" {
		return token.credential(token.Value, known)
	}
	file := &tokenFile{token: token, known: known}
	_, err := file.read()
	return file, err
}

func (t Token) credential(text string, known *secrets) (credential, error) {
	text = strings.TrimSpace(text)
	c := credential{in: t.In, name: t.Name, value: t.Prefix + text, secret: text}
	// A token has no spaces, so a word before one is a scheme that the user typed.
	if _, rest, ok := strings.Cut(text, " "); ok && strings.HasSuffix(t.Prefix, " ") {
		c.value, c.secret = text, strings.TrimSpace(rest)
	} else if rest, ok := strings.CutPrefix(text, t.Prefix); ok {
		c.value, c.secret = text, rest
	}
	known.addHeader(c.secret)
	if t.In == InQuery {
		return c, nil
	}
	if t.In == InCookie && strings.Contains(c.value, ";") {
		return c, fmt.Errorf("the value for the cookie %s holds a semicolon", t.Name)
	}
	if t.In == InCookie {
		return c, checkHeader("Cookie", c.value)
	}
	return c, checkHeader(t.Name, c.value)
}

// tokenFile is a Token that another program keeps up to date.
type tokenFile struct {
	token Token
	known *secrets

	mutex  sync.Mutex
	latest credential
}

func (f *tokenFile) read() (credential, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	text, err := readFile(f.token.File)
	if err == nil && strings.TrimSpace(string(text)) == "" {
		err = errors.New("it is empty")
	}
	var read credential
	if err == nil {
		read, err = f.token.credential(string(text), f.known)
	}
	if err != nil {
		return f.latest, fmt.Errorf("the token file cannot be used: %w", err)
	}
	f.latest = read
	return read, nil
}

// current keeps to the last token while the file is missing or empty, as it is while being replaced.
func (f *tokenFile) current(context.Context) (credential, error) {
	latest, _ := f.read()
	return latest, nil
}

func (f *tokenFile) held() credential {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.latest
}

func (f *tokenFile) renew(refused credential) bool {
	latest, _ := f.read()
	return latest != refused
}

// authenticate gathers the credentials for the next attempt.
func (c *call) authenticate(ctx context.Context) error {
	c.sent = nil
	if c.away {
		return nil
	}
	for _, source := range c.chosen {
		credential, err := source.current(ctx)
		if err != nil {
			return err
		}
		c.sent = append(c.sent, credential)
	}
	return nil
}

// renew reports whether another attempt after a 401 would carry other credentials.
func (c *call) renew(refusal *answer, earlier int) (bool, error) {
	renewed, err := c.learnChallenge(refusal.header)
	if earlier > 0 {
		return renewed && c.challenge.Stale && earlier <= maxStaleChallenges, err
	}
	for i, source := range c.chosen {
		renewed = source.renew(c.sent[i]) || renewed
	}
	return renewed, err
}
