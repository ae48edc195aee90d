// Package upload reads the files that a configuration names, and builds the bodies that carry them.
// The rest of the runtime sees a file only as a mark: a string that changes when the upload would.
package upload

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"os"
	"path/filepath"
	"strings"

	"terraform-provider-template/internal/runtime/value"
)

// The fields of a file.
const (
	source        = "source"
	content       = "content"
	contentBase64 = "content_base64"
	filename      = "filename"
	contentType   = "content_type"
	digest        = "sha256"
)

// file is the value of one file's attribute.
type file value.Object

func (f file) text(name string) string {
	text, _ := f[name].(string)
	return text
}

// isLocated reports whether it is known where the bytes are.
func (f file) isLocated() bool {
	return value.IsKnown([]any{f[source], f[content], f[contentBase64]})
}

func (f file) copyTo(w io.Writer) error {
	switch {
	case f[source] != nil:
		return copyPath(w, f.text(source))
	case f[contentBase64] != nil:
		if _, err := io.Copy(w, base64.NewDecoder(base64.StdEncoding, strings.NewReader(f.text(contentBase64)))); err != nil {
			return errors.New("content_base64 is not base64")
		}
		return nil
	}
	_, err := io.WriteString(w, f.text(content))
	return err
}

func copyPath(w io.Writer, path string) error {
	// A pipe or a device may never end, and does not give the same bytes twice.
	info, err := os.Stat(path)
	switch {
	case path == "":
		return errors.New("source is empty")
	case errors.Is(err, fs.ErrNotExist):
		return missing(path)
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file", path)
	}
	opened, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = opened.Close() }()
	_, err = io.Copy(w, opened)
	return err
}

// missing is the error for a path at which there is no file.
type missing string

func (path missing) Error() string { return fmt.Sprintf("the file %s does not exist", string(path)) }

// sum copies the bytes, and returns their SHA-256.
func (f file) sum(w io.Writer) (string, error) {
	hash := sha256.New()
	if err := f.copyTo(io.MultiWriter(w, hash)); err != nil {
		return "", err
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), nil
}

// check copies the bytes, and fails unless they are those that state is going to name.
func (f file) check(w io.Writer) error {
	sum, err := f.sum(w)
	if err == nil && sum != f.text(digest) {
		return fmt.Errorf("%s has the SHA-256 %s, and not %s", cmp.Or(f.text(source), "the content"), sum, f.text(digest))
	}
	return err
}

// mediaType picks one of those that the API accepts, which may be patterns, or none.
func (f file) mediaType(accepted string) string {
	if stated := f.text(contentType); stated != "" {
		return stated
	}
	usual, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(cmp.Or(f.text(filename), f.text(source)))), ";")
	first := ""
	for one := range strings.SplitSeq(accepted, ",") {
		one = strings.TrimSpace(one)
		prefix, _, isPattern := strings.Cut(one, "*")
		switch {
		case usual != "" && (one == usual || one == "" || isPattern && strings.HasPrefix(usual, prefix)):
			return usual
		case !isPattern:
			first = cmp.Or(first, one)
		}
	}
	return cmp.Or(first, "application/octet-stream")
}
