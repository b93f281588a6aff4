package agentrun

import (
	"cmp"
	"slices"

	"assync/internal/agent/model"
)

// HistoryBudget is the most text of earlier turns that a request holds, in bytes.
const HistoryBudget = 256 << 10

// ImageBudget keeps a request, in base64, under the API's limit of 50 MB.
const ImageBudget = 30 << 20

// Turn is a user's message and the answer as it was printed.
type Turn []model.Item

// Size is the bytes of text and of images in the turn.
func (t Turn) Size() (text, images int) {
	for _, item := range t {
		text += len(item.Text)
		for _, attached := range item.Attached {
			text += len(attached)
		}
		for _, image := range item.Images {
			images += len(image)
		}
	}
	return text, images
}

// newest returns the last turns that fit the budgets. A turn that would not fit
// alone loses its attachments, so that one large file does not end the memory of
// the conversation.
func newest(history []Turn, textBudget, imagesLeft int) []Turn {
	textLeft := textBudget
	var kept []Turn
	for _, turn := range slices.Backward(history) {
		text, images := turn.Size()
		if text > textBudget || images > max(imagesLeft, 0) {
			turn = turn.withoutAttachments()
			text, images = turn.Size()
		}
		if textLeft, imagesLeft = textLeft-text, imagesLeft-images; textLeft < 0 {
			break
		}
		kept = append(kept, turn)
	}
	slices.Reverse(kept)
	return kept
}

func (t Turn) withoutAttachments() Turn {
	lighter := slices.Clone(t)
	for i, item := range lighter {
		if len(item.Attached)+len(item.Images) > 0 {
			lighter[i].Attached, lighter[i].Images = []string{"[Attachments left out for their size.]"}, nil
		}
	}
	return lighter
}

// recall chooses the history to send, and leaves room for this turn's images.
func (r *run) recall(budget int) {
	_, images := Turn{{Images: r.request.Images}}.Size()
	r.history = newest(r.request.History, cmp.Or(budget, HistoryBudget), ImageBudget-images)
}

// halveHistory is for a request that the model found too long.
func (r *run) halveHistory() {
	size, _ := slices.Concat(r.history...).Size()
	r.result.HistoryBudget = max(size/2, 1)
	r.recall(r.result.HistoryBudget)
}

// conversation returns the user's text other than the question, and the earlier answers.
func (r *run) conversation() []string {
	texts := slices.Clone(r.request.Attached)
	for _, item := range slices.Concat(r.history...) {
		texts = append(append(texts, item.Text), item.Attached...)
	}
	return texts
}
