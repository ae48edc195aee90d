package acctest

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-template/internal/recording"
	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/settings"
	"terraform-provider-template/internal/runtime/wire"
)

// A replay has these in the place of the random marks.
const replayPrefix, replayBystanderMark = Prefix + "replay", Prefix + "second"

func isRecording() bool { return isLive() && os.Getenv("TF_ACC_RECORD") != "" }

func recordingFile(c Case) string { return filepath.Join("testdata", "recordings", c.Resource+".json") }

// recordingFor is nil where the mock is to serve. A stale recording is replayed all the same, since the change that made
// it stale may be a wrong one, which the mock would follow.
func recordingFor(t *testing.T, c Case) *recording.Recording {
	if os.Getenv("TF_ACC_MOCK") != "" {
		t.Log("evidence: mock")
		return nil
	}
	recorded, err := recording.Load(recordingFile(c))
	switch {
	case err != nil:
		t.Log("evidence: recording")
		t.Fatal(err)
	case recorded == nil:
		t.Log("evidence: mock")
	case recorded.Fingerprint != c.Fingerprint:
		t.Log("evidence: recording, which is stale")
	default:
		t.Log("evidence: recording")
	}
	return recorded
}

// record tests a case on the real API. It keeps the recording only if that replays, and the sweep has left nothing behind.
func (s Suite) record(t *testing.T, c Case) {
	var made *recording.Recording
	isSound := false
	t.Cleanup(func() {
		switch {
		case made != nil && !isSound:
			t.Log("it passed on the API, but its recording does not replay, and was not kept")
		case made != nil && !t.Failed():
			if err := made.Save(recordingFile(c)); err != nil {
				t.Fatal(err)
			}
			t.Log("recorded: " + filepath.ToSlash(recordingFile(c)))
		}
	})
	live := s.start(t, c, nil)
	if live.test(); t.Failed() {
		return
	}
	made = live.finishRecording()
	s.start(t, c, made).test()
	isSound = !t.Failed()
}

// startRecorder puts the recorder below the user's own transport, and tells it of the secrets that no request names as such.
func (r *run) startRecorder() {
	r.recorder = recording.NewRecorder(r.provider, func() string { return r.step })
	r.underlay(r.recorder.Wrap)
	for name, argument := range settings.Schema(r.provider).Attributes {
		if argument.IsSensitive() {
			r.recorder.AddSecrets(os.Getenv(strings.ToUpper(r.provider.Name + "_" + name)))
		}
	}
	for _, resource := range r.provider.Resources {
		note := func(_ context.Context, step *hook.Step, next func() error) error {
			err := next()
			r.recorder.AddSecrets(slices.Concat(wire.Secrets(resource.Attributes, step.Config), wire.Secrets(resource.Attributes, step.State))...)
			return err
		}
		r.hooks.On(resource.Name, hook.Resource{Create: note, Update: note})
	}
}

func (r *run) underlay(wrap func(http.RoundTripper) http.RoundTripper) {
	own := r.hooks.Transport
	r.hooks.Transport = func(network http.RoundTripper) http.RoundTripper {
		if own == nil {
			return wrap(network)
		}
		return own(wrap(network))
	}
}

func (r *run) finishRecording() *recording.Recording {
	client := r.session.Engine.Client
	servers := map[string]string{"endpoint": client.Endpoint()}
	for _, route := range r.provider.Routes {
		if address := client.ServerOf(route.Method, route.Path); route.Server != "" && address != "" {
			servers[route.Server] = address
		}
	}
	head := recording.Recording{Fingerprint: r.Fingerprint, Envelopes: envelopesOf(r.provider), NoBystander: r.noBystander, Settings: map[string]string{}}
	maps.Copy(head.Settings, r.session.Shared)
	for name, server := range servers {
		if address, err := url.Parse(server); err == nil {
			head.Settings[name] = recording.Origin + address.EscapedPath()
		}
	}
	return r.recorder.Finish(head, recording.Run{
		Servers: slices.Sorted(maps.Values(servers)),
		Mark:    anyMark,
		Marks:   map[string]string{r.prefix: replayPrefix, r.bystanderMark: replayBystanderMark},
		Config:  strings.ReplaceAll(r.Parents+r.Create+r.Update+r.Replace+r.Bystander.Values, "${local.prefix}", r.prefix),
	})
}

// replay takes its credentials from the mock's settings, and all the others from the recording.
func (r *run) replay(recorded *recording.Recording, mockSettings map[string]string) {
	r.prefix, r.bystanderMark = replayPrefix, replayBystanderMark
	r.Bystander.None = cmp.Or(r.Bystander.None, recorded.NoBystander)
	r.player = recording.NewPlayer(recorded, r.provider, func() string { return r.step })
	r.underlay(func(http.RoundTripper) http.RoundTripper { return r.player })
	for _, resource := range r.provider.Resources {
		r.hooks.On(resource.Name, r.checkEnvelopes(resource, recorded.Envelopes))
	}

	r.settings = r.settingsAt(recording.Origin)
	for name, text := range mockSettings {
		if !slices.ContainsFunc(r.provider.Shared, func(shared api.Setting) bool { return shared.Name == name }) {
			r.settings[name] = text
		}
	}
	arguments := settings.Schema(r.provider).Attributes
	for name, text := range recorded.Settings {
		if arguments[name] != nil {
			r.settings[name] = text
		}
	}
}

// hasLeftRecording reports whether a replay has failed. There is then nothing to destroy, and no answers for that.
func (r *run) hasLeftRecording() bool {
	return r.player != nil && (r.failed != "" || r.player.Fault() != nil)
}

// attributing tells a recording whose change each request is part of, since Terraform makes several at once.
type attributing struct{ tfprotov6.ProviderServer }

func (a attributing) ApplyResourceChange(ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	return a.ProviderServer.ApplyResourceChange(recording.Applying(ctx, req.TypeName), req)
}
