package reading

import (
	"cmp"
	"slices"
	"strings"
)

// kindKeys has a line for each kind of thing, with the words that name it.
var kindKeys = []string{
	"user person people customer client member reviewer buyer shopper student author actor employee reader listener player voter patient visitor rater developer",
	"item product asin sku", "movie film show anime", "book isbn", "song track", "artist band", "album", "game", "app", "recipe dish", "joke",
	"beer", "wine", "ad campaign", "image photo", "playlist", "channel", "job", "listing offer", "brand", "device", "episode", "problem exercise",
	"paper article publication document doc news story", "post tweet thread question", "video", "page", "tag hashtag keyword word term", "topic category genre",
	"business restaurant hotel shop store", "venue place location poi", "event meeting session", "order basket invoice transaction",
	"group club team committee board subreddit forum", "course", "project repo repository", "company firm", "skill",
	"gene", "disease", "drug compound", "plant", "pollinator",
}

// KindOf gives the word in a column's name that says what its nodes are, and its line in kindKeys, or -1.
func KindOf(key string) (word string, kind int) {
	word = key
	for _, suffix := range []string{"id", "idx", "name", "title", "number", "no"} {
		word = strings.TrimSuffix(word, suffix)
	}
	for _, word := range []string{key, word, strings.TrimSuffix(word, "s")} {
		if kind := slices.IndexFunc(kindKeys, func(line string) bool { return slices.Contains(strings.Fields(line), word) }); kind >= 0 {
			return word, kind
		}
	}
	return cmp.Or(word, key), -1
}

// AreTwoKinds reports columns such as userId and movieId.
func AreTwoKinds(a, b string) bool {
	_, first := KindOf(a)
	_, second := KindOf(b)
	return min(first, second) >= 0 && first != second
}
