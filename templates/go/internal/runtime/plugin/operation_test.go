package plugin

import (
	"errors"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/tfvalue"
	"terraform-provider-template/internal/runtime/value"
)

func TestAnEphemeralResourceIsRevoked(t *testing.T) {
	const issue, revoke = `POST /passes {"door":"back"}`, "\nDELETE /passes/p1"
	for name, test := range map[string]struct{ config, answer, fails, writes string }{
		"when it is closed":             {`{"door": "back"}`, `201 {"id": "p1", "code": "quince-7", "work": {"status": "done"}}`, "", issue + revoke},
		"at once if it fails to open":   {`{"door": "back"}`, `201 {"id": "p1", "work": {"status": "failed"}}`, "Cannot open shed_pass", issue + revoke},
		"but not if nothing was issued": {`{"door": "back"}`, `403`, "Cannot open shed_pass", issue},
		"or asked for":                  {`{"door": ""}`, `201`, "door must be at least 1", ""},
	} {
		stub.Run(t, name, func(t *testing.T) {
			job := &api.Job{At: "work", Poll: "/work", Status: "status", Done: []string{"done"}, Failed: []string{"failed"}}
			backend := stub.Serve(t, `POST /passes -> `+test.answer, `DELETE /passes/p1 -> 204`)
			tf := connected(t, &api.Provider{Name: "shed", Ephemerals: []*api.Resource{{
				Name: "pass", Keys: []string{"id"},
				Create:     []api.Call{{Method: "POST", Path: "/passes", Body: api.JSONBody, Job: job}},
				Delete:     &api.Call{Method: "DELETE", Path: "/passes/{id}"},
				Attributes: []api.Attribute{{Name: "id", Is: api.Output}, {Name: "door", Is: api.Required, Min: "1"}, {Name: "code", Is: api.Output | api.Sensitive}},
			}}}, &hook.Provider{}, backend, `{}`)

			result, err := tf.openAndClose("shed_pass", test.config)
			if stub.ExpectError(t, err, test.fails); err == nil {
				stub.ExpectJSON(t, result, `{"id": "p1", "door": "back", "code": "quince-7"}`)
			}
			if backend.Writes() != test.writes {
				t.Errorf("sent:\n%s", backend.Writes())
			}
		})
	}
}

func (tf *terraform) openAndClose(typeName, config string) (value.Object, error) {
	ctx, of := tf.t.Context(), tf.schemas.EphemeralResourceSchemas[typeName].ValueType()
	encoded := encode(of, valuesIn(config))
	valid := must(tf.server.ValidateEphemeralResourceConfig(ctx, &tfprotov6.ValidateEphemeralResourceConfigRequest{TypeName: typeName, Config: encoded}))
	if err := tf.outcome(valid.Diagnostics); err != nil {
		return nil, err
	}
	opened := must(tf.server.OpenEphemeralResource(ctx, &tfprotov6.OpenEphemeralResourceRequest{TypeName: typeName, Config: encoded}))
	if err := tf.outcome(opened.Diagnostics); err != nil {
		return nil, err
	}
	closed := must(tf.server.CloseEphemeralResource(ctx, &tfprotov6.CloseEphemeralResourceRequest{TypeName: typeName, Private: opened.Private}))
	return decode(of, opened.Result), tf.outcome(closed.Diagnostics)
}

func TestAnActionTakesItsSecretsApart(t *testing.T) {
	backend := stub.Serve(t, `POST /tools/t1/start -> 204`, `POST /tools/t2/start -> 400 {"message": "quince-7 is wrong"}`)
	tf := connected(t, &api.Provider{Name: "shed", Actions: []*api.Resource{{
		Name:       "start",
		Create:     []api.Call{{Method: "POST", Path: "/tools/{tool}/start", Body: api.JSONBody}},
		Attributes: []api.Attribute{{Name: "tool", Is: api.Required | api.InParentPath}, stringMap("motor", api.Optional)},
	}}}, &hook.Provider{}, backend, `{}`)

	stub.ExpectError(t, tf.invoke("shed_start", `{"tool": "t1", "motor": {"password": "quince-7"}}`), `secret_values = { "motor.password" = `)
	stub.ExpectError(t, tf.invoke("shed_start", `{"tool": "t1", "motor": {"mode": "slow"}, "secret_values": {"motor.password": "quince-7"}}`), "")
	if want := `POST /tools/t1/start {"motor":{"mode":"slow","password":"quince-7"}}`; backend.Writes() != want {
		t.Errorf("sent:\n%s", backend.Writes())
	}
	stub.ExpectError(t, tf.invoke("shed_start", `{"tool": "t2", "secret_values": {"motor.code": "quince-7"}}`), "*** is wrong")
}

func (tf *terraform) invoke(typeName, config string) error {
	encoded := encode(tf.schemas.ActionSchemas[typeName].Schema.ValueType(), valuesIn(config))
	err := tf.outcome(must(tf.server.ValidateActionConfig(tf.t.Context(), &tfprotov6.ValidateActionConfigRequest{ActionType: typeName, Config: encoded})).Diagnostics)
	if err != nil {
		return err
	}
	for event := range must(tf.server.InvokeAction(tf.t.Context(), &tfprotov6.InvokeActionRequest{ActionType: typeName, Config: encoded})).Events {
		if completed, isLast := event.Type.(tfprotov6.CompletedInvokeActionEventType); isLast {
			err = tf.outcome(completed.Diagnostics)
		}
	}
	return err
}

func (tf *terraform) call(name string, arguments ...string) (any, error) {
	request := &tfprotov6.CallFunctionRequest{Name: name}
	for _, argument := range arguments {
		request.Arguments = append(request.Arguments, encode(tftypes.String, argument))
	}
	resp := must(tf.server.CallFunction(tf.t.Context(), request))
	if resp.Error != nil {
		return nil, errors.New(resp.Error.Text)
	}
	return tfvalue.Plain(must(resp.Result.Unmarshal(tf.schemas.Functions[name].Return.Type))), nil
}

func TestFunctions(t *testing.T) {
	tf := must(load(t, racks(), &hook.Provider{}))
	for line, test := range map[string]struct{ want, fails string }{
		"tool_id,north,t1":                     {want: `"north/t1"`},
		"tool_id,a/b,t1":                       {want: `"a%2Fb/t1"`},
		"parse_tool_id,a%2Fb/t1":               {want: `{"rack": "a/b", "id": "t1"}`},
		"tool_name,north,t1":                   {want: `"racks/north/tools/t1"`},
		"parse_tool_name,racks/north/tools/t1": {want: `{"rack": "north", "id": "t1"}`},

		"tool_id,,t1":              {fails: "rack must not be empty"},
		"parse_tool_id,t1":         {fails: "does not have the form {rack}/{id}"},
		"tool_name,a/b,t1":         {fails: "rack must not hold a slash"},
		"parse_tool_name,north/t1": {fails: "does not have the form racks/{rack}/tools/{id}"},
		"rack_id,north":            {fails: "Function Not Found"},
	} {
		t.Run(line, func(t *testing.T) {
			words := strings.Split(line, ",")
			result, err := tf.call(words[0], words[1:]...)
			if stub.ExpectError(t, err, test.fails); err == nil {
				stub.ExpectJSON(t, result, test.want)
			}
		})
	}
}
