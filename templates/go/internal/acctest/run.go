package acctest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-template/internal/mock"
	"terraform-provider-template/internal/recording"
	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/plugin"
	"terraform-provider-template/internal/runtime/value"
)

var (
	escapeID = strings.NewReplacer("%", "%25", "/", "%2F")
	loadMock = sync.OnceValues(func() (*mock.API, error) { return mock.Load("testdata") })
)

// mockLag replaces the wait for a lagging read on the mock, whose reads never lag.
const mockLag = 3 * time.Second

func isLive() bool { return os.Getenv("TF_ACC") != "" }

// isNamed reports whether TF_ACC_NAMED has the resource, as it does after `tfsmith verify --only`.
func isNamed(resource string) bool {
	return slices.Contains(strings.Split(os.Getenv("TF_ACC_NAMED"), ","), resource)
}

// findCLI keeps the test framework from downloading Terraform, and tells it of OpenTofu.
var findCLI = sync.OnceValue(func() error {
	path := os.Getenv("TF_ACC_TERRAFORM_PATH")
	for _, name := range []string{"terraform", "tofu"} {
		if path == "" {
			path, _ = exec.LookPath(name)
		}
	}
	if path == "" {
		return fmt.Errorf("the tests need terraform or tofu on PATH, or in TF_ACC_TERRAFORM_PATH")
	}
	// Each of the CLI's many short runs would spend a third of its time collecting garbage.
	settings := map[string]string{"TF_ACC_TERRAFORM_PATH": path, "GOGC": "off", "GOMEMLIMIT": "512MiB"}
	if strings.HasPrefix(filepath.Base(path), "tofu") {
		settings["TF_ACC_PROVIDER_HOST"], settings["TF_ACC_PROVIDER_NAMESPACE"] = "registry.opentofu.org", "hashicorp"
	}
	for name, text := range settings {
		if err := os.Setenv(name, text); err != nil {
			return err
		}
	}
	return nil
})

// run is one case under way.
type run struct {
	Case
	t        *testing.T
	provider *api.Provider
	hooks    *hook.Provider
	resource *api.Resource
	prefix   string
	// settings are the provider's arguments. On the real API they come from the environment.
	settings map[string]string
	// session is the test's own way to the API. The server is nil on the real one, and in a replay.
	session *lifecycle.Session
	server  *mock.Server
	// A run has a recorder or a player, or neither. mismatch is what the player found once all steps had passed.
	recorder *recording.Recorder
	player   *recording.Player
	mismatch *recording.Mismatch
	statuses createStatuses
	// noBystander is why the attempt to make one failed.
	noBystander string

	step, failed string
	// request is the one at fault, where later ones would hide it.
	request string
	// state is the object's, after the latest apply.
	state         value.Object
	exercise      *exercise
	bystander     *bystander
	bystanderMark string
	// harm is what the destroy did to the bystander.
	harm error

	// mutex guards the rest, since Terraform makes several objects at once.
	mutex   sync.Mutex
	managed map[string]*managed
	entries []*entry
	// left lists what no sweep can undo.
	left     []string
	obstacle obstacle
}

// isLive is false for the replay that checks a new recording, too.
func (r *run) isLive() bool { return r.server == nil && r.player == nil }

// start prepares a run: from the recording if it is given one, and else on the real API or the mock.
func (s Suite) start(t *testing.T, c Case, recorded *recording.Recording) *run {
	r := &run{Case: c, t: t, step: "set-up", prefix: newMark(), bystanderMark: newMark(), exercise: newExercise(), managed: map[string]*managed{}}
	if r.resource = s.Provider.Resource(c.Resource); r.resource == nil && c.Resource != "" {
		t.Fatalf("the provider has no resource %s", c.Resource)
	}
	if err := findCLI(); err != nil {
		t.Fatal(err)
	}
	r.narrow(s)
	switch {
	case recorded != nil:
		r.replay(recorded, s.Settings)
	case isLive():
		requireEndpoint(t, s.Provider)
		if isRecording() {
			r.startRecorder()
		}
		r.statuses.provider = r.provider
		r.underlay(r.statuses.wrap)
	default:
		r.serveMock(s.Settings)
	}
	var err error
	if r.session, err = plugin.Connect(t.Context(), r.provider, r.hooks, r.settings); err != nil {
		t.Fatal(err)
	}
	if r.isLive() {
		r.sweepBeforeAndAfter(sweeper{r.session, s.Provider, s.Hooks})
	}
	return r
}

