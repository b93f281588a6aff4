// Package replies is a scripted model that answers each built-in case rightly.
// The tests prove the graders with it, and the benchmark times agents against it.
package replies

import (
	"embed"
	"fmt"
	"regexp"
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
	// Query is what assync-agent gets, or "ok" if its request shows that as the draft.
	Query string
	// RightDraft is another draft that earns "ok", since the graders have passed its answer.
	RightDraft string `yaml:"-"`

	// Any other client gets Prose, once it has made the first call and holds Needs.
	Prose, Needs string

	// Calls are made one at a time, and only while the request lacks what the answer
	// needs. Each is a tool's name less "assync_", and its arguments as JSON.
	Calls []string
}

var (
	recordName = regexp.MustCompile(`(?:BACK-|gh#)\d+|(?:mission|handoff|decision)_\w+`)
	// ourQuestion is how assync-agent ends a message, and no peer does.
	ourQuestion = regexp.MustCompile(`(?m)^((?:Draft: .*\n)*)Question: `)
)

// Book holds a reply for each question.
type Book map[string]Reply

// Load returns the replies to the cases. Prose takes its totals, titles and
// hashes from the fixture, which may be nil if only queries will be asked for.
func Load(cases []suite.Case, fixture *suite.Fixture) (Book, error) {
	byName := map[string]Reply{}
	for _, name := range []string{"full.yaml", "tuning.yaml", "held-out.yaml", "untidy.yaml"} {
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
	for _, text := range []*string{&r.Prose, &r.Needs} {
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
	if !found || request.Schema == nil && len(request.Tools) == 0 {
		return say("Question") // a request on the side, as for a session's title
	}
	made, read := progress(request)
	answer, ready := reply.Prose, len(reply.Calls) == 0 || made > 0 && strings.Contains(read, reply.Needs)
	if ours := ourQuestion.FindStringSubmatch(strings.Join(request.Messages("user"), "\n")); ours != nil && reply.Query != "" {
		draft := strings.TrimSpace(strings.ReplaceAll(ours[1], "Draft: ", ""))
		if draft != "" && (draft == reply.Query || draft == reply.RightDraft) {
			return say("ok")
		}
		// The model can name only a record that it was shown.
		answer, ready = reply.Query, holdsAll(request.Text(), recordName.FindAllString(reply.Query, -1)) || made >= len(reply.Calls)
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
func call(request fakemodel.Request, line string) fakemodel.Item {
	name, arguments, _ := strings.Cut(line, " ")
	for _, group := range append([]fakemodel.Tool{{Tools: request.Tools}}, request.Tools...) {
		for _, tool := range group.Tools {
			if strings.HasSuffix(tool.Name, "assync_"+name) {
				item := fakemodel.FunctionCall(tool.Name, arguments)
				item.Namespace = group.Name
				return item
			}
		}
	}
	return say("The request offers no tool " + name + ".")
}
