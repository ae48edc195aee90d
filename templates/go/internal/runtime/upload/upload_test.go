package upload

import (
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

func TestMediaType(t *testing.T) {
	for _, c := range []struct{ name, accepted, want string }{
		{"a.png", "", "image/png"},
		{"a.png", "image/*", "image/png"},
		{"a.png", "image/jpeg, image/png", "image/png"},
		{"a.png", "application/octet-stream", "application/octet-stream"},
		{"a", "image/*, image/jpeg", "image/jpeg"},
		{"a", "", "application/octet-stream"},
	} {
		if got := (file{filename: c.name}).mediaType(c.accepted); got != c.want {
			t.Errorf("%s among %q is %s, want %s", c.name, c.accepted, got, c.want)
		}
	}
}

func TestBadFiles(t *testing.T) {
	a := &api.Attribute{Name: "logo"}
	for want, config := range map[string]value.Object{
		"is not a regular file": {source: t.TempDir()},
		"source is empty":       {source: ""},
		"is not base64":         {contentBase64: "%%%"},
	} {
		_, err := Plan(a, config, nil)
		stub.ExpectError(t, err, want)
	}
	for want, config := range map[string]value.Object{
		"has the SHA-256":    {content: "new", digest: "old"},
		"holds a line break": {content: "", contentType: "a/b\r\nc: d"},
	} {
		settled, _ := Settle(a, config)
		files := Files{}
		_, _, err := files.Marshal(&api.Call{Body: api.Multipart}, value.Object{"logo": files.Add(settled)})
		stub.ExpectError(t, err, want)
	}
}
