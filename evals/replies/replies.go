// Package replies is a scripted model that answers each built-in case rightly.
// The tests prove the graders with it, and the benchmark times agents against it.
package replies

import (
	"embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"text/template"
	"time"

	"go.yaml.in/yaml/v3"

	"assync/evals/suite"
	"assync/internal/testkit/fakemodel"
)

//go:embed *.yaml
var files embed.FS

// Reply is the right answer to one case, in two forms.
type Reply struct {
	// A client that asks for facts gets these.
	Facts []Fact
	Words string

	// Any other gets Prose, once it has made the first call and holds all of Needs.
	Prose string
	Needs []string

	// Calls are made one at a time, and only while the request lacks what the answer needs.
	Calls []Call
}

// Fact is a fact as the files write it. Filters is a line of name=value.
type Fact struct {
	Op, Kind, ID, Filters string
	Fields                []string
}

// Call is a tool's name less "assync_", and its arguments as JSON.
type Call struct{ Tool, Arguments string }

// Book holds a reply for each question.
type Book map[string]Reply

// Load returns the replies to the cases. Prose takes its totals, titles and
// hashes from the fixture, which may be nil if only facts will be asked for.
func Load(cases []suite.Case, fixture *suite.Fixture) (Book, error) {
	byName := map[string]Reply{}
	for _, name := range []string{"full.yaml", "tuning.yaml", "held-out.yaml"} {
		data, err := files.ReadFile(name)
		if err != nil {
			return nil, err
		}
		decoder := yaml.NewDecoder(strings.NewReader(suite.WithDates(string(data), time.Now())))
		decoder.KnownFields(true)
		if err := decoder.Decode(&byName); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	book := Book{}
	for _, c := range cases {
		reply, found := byName[c.Name]
		if !found {
			return nil, fmt.Errorf("there is no reply to the case %s", c.Name)
		}
		if fixture != nil {
			if err := reply.fill(fixture); err != nil {
				return nil, fmt.Errorf("the reply to %s: %w", c.Name, err)
			}
		}
		book[c.Question] = reply
	}
	return book, nil
}

// fill runs the templates in Prose and Needs.
func (r *Reply) fill(fixture *suite.Fixture) error {
	functions := template.FuncMap{
		"commit": fixture.Commit,
		"select": fixture.Select,
		"titles": func(ids []string) string {
			for i, id := range ids {
				ids[i] = fixture.Title(id)
			}
			return strings.Join(ids, "; ")
		},
	}
	texts := []*string{&r.Prose}
	for i := range r.Needs {
		texts = append(texts, &r.Needs[i])
	}
	for _, text := range texts {
		parsed, err := template.New("").Funcs(functions).Parse(*text)
		if err != nil {
			return err
		}
		var filled strings.Builder
		if err := parsed.Execute(&filled, nil); err != nil {
			return err
		}
		*text = filled.String()
	}
	return nil
}

// Script answers as the book does.
func (b Book) Script(request fakemodel.Request) fakemodel.Reply {
	return fakemodel.Output(b.Next(request))
}

// Next is the model's next output: a call while the request lacks something, and then the answer.
func (b Book) Next(request fakemodel.Request) fakemodel.Item {
	reply, found := b.find(request)
	wantsFacts := strings.Contains(request.Instructions, `"facts"`)
	if !found || request.Schema == nil && len(request.Tools) == 0 {
		return say("Question") // a request on the side, as for a session's title
	}
	made, read := progress(request)
	answer, ready := reply.Prose, len(reply.Calls) == 0 || made > 0 && holdsAll(read, reply.Needs)
	if wantsFacts {
		// The model can choose only a record that it was shown.
		answer, ready = reply.json(), holdsAll(request.Text(), reply.ids()) || made >= len(reply.Calls)
	}
	switch {
	case ready:
		return say(answer)
	case made < len(reply.Calls):
		return call(request, reply.Calls[made])
	default:
		return say(fmt.Sprintf("The tools did not give %q.", reply.Needs))
	}
}

// find takes the question that stands last, since a prompt may hold others as examples.
func (b Book) find(request fakemodel.Request) (reply Reply, found bool) {
	asked, latest := strings.Join(request.Messages("user"), "\n"), -1
	for question, candidate := range b {
		if at := strings.LastIndex(asked, question); at > latest {
			reply, latest = candidate, at
		}
	}
	return reply, latest >= 0
}

// progress returns how many calls the model has made, and all that tools have returned.
func progress(request fakemodel.Request) (made int, read string) {
	for _, item := range request.Input {
		if item.Type == "function_call" && strings.HasPrefix(item.CallID, "call_") {
			made++
		}
		read += item.Output.String()
	}
	return made, read
}

func holdsAll(text string, parts []string) bool {
	return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) })
}

// say sends one delta, which is the least work for a client that streams.
func say(text string) fakemodel.Item {
	message := fakemodel.Message("final_answer", text)
	message.Unbroken = true
	return message
}

// call uses the name and the namespace that the client gave the tool.
func call(request fakemodel.Request, c Call) fakemodel.Item {
	for _, group := range append([]fakemodel.Tool{{Tools: request.Tools}}, request.Tools...) {
		for _, tool := range group.Tools {
			if strings.HasSuffix(tool.Name, "assync_"+c.Tool) {
				item := fakemodel.FunctionCall(tool.Name, c.Arguments)
				item.Namespace = group.Name
				return item
			}
		}
	}
	return say("The request offers no tool " + c.Tool + ".")
}

func (r *Reply) ids() []string {
	var ids []string
	for _, fact := range r.Facts {
		ids = append(ids, fact.ID)
	}
	return ids
}

// json gives each op exactly its own keys, as a model does in strict mode.
func (r *Reply) json() string {
	type strictFact struct {
		Op      string         `json:"op"`
		ID      string         `json:"id,omitempty"`
		Kind    string         `json:"kind,omitempty"`
		Fields  []string       `json:"fields,omitzero"`
		Filters []suite.Filter `json:"filters,omitzero"`
	}
	reply := struct {
		Facts []strictFact `json:"facts"`
		Words string       `json:"words"`
	}{[]strictFact{}, r.Words}
	for _, fact := range r.Facts {
		strict := strictFact{Op: fact.Op, ID: fact.ID, Kind: fact.Kind}
		if fact.Op == "show" || fact.Op == "status" {
			strict.Fields = append([]string{}, fact.Fields...)
		}
		if fact.Kind != "" || fact.Op == "status" {
			strict.Filters = []suite.Filter{}
		}
		for filter := range strings.FieldsSeq(fact.Filters) {
			name, value, _ := strings.Cut(filter, "=")
			strict.Filters = append(strict.Filters, suite.Filter{Name: name, Value: value})
		}
		reply.Facts = append(reply.Facts, strict)
	}
	data, _ := json.Marshal(reply) // strings always encode
	return string(data)
}
