package transport

import (
	"bytes"
	"io"
	"mime"
	"mime/multipart"

	"terraform-provider-template/internal/runtime/secret"
	"terraform-provider-template/internal/runtime/value"
)

// withoutUpload takes out of a server's message what it quotes of the files and the fields that were sent.
func withoutUpload(message string, request Request) string {
	_, parameters, _ := mime.ParseMediaType(request.Header.Get("Content-Type"))
	if parameters["boundary"] == "" {
		return secret.WithoutQuotes(message, request.Body)
	}
	fields := value.Object{}
	parts := multipart.NewReader(bytes.NewReader(request.Body), parameters["boundary"])
	for part, err := parts.NextRawPart(); err == nil; part, err = parts.NextRawPart() {
		content, _ := io.ReadAll(part)
		if part.FileName() != "" {
			message = secret.WithoutQuotes(message, content)
			continue
		}
		var field any = string(content)
		if document, err := decodeJSON(content); err == nil && looksLikeJSON(content) {
			field = document
		}
		fields[part.FormName()] = append(value.Elements(fields[part.FormName()]), field)
	}
	return secret.NameValues(message, fields)
}
