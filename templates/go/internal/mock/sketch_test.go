package mock

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

// sketch is an API in the making. Its operations are named "METHOD /path".
type sketch struct {
	operations []*Operation
	kinds      []*Kind
}

// schemaOf reads a schema that has the form of its values: {"name": "string", "tags": ["string"]}.
func schemaOf(text string) *Schema {
	var read func(v any) *Schema
	read = func(v any) *Schema {
		switch v := v.(type) {
		case value.Object:
			schema := &Schema{Type: "object", Properties: map[string]*Schema{}}
			for name, field := range v {
				schema.Properties[name] = read(field)
			}
			return schema
		case []any:
			return &Schema{Type: "array", Items: read(v[0])}
		case string:
			return &Schema{Type: v}
		}
		return nil
	}
	parsed, _ := value.Parse(text)
	return read(parsed)
}

// operation declares an operation, or changes its schemas. Either may be empty.
func (k *sketch) operation(id, takes, gives string) *Operation {
	operation := k.find(id)
	if operation == nil {
		method, path, _ := strings.Cut(id, " ")
		operation = &Operation{ID: id, Method: method, Path: path, Status: 200}
		for _, name := range newRoute(operation).names() {
			operation.Parameters = append(operation.Parameters, Parameter{Name: name, In: "path"})
		}
		k.operations = append(k.operations, operation)
	}
	if operation.Bodies, operation.Response = nil, schemaOf(gives); takes != "" {
		operation.Bodies = map[string]*Schema{"application/json": schemaOf(takes)}
	}
	return operation
}

func (k *sketch) find(id string) *Operation {
	for _, operation := range k.operations {
		if operation.ID == id {
			return operation
		}
	}
	return nil
}

// add gives a kind a step, whose path parameters are the identifiers of the same names.
func (kind *Kind) add(role string, operation *Operation) *Step {
	step := &Step{Role: role, Operation: operation.ID, Bindings: map[string]string{}, Answers: operation.Response != nil && role != "list"}
	for _, p := range operation.Parameters {
		step.Bindings[p.Name] = p.Name
	}
	kind.Steps = append(kind.Steps, step)
	return step
}

// collection is a kind whose objects the client names, with the usual calls.
type collection struct {
	*sketch
	*Kind
	create, list, read, update *Step
}

func pots(fields string) *collection {
	k := &sketch{}
	return k.collection("/pots", fields)
}

func (k *sketch) collection(path, fields string) *collection {
	name, item := &Place{"name"}, path+"/{name}"
	c := &collection{sketch: k, Kind: &Kind{Name: path, Keys: []string{"name"}, Identifiers: []Identifier{{Name: "name", Sent: name, Returned: name}}}}
	k.kinds = append(k.kinds, c.Kind)
	c.create = c.add("create", k.operation("POST "+path, fields, fields))
	c.list = c.add("list", k.operation("GET "+path, "", "["+fields+"]"))
	c.read = c.add("read", k.operation("GET "+item, "", fields))
	c.update = c.add("update", k.operation("PUT "+item, fields, fields))
	c.add("delete", k.operation("DELETE "+item, "", ""))
	c.read.Item = true
	return c
}

// play starts a server from the sketch's files, and goes through some exchanges.
func (k *sketch) play(t *testing.T, lines ...string) *Server {
	t.Helper()
	dir := t.TempDir()
	for name, content := range map[string]any{"spec.json": Spec{Version: 1, Operations: k.operations}, "behaviour.json": Behaviour{Version: 1, Objects: k.kinds}} {
		stub.ExpectError(t, os.WriteFile(filepath.Join(dir, name), []byte(value.JSON(content)), 0o600), "")
	}
	api, err := Load(dir)
	stub.ExpectError(t, err, "")
	s := api.NewServer()
	for _, line := range lines {
		exchange(t, s, line)
	}
	return s
}
