package mock

import (
	"fmt"
	"net/url"
	"slices"
	"testing"

	"terraform-provider-template/internal/runtime/testdata/random"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

func FuzzAKeyIsReadBackFromItsPath(f *testing.F) {
	random.Seed(f)
	var routes []*route
	for _, path := range []string{"/pots/{k}/soil", "/pots/{+k}:water", "/Pots('{k}')"} {
		routes = append(routes, newRoute(&Operation{Path: path}))
	}
	f.Fuzz(func(t *testing.T, start, end string) {
		key := start + "'" + end
		for _, route := range routes {
			if path := expand(route.Path, func(string) string { return key }); route.match(path)["k"] != key {
				t.Errorf("%q gives %s, which reads as %q", key, path, route.match(path))
			}
		}
	})
}

func TestTheOperationThatARequestMeans(t *testing.T) {
	k := &sketch{}
	k.operation("GET /pots/{name}", "", "")
	k.operation("GET /pots/mine", "", "")
	for _, action := range []string{"Water", "Feed"} {
		operation := k.operation("GET /"+action, "", "")
		operation.Path, operation.Parameters = "/", []Parameter{{Name: "Action", In: "query", Required: true, Schema: &Schema{Enum: []any{action}}}}
	}
	for kind, takes := range map[string]string{"clay": `{"kind": "string", "glaze": "string"}`, "tin": `{"kind": "string", "gauge": "integer"}`} {
		operation := k.operation("POST /"+kind, takes, "")
		operation.Path, operation.Bodies["application/json"].Properties["kind"].Enum = "/pots", []any{kind}
	}
	s := k.play(t)
	for line, want := range map[string]string{
		`GET /pots/a -> 200`:                                "GET /pots/{name}",
		`GET /pots/mine -> 200`:                             "GET /pots/mine",
		`GET /?Action=Feed -> 200`:                          "GET /Feed",
		`GET /?Action=Water -> 200`:                         "GET /Water",
		`POST /pots {"kind": "tin", "glaze": "red"} -> 200`: "POST /tin",
		`POST /pots {"glaze": "red"} -> 200`:                "POST /clay",
		// The other operation would take this, by dropping the field.
		`POST /pots {"gauge": "thin"} -> 422`: "",
	} {
		exchange(t, s, line)
		if all := s.Exchanges(); all[len(all)-1].Operation != want {
			t.Errorf("%s went to %q", line, all[len(all)-1].Operation)
		}
	}
}

func TestWhatARequestMustBring(t *testing.T) {
	k := &sketch{}
	operation := k.operation("POST /pots", pot, "")
	operation.Credentials = [][]Credential{{{In: "header", Name: "X-Key", Prefix: "key-"}, {In: "cookie", Name: "session"}}, {{In: "query", Name: "token"}}}
	operation.Parameters = []Parameter{{Name: "X-Bed", In: "header", Required: true, Schema: &Schema{Type: "integer"}}}
	k.play(t,
		`POST /pots X-Bed=1 X-Key=key-1 Cookie=session=s {} -> 200`, `POST /pots?token=t X-Bed=1 {} -> 200`,
		`POST /pots X-Bed=1 X-Key=key-1 {} -> 401`, `POST /pots X-Bed=1 X-Key=other-1 Cookie=session=s {} -> 401`,
		`POST /pots?token=t {} -> 400 X-Bed is required`, `POST /pots?token=t X-Bed=one {} -> 400 X-Bed is not valid`,
		`POST /pots?token=t X-Bed=1 Content-Type=text/plain {} -> 415`)
}

func TestAFormIsReadAsItsSchemaHasIt(t *testing.T) {
	c := pots(`{"name": "string", "size": "integer", "tags": ["string"], "rim": {"wide": "boolean", "marks": ["integer"]}}`)
	create := c.find("POST /pots")
	create.Bodies = map[string]*Schema{"application/x-www-form-urlencoded": create.Response}
	// The "&" keeps the body from being read as a header.
	const post = "POST /pots Content-Type=application/x-www-form-urlencoded &"
	c.play(t,
		post+`name=7&size=7&tags=x&rim[wide]=true&rim[marks][0]=1&rim[marks][1]=2 -> 200 {"name":"7","rim":{"marks":[1,2],"wide":true},"size":7,"tags":["x"]}`,
		post+`name=b&tags=x&tags=y -> 200 "tags":["x","y"]`, post+`name=c&size=large -> 422`)
}

func TestAUnionTakesAnyOfItsAlternativesAndNoMore(t *testing.T) {
	c := pots(pot)
	clay, tin := schemaOf(`{"name": "string", "glaze": "string"}`), schemaOf(`{"name": "string", "gauge": "integer"}`)
	clay.Required, tin.Required = []string{"glaze"}, []string{"gauge"}
	create := c.find("POST /pots")
	create.Response = &Schema{AnyOf: []*Schema{clay, tin}}
	create.Bodies["application/json"] = create.Response
	c.play(t, `POST /pots {"name": "a", "gauge": 2, "other": 1} -> 200 {"gauge":2,"name":"a"}`, `POST /pots {"name": "b", "glaze": "red"} -> 200`, `POST /pots {"name": "c"} -> 422`)
}

func TestThePagesOfAListHoldEachObjectOnce(t *testing.T) {
	for _, paging := range []Paging{
		{By: "page", Parameter: "at"}, {By: "page", Parameter: "at", FromZero: true}, {By: "offset", Parameter: "at"}, {By: "cursor", Parameter: "at"}, {By: "next-link"},
	} {
		c := pots(pot)
		c.operation("GET /pots", "", `{"items": [`+pot+`]}`)
		paging.SizeParameter, paging.Next, paging.Total = "size", Place{"next"}, Place{"total"}
		c.list.Unwrap, c.list.Paging = Place{"items"}, &paging
		api := c.play(t).API
		random.Some(t, 12, func(r *random.Source) {
			s, size := api.NewServer(), r.IntN(30)
			var made, listed []any
			for i := range r.IntN(60) {
				made = append(made, fmt.Sprint("p", i))
				exchange(t, s, fmt.Sprintf(`POST /pots {"name": %q} -> 200`, made[i]))
			}
			for address := fmt.Sprint("/pots?size=", size); address != "" && len(listed) <= len(made); {
				page := stub.Object(exchange(t, s, fmt.Sprintf(`GET %s -> 200 "total":%d}`, address, len(made))).Body.String())
				items := value.Elements(page["items"])
				if len(items) > pageSize || size > 0 && len(items) > size {
					r.Fatalf("%s has %d objects", address, len(items))
				}
				for _, item := range items {
					listed = append(listed, value.Fields(item)["name"])
				}
				if address = value.Text(page["next"]); address != "" && paging.By != "next-link" {
					address = fmt.Sprintf("/pots?size=%d&at=%s", size, url.QueryEscape(address))
				}
			}
			if !slices.Equal(listed, made) {
				r.Fatalf("%+v lists %v of %d", paging, listed, len(made))
			}
		})
	}
}

// An assigned key comes back in a path, where the mock holds it to the same schema.
func TestMadeUpKeysFitTheirSchemaAndDiffer(t *testing.T) {
	for _, text := range []string{
		`{"type": "string"}`, `{"type": "string", "limits": {"minLength": 12}}`, `{"type": "integer", "limits": {"minimum": 500}}`,
		`{"type": "string", "format": "uuid"}`, `{"type": "string", "format": "email"}`, `{"type": "string", "format": "ipv4"}`, `{"type": "string", "format": "ipv6"}`,
		`{"type": "string", "pattern": "^PT[0-9a-f]{32}$"}`, `{"type": "string", "pattern": "^(pot|jar)_\\w+(-x)?$"}`, `{"anyOf": [{"type": "integer"}, {"type": "string"}]}`,
	} {
		schema, s, seen := &Schema{}, (&sketch{}).play(t), map[any]bool{}
		stub.ExpectError(t, value.Unmarshal([]byte(text), schema), "")
		for serial := 1; serial <= 300; serial++ {
			key := s.spec.sample(schema, serial, 0)
			if err := s.validator.check(schema, key, false); err != nil || seen[key] {
				t.Fatalf("%s gives %v as number %d (%v)", text, key, serial, err)
			}
			seen[key] = true
		}
	}
}