// sweepBeforeAndAfter undoes what a killed run of this test has left, and in the end what this one leaves.
func (r *run) sweepBeforeAndAfter(s sweeper) {
	earlier, err := openEntries(r.provider, r.Resource)
	if err != nil {
		r.t.Fatal(err)
	}
	if s.sweep(r.t, earlier); r.t.Failed() {
		r.t.FailNow()
	}
	r.t.Cleanup(func() {
		s.sweep(r.t, r.entries)
		for _, object := range r.left {
			r.t.Errorf("left behind: %s", object)
		}
	})
}

func (r *run) leave(object string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.left = append(r.left, object)
}

func (r *run) sweeper() sweeper { return sweeper{r.session, r.provider, r.hooks} }

func endpointVariable(provider *api.Provider) string {
	return strings.ToUpper(provider.Name) + "_ENDPOINT"
}

// requireEndpoint keeps a test away from the default endpoint, which is production.
func requireEndpoint(t *testing.T, provider *api.Provider) {
	if name := endpointVariable(provider); os.Getenv(name) == "" {
		t.Fatalf("with TF_ACC set, %s must name the API to test on", name)
	}
}

func (r *run) serveMock(shared map[string]string) {
	described, err := loadMock()
	if err != nil {
		r.t.Fatal(err)
	}
	r.server = described.NewServer()
	listening := httptest.NewServer(r.server)
	r.t.Cleanup(listening.Close)
	for _, resource := range r.provider.Resources {
		resource.Timeouts.Lag = mockLag
	}
	r.settings = r.settingsAt(listening.URL)
	maps.Copy(r.settings, shared)
}

// settingsAt leaves no address to a default or to the environment.
func (r *run) settingsAt(address string) map[string]string {
	settings := map[string]string{"endpoint": address}
	for _, server := range r.provider.Servers {
		settings[server.Setting] = address
	}
	if slices.ContainsFunc(r.provider.Auth, func(scheme api.Scheme) bool { return scheme.Kind == api.OAuth2 }) {
		settings["token_url"], settings["refresh_url"] = address+"/token", address+"/token"
		settings["refresh_token_cache"] = filepath.Join(r.t.TempDir(), "tokens.json")
	}
	return settings
}

// narrow leaves out the types that the case does not use, whose schemas every command would load.
func (r *run) narrow(s Suite) {
	isUsed := func(name string) bool {
		return strings.Contains(r.Parents+r.Create+r.DataSources, fmt.Sprintf(`"%s_%s"`, s.Provider.Name, name))
	}
	provider, hooks := *s.Provider, *s.Hooks
	provider.Resources = slices.DeleteFunc(slices.Clone(provider.Resources), func(other *api.Resource) bool { return !isUsed(other.Name) })
	provider.DataSources = slices.DeleteFunc(slices.Clone(provider.DataSources), func(other *api.DataSource) bool { return !isUsed(other.Name) })
	isIdle := func(other *api.Resource) bool { return !isUsed(other.Name) }
	provider.Ephemerals, provider.Actions = slices.DeleteFunc(slices.Clone(provider.Ephemerals), isIdle), slices.DeleteFunc(slices.Clone(provider.Actions), isIdle)
	hooks.ByResource = map[string][]hook.Resource{}
	if r.resource != nil {
		hooks.ByResource[r.Resource] = []hook.Resource{{Delete: r.confirmDelete}, r.exercise.watch(r.resource)}
	}
	for i, declared := range provider.Resources {
		// A test adopts nothing, and has to end even if its object cannot be deleted. The sweep then lists what stays.
		used := *declared
		used.AdoptExisting = false
		if used.RefusesDestroy() {
			used.OnDestroy = api.Forget
		}
		provider.Resources[i] = &used
		hooks.ByResource[used.Name] = slices.Concat(hooks.ByResource[used.Name], []hook.Resource{r.guard(&used)}, s.Hooks.ByResource[used.Name])
	}
	r.provider, r.hooks = &provider, &hooks
}

