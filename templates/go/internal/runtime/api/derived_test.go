package api

import (
	"reflect"
	"slices"
	"testing"
)

func TestWhichObjectsRefuseADestroy(t *testing.T) {
	for name, test := range map[string]struct {
		resource Resource
		refuses  bool
	}{
		"one with a delete":                        {Resource{Delete: &Call{}, OnDestroy: Refuse}, false},
		"one with none":                            {Resource{}, true},
		"one that may be forgotten":                {Resource{OnDestroy: Forget}, false},
		"a singleton":                              {Resource{Kind: Singleton}, false},
		"a singleton that is told to":              {Resource{Kind: Singleton, OnDestroy: Refuse}, true},
		"a singleton whose delete reaches too far": {Resource{Kind: Singleton, WhyNoDelete: "It removes all."}, true},
	} {
		if test.resource.RefusesDestroy() != test.refuses {
			t.Errorf("%s should give %v", name, test.refuses)
		}
	}
}

func TestAnImportIDHasAllThatAReadRequires(t *testing.T) {
	r := &Resource{
		Keys:       []string{"id"},
		Read:       &Call{Params: []Param{{From: "view"}, {From: "zone"}, {From: "id"}, {Value: "v2"}}},
		Attributes: []Attribute{{Name: "id", Is: Required}, {Name: "view", Is: Optional}, {Name: "zone", Is: Required}},
	}
	if keys := r.ImportKeys(); !slices.Equal(keys, []string{"id", "zone"}) {
		t.Error(keys)
	}
}

func TestAFlagIsOneWayWhileNoCallSwitchesItBack(t *testing.T) {
	r := &Resource{Attributes: []Attribute{{Name: "locked", Type: Bool}}, Update: []Call{{}, {Only: []string{"locked"}, When: WhenSet}}}
	oneWay := r.OneWay("locked")
	r.Update = append(r.Update, Call{Only: []string{"locked"}, When: WhenCleared})
	if oneWay != WhenSet || r.OneWay("locked") != Always {
		t.Error(oneWay, r.OneWay("locked"))
	}
}

func TestALookupTakesNestedFieldsAsArgumentsOfItsOwn(t *testing.T) {
	r := &Resource{
		Lookup: &Lookup{By: []string{"meta.disk.label", "meta.gone"}, Within: []string{"zone"}},
		Attributes: []Attribute{
			{Name: "zone", Is: Required | InParentPath},
			{Name: "meta", Wire: "metadata", Attributes: []Attribute{{Name: "disk", Is: Variant, Attributes: []Attribute{{Name: "label", ReadAs: "title", Is: Required}}}}},
		},
	}
	want := []Attribute{{Name: "label", Is: Optional, Wire: "metadata/title"}, {Name: "zone", Is: Optional | NeverRead, Wire: "zone"}}
	if !reflect.DeepEqual(r.LookupArguments(), want) || !reflect.DeepEqual(r.NaturalKeys(), want[:1]) {
		t.Errorf("%+v", r.LookupArguments())
	}
}

func TestASecretAtAnyDepthMarksItsAttribute(t *testing.T) {
	for _, is := range []Trait{Optional, Optional | Sensitive} {
		doors := Attribute{Type: List, Elem: &Attribute{Type: Object, Attributes: []Attribute{{Name: "name"}, {Name: "pin", Is: is}}}}
		if doors.HoldsSecret() != (is != Optional) {
			t.Errorf("with the traits %b it gives %v", is, doors.HoldsSecret())
		}
	}
}
