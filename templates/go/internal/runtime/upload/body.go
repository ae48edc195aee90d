package upload

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/textproto"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// Marshal builds a body that is one file, or multipart. It is held in memory, so that a retry sends the same bytes.
func (files Files) Marshal(call *api.Call, document any) (body []byte, mediaType string, err error) {
	var buffer bytes.Buffer
	if call.Body == api.FileBody {
		mediaType, err = files.writeWhole(&buffer, call, document)
	} else {
		mediaType, err = files.writeForm(&buffer, call, value.Fields(document))
	}
	if err != nil {
		return nil, "", fmt.Errorf("nothing was uploaded: %w", err)
	}
	return buffer.Bytes(), mediaType, nil
}

func (files Files) writeWhole(w io.Writer, call *api.Call, document any) (string, error) {
	if found := files.in(document); len(found) == 1 {
		return found[0].mediaType(cmp.Or(call.ContentType, "application/octet-stream")), found[0].check(w)
	}
	// The field may have been declared a string.
	text, isText := document.(string)
	if !isText {
		return "", errors.New("the request is one file, and none is configured")
	}
	_, err := io.WriteString(w, text)
	return file{}.mediaType(call.ContentType), err
}

func (files Files) writeForm(w io.Writer, call *api.Call, fields value.Object) (string, error) {
	f := &form{Writer: multipart.NewWriter(w), files: files, types: call.Parts, styles: call.Fields}
	if err := f.object("", fields); err != nil {
		return "", err
	}
	mediaType := f.FormDataContentType()
	if call.Body == api.Multipart && call.ContentType != "" {
		mediaType = call.ContentType + "; boundary=" + f.Boundary()
	}
	return mediaType, f.Close()
}

type form struct {
	*multipart.Writer
	files  Files
	types  map[string]string
	styles []api.Param
}

// object writes the files last, since a server that streams them needs the other fields first.
func (f *form) object(prefix string, fields value.Object) error {
	for _, withFiles := range []bool{false, true} {
		for _, name := range value.Names(fields) {
			v := fields[name]
			if prefix != "" {
				name = prefix + "[" + name + "]"
			}
			if f.files.AreIn(v) != withFiles {
				continue
			}
			if err := f.field(name, v); err != nil {
				return err
			}
		}
	}
	return nil
}

// field repeats the name for a list, and writes an object as JSON unless it has a file in it.
func (f *form) field(name string, v any) error {
	stated, _, _ := strings.Cut(f.types[name], ",")
	fields, isObject := v.(value.Object)
	elements, isList := v.([]any)
	found := f.files.in(v)
	style, hasStyle := wire.FieldOf(f.styles, name)
	var errs []error
	switch {
	case hasStyle && style.Style != api.Stringified && !f.files.AreIn(v):
		for _, pair := range wire.Pairs(style, v) {
			errs = append(errs, f.text(pair.Name, "", pair.Text()))
		}
	case len(found) > 0:
		for _, one := range found {
			part, err := f.part(name, cmp.Or(one.text(filename), name), one.mediaType(f.types[name]))
			if err != nil {
				return err
			}
			errs = append(errs, one.check(part))
		}
	case isObject && (f.files.AreIn(v) || strings.Contains(stated, "urlencoded")):
		return f.object(name, fields)
	case isList && !strings.Contains(stated, "json"):
		for _, element := range elements {
			errs = append(errs, f.field(name, element))
		}
	case isObject || isList:
		return f.text(name, cmp.Or(stated, "application/json"), value.JSON(v))
	case strings.Contains(stated, "*"):
		return f.text(name, "", value.Text(v))
	default:
		return f.text(name, stated, value.Text(v))
	}
	return errors.Join(errs...)
}

func (f *form) text(name, mediaType, text string) error {
	part, err := f.part(name, "", mediaType)
	if err == nil {
		_, err = io.WriteString(part, text)
	}
	return err
}

// Quotes and line breaks are written as browsers write them, since some servers refuse the escapes of package multipart.
var quoted = strings.NewReplacer(`\`, `\\`, `"`, "%22", "\r", "%0D", "\n", "%0A")

func (f *form) part(name, filename, mediaType string) (io.Writer, error) {
	disposition := `form-data; name="` + quoted.Replace(name) + `"`
	if filename != "" {
		disposition += `; filename="` + quoted.Replace(filename) + `"`
	}
	header := textproto.MIMEHeader{"Content-Disposition": {disposition}}
	if strings.ContainsAny(mediaType, "\r\n") {
		return nil, fmt.Errorf("the content type of %s holds a line break", name)
	} else if mediaType != "" {
		header.Set("Content-Type", mediaType)
	}
	return f.CreatePart(header)
}