func (r *run) factories() map[string]func() (tfprotov6.ProviderServer, error) {
	return map[string]func() (tfprotov6.ProviderServer, error){
		r.provider.Name: func() (tfprotov6.ProviderServer, error) { //nolint:unparam // The test framework has this signature.
			server := plugin.NewServer(r.provider, r.hooks, "test")
			if r.recorder != nil || r.player != nil {
				server = attributing{server}
			}
			return server, nil
		},
	}
}

func (r *run) config(object string) string {
	var settings strings.Builder
	for _, name := range slices.Sorted(maps.Keys(r.settings)) {
		fmt.Fprintf(&settings, "  %s = %q\n", name, r.settings[name])
	}
	return fmt.Sprintf("provider %q {\n%s}\n\nlocals {\n  prefix = %q\n}\n%s%s", r.provider.Name, settings.String(), r.prefix, r.Parents, object)
}

func (r *run) object() *lifecycle.Object {
	return r.sweeper().object(r.provider.Resource(r.Resource))
}

// confirmDelete looks at the object and the bystander at once: later, the deletion of their parent would hide what had happened.
func (r *run) confirmDelete(ctx context.Context, step *hook.Step, next func() error) error {
	if r.hasLeftRecording() {
		return nil
	}
	err := next()
	if err == nil {
		err = r.goneFrom(ctx, step.Prior)
	}
	if b := r.bystander; b != nil && (r.step == "destroy" || r.failed != "") {
		if err == nil && r.failed == "" {
			if r.harm = r.checkBystander(ctx); r.harm == nil {
				r.t.Log("bystander: unchanged")
			}
		}
		r.bystander = nil
		r.harm = errors.Join(r.harm, r.dismiss(ctx, b))
	}
	return err
}

func (r *run) expectGone() error {
	if r.state == nil || r.harm != nil || r.hasLeftRecording() {
		return r.harm
	}
	return r.goneFrom(plugin.WithHooks(r.t.Context(), r.hooks, r.Resource), r.state)
}

func (r *run) goneFrom(ctx context.Context, state value.Object) error {
	// The mock knows whether the spec has a delete, whatever the provider declares.
	if r.server != nil && r.server.Count(r.Resource) > map[bool]int{true: 1}[r.bystander != nil] {
		return fmt.Errorf("the mock still has the %s after its delete", r.Resource)
	}
	if !r.canVanish() {
		return nil
	}
	left, err := r.object().Refresh(ctx, state)
	if left != nil {
		return fmt.Errorf("the %s can still be read after its delete", r.Resource)
	}
	return err
}

func (r *run) failedStep() string {
	return cmp.Or(r.failed, r.step)
}

// lastRequest is the latest that the mock refused for a fault, or else the latest write of the object.
func (r *run) lastRequest() string {
	if r.server == nil {
		return "see the error"
	}
	found := "none"
	for _, exchange := range slices.Backward(r.server.Exchanges()) {
		if holds(exchange.URL+exchange.Body, r.bystanderMark) {
			continue
		}
		if exchange.Status >= 400 && (exchange.Status != 404 || exchange.Method != "GET") {
			return exchange.String()
		}
		if found == "none" && exchange.Method != "GET" && (exchange.Method != "DELETE" || r.failedStep() == "destroy" || r.failedStep() == "delete") {
			found = exchange.String()
		}
	}
	return found
}
