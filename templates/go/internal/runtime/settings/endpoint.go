package settings

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/lazy"
	"terraform-provider-template/internal/runtime/transport"
)

var placeholder = lazy.Regexp(`\{[\w.-]+\}`)

// endpoint gives the base URL, or "" after reporting a fault.
func (v *values) endpoint() string { return v.baseURL("endpoint", v.decl.Endpoint) }

// baseURL gives the URL that an argument holds, or else its default, with its variables filled in.
func (v *values) baseURL(name, fallback string) string {
	// An empty variable in the configuration must not send a run to the default, which may be production.
	if !v.block[name].IsNull() && !v.inBlock(name) && v.environment(name) == "" {
		v.reject(name, "is empty. Give a URL, or leave it out")
		return ""
	}
	template := v.get(name)
	if template == "" {
		switch template = fallback; {
		case template == "":
			v.require(name, "This API has no default address.")
			return ""
		case strings.HasPrefix(template, "/"):
			v.require(name, fmt.Sprintf("This API has no default host. Its URL usually ends in %s.", template))
			return ""
		}
	}
	endpoint, ok := v.expand(name, template)
	if !ok {
		return ""
	}
	if _, err := transport.ParseEndpoint(endpoint); err != nil {
		if endpoint != template {
			err = fmt.Errorf("%w, once its variables are filled in", err)
		}
		v.reject(name, err.Error())
		return ""
	}
	return endpoint
}

// expand fills in the server variables of the named URL.
func (v *values) expand(name, template string) (expanded string, ok bool) {
	ok = true
	return placeholder().ReplaceAllStringFunc(template, func(match string) string {
		at := slices.IndexFunc(v.decl.Variables, func(variable api.Setting) bool {
			return match == "{"+wireName(variable)+"}" || match == "{"+variable.Name+"}"
		})
		if at < 0 {
			v.reject(name, fmt.Sprintf("holds %s, which no setting fills in. Set %s to a full URL", match, name))
			ok = false
			return match
		}
		variable := v.decl.Variables[at]
		value, valid := v.setting(variable)
		if value == "" && !slices.Contains(variable.Enum, "") {
			v.require(variable.Name, fmt.Sprintf("The %s needs a value for %s.", name, match))
			valid = false
		}
		ok = ok && valid
		return value
	}), ok
}

// setting gives the value of a server variable or a shared setting.
func (v *values) setting(setting api.Setting) (value string, valid bool) {
	value = v.get(setting.Name)
	if value != "" && len(setting.Enum) > 0 && !slices.Contains(setting.Enum, value) {
		v.reject(setting.Name, "must be one of: "+strings.Join(setting.Enum, ", "))
		return value, false
	}
	return cmp.Or(value, setting.Default), true
}

// followEndpoint moves a declared URL on the default endpoint's host to the configured
// one, so that the credentials of a private installation do not go to the public service.
func (v *values) followEndpoint(address, endpoint string) string {
	host, path := splitHost(address)
	usualHost, usualPath := splitHost(strings.TrimRight(v.decl.Endpoint, "/"))
	if host == "" || !strings.EqualFold(host, usualHost) {
		return address
	}
	if configuredHost, _ := splitHost(endpoint); strings.EqualFold(host, configuredHost) && strings.HasPrefix(address, "https:") && isCleartext(endpoint) {
		return address
	}
	if rest, ok := strings.CutPrefix(path, usualPath+"/"); ok && usualPath != "" {
		return strings.TrimRight(endpoint, "/") + "/" + rest
	}
	configured, err := url.Parse(strings.TrimSpace(endpoint))
	if err != nil {
		return address
	}
	return configured.Scheme + "://" + configured.Host + path
}

func originOf(address string) string {
	_, path := splitHost(address)
	return strings.ToLower(strings.TrimSuffix(address, path))
}

// splitHost works on templates, which are not valid URLs.
func splitHost(address string) (host, path string) {
	_, rest, ok := strings.Cut(address, "://")
	if !ok {
		return "", address
	}
	if at := strings.IndexByte(rest, '/'); at >= 0 {
		return rest[:at], rest[at:]
	}
	return rest, ""
}
