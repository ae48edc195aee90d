package transport

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"
)

// TLS holds certificates and keys, each as PEM text or as the path of a PEM file.
type TLS struct {
	// CACertificate is trusted besides the system's authorities.
	CACertificate     string
	ClientCertificate string
	// ClientKey may be left out when ClientCertificate holds the key too.
	ClientKey string
	// Insecure accepts any certificate from the hosts that get credentials.
	Insecure bool
}

// network holds the connections.
type network struct {
	// identified shows the client certificate, and anonymous never does.
	identified, anonymous http.RoundTripper
	// wrapped, if set, stands in for identified.
	wrapped http.RoundTripper
	// onlyHost, if set, is the one host that may be reached.
	onlyHost string
}

func (n network) admit(address *url.URL) error {
	if n.onlyHost != "" && !strings.EqualFold(address.Host, n.onlyHost) {
		return fmt.Errorf("only %s may be called, and not %s", n.onlyHost, address.Host)
	}
	return nil
}

func (n network) send(request *http.Request, anonymously bool) (*http.Response, error) {
	switch err := n.admit(request.URL); {
	case err != nil:
		return nil, err
	case anonymously:
		return n.anonymous.RoundTrip(request)
	case n.wrapped != nil:
		return n.wrapped.RoundTrip(request)
	}
	return n.identified.RoundTrip(request)
}

// hangUp drops the connections that are not in use. Some servers close one without a word after
// a fault of their own, and a create that is sent on it just then is left in doubt.
func (n network) hangUp() {
	for _, pool := range []http.RoundTripper{n.identified, n.anonymous} {
		if pool, ok := pool.(*http.Transport); ok {
			pool.CloseIdleConnections()
		}
	}
}

func newNetwork(options TLS, known *secrets) (network, error) {
	roots, err := loadAuthorities(options.CACertificate)
	if err != nil {
		return network{}, err
	}
	identity, err := loadIdentity(options, known)
	if err != nil {
		return network{}, err
	}
	identified := &tls.Config{RootCAs: roots, InsecureSkipVerify: options.Insecure}
	if identity != nil {
		// With Certificates, crypto/tls would keep back one whose issuer the server does not list.
		identified.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return identity, nil }
	}
	return network{identified: newPool(identified), anonymous: newPool(&tls.Config{RootCAs: roots})}, nil
}

func newPool(config *tls.Config) *http.Transport {
	return &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: 15 * time.Second}).DialContext,
		TLSClientConfig:     config,
		TLSHandshakeTimeout: 15 * time.Second,
		ForceAttemptHTTP2:   true,
		HTTP2:               &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
		// The default of 2 would make Terraform's parallel calls dial again and again.
		MaxIdleConnsPerHost: 256,
		// Load balancers often drop a connection after a minute, and a create sent just then is left in doubt.
		IdleConnTimeout: 30 * time.Second,
	}
}

func loadAuthorities(setting string) (*x509.CertPool, error) {
	if setting == "" {
		return nil, nil
	}
	text, err := readPEM("CA certificate", setting)
	if err != nil {
		return nil, err
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	if !roots.AppendCertsFromPEM(text) {
		return nil, errors.New("the CA certificate holds no certificate in PEM form")
	}
	return roots, nil
}

func loadIdentity(options TLS, known *secrets) (*tls.Certificate, error) {
	if options.ClientCertificate == "" {
		if options.ClientKey != "" {
			return nil, errors.New("there is a client key but no client certificate")
		}
		return nil, nil
	}
	certificate, err := readPEM("client certificate", options.ClientCertificate)
	if err != nil {
		return nil, err
	}
	key, err := readPEM("client key", cmp.Or(options.ClientKey, options.ClientCertificate))
	if err != nil {
		return nil, err
	}
	known.Add(string(key))
	identity, err := tls.X509KeyPair(certificate, key)
	if err != nil {
		return nil, fmt.Errorf("the client certificate and the client key cannot be used: %w", err)
	}
	return &identity, nil
}

func readPEM(name, setting string) ([]byte, error) {
	if strings.Contains(setting, "-----BEGIN") {
		return []byte(setting), nil
	}
	text, err := readFile(setting)
	if err != nil {
		return nil, fmt.Errorf("the %s is neither PEM text nor a file that can be read: %w", name, err)
	}
	return text, nil
}

func readFile(path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	return text, withoutPath(err)
}

// withoutPath leaves the path out of an error: it may be the secret itself, given by mistake.
func withoutPath(err error) error {
	var located *os.PathError
	if errors.As(err, &located) {
		return located.Err
	}
	return err
}
