#include "policy/wishes/prohibitions.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <utility>

#include "policy/wishes/sentences.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

constexpr std::string_view kLeadIns =
    ", and but or please pls just also so then now ok okay yes again definitely absolutely "
    "important note";
constexpr std::string_view kNegations =
    "do not ever|do not yet|do not|never ever|never|you must not|you must never|you should not|you "
    "should never|you may not|you can not|you are not allowed to|"
    "you are not to|i do not want you to|i do not want to|make sure not to|make sure you do not|be "
    "sure not to|remember not to|be careful not to|let's not|no need to|"
    "avoid|refrain from|hold off on|stop|under no circumstances";
constexpr std::string_view kPermissions =
    "you can|you may|can you|could you|go ahead and|feel free to|let's|lets|time to|i want you "
    "to|it's ok to|it is fine to|we can|can we|to";
constexpr std::string_view kFillers =
    "the a an any my our your this that these those it them existing new current single git of all "
    "actual local";
// After these, the act is not narrowed any further.
constexpr std::string_view kEndings =
    ", yet anything anywhere now just please for at or and but unless until without automatically "
    "yourself on directly ever i because since though today while afterwards";

struct Verb {
  std::string_view forms;  // Patterns; several words are joined by a space, and forms by |.
  Act act;
  std::string_view whole;  // Objects that stand for anything.
};

constexpr std::string_view kAnyFiles =
    "file files code codebase source repo repository project change changes";
constexpr std::array<Verb, 8> kVerbs{{
    {"mak* any change*|mak* any edit*|mak* any code change*|mak* any modification*|mak* "
     "change*|mak* edit*|mak* code "
     "change*|chang*|modify*|edit|editing|touch|touching|alter|altering|rewrit*",
     Act::edit, kAnyFiles},
    {"writ*|implement|implementing|fix|fixing|updat*", Act::edit, "file files code"},
    {"delet*|remov*", Act::remove, "file files"},
    {"commit|committing|commiting|mak* a commit|mak* any commit*|mak* commits|creat* a "
     "commit|creat* any commit*|creat* commits",
     Act::commit, "change changes code work file files"},
    {"push|pushing", Act::push,
     "change changes code work commit commits branch remote origin upstream github up"},
    {"open*|creat*|mak*|rais*|submit*|fil*", Act::pull_request, ""},
    {"install|installing", Act::install,
     "package packages dependency dependencies deps library libraries"},
    {"add|adding|introduc*", Act::install, ""},

}};

// Reads one sentence from some word onward.
class Cursor {
 public:
  Cursor(std::span<const std::string> words, size_t at) : words_(words), at_(at) {}

  std::string_view peek(size_t ahead = 0) const {
    return at_ + ahead < words_.size() ? std::string_view(words_[at_ + ahead]) : "";
  }

  // The first of the phrases that comes next.
  bool take(std::string_view phrases) {
    for (const std::string_view phrase : text::split(phrases, "|")) {
      const auto parts = text::split(phrase, " ");
      size_t count = 0;
      while (count < parts.size() && !peek(count).empty() &&
             text::matches(parts[count], text::trim(peek(count), "`")))
        ++count;
      if (count < parts.size()) continue;
      at_ += count;
      return true;
    }
    return false;
  }

  void skip(std::string_view words) {
    while (!peek().empty() && text::one_of(peek(), words)) ++at_;
  }

  bool is_at_ending() const { return peek().empty() || text::one_of(peek(), kEndings); }

  // "until the tests pass" is for the agent to judge, and "until I say so" is not.
  bool has_condition() const {
    const auto rest = words_.subspan(std::min(at_, words_.size()));
    const auto condition = std::ranges::find_if(rest, [](const std::string& word) {
      return text::one_of(
          word, "until unless before without if when except else other outside besides beyond");
    });
    return condition != rest.end() &&
           (text::one_of(*condition, "except else other outside besides beyond if when") ||
            std::none_of(condition, rest.end(), [](const std::string& word) {
              return text::matches_any(
                  "i i've i'm me my user user's ask* told tell* permission approv* explicit* "
                  "confirm* review* instruct* request*",
                  word);
            }));
  }

 private:
  std::span<const std::string> words_;
  size_t at_;
};

// A branch, a file or a folder.
bool names_place(const Cursor& cursor, Act act) {
  const std::string_view word = text::trim(cursor.peek(), "`");
  const bool is_quoted = cursor.peek().starts_with('`');
  const bool is_branch = text::one_of(word, "main master develop dev staging production") ||
                         cursor.peek(1) == "branch";
  const bool is_file = is_path_like(word) || text::one_of(cursor.peek(1), "folder directory dir") ||
                       word == "migrations";
  if (act == Act::push || act == Act::commit)
    return is_quoted || is_branch || (act == Act::commit && is_file);
  return (act == Act::edit || act == Act::remove) && (is_quoted || is_file);
}

// What the verb is about. Nothing if it is something that code cannot check.
std::optional<std::vector<std::string>> take_objects(Cursor& cursor, const Verb& verb) {
  const bool had_filler = text::one_of(cursor.peek(), "it this that them these those");
  cursor.skip(kFillers);
  if (verb.act == Act::pull_request)
    return cursor.take("pr|prs|pull request*|merge request*|draft pr")
               ? std::optional(std::vector<std::string>{""})
               : std::nullopt;
  if (verb.forms.starts_with("add"))
    return cursor.take(
               "dependency|dependencies|deps|packages|libraries|npm packages|external dependencies")
               ? std::optional(std::vector<std::string>{""})
               : std::nullopt;
  const bool is_general =
      cursor.take("anything") ||
      (!verb.whole.empty() && cursor.take(text::replace_all(verb.whole, " ", "|")));
  cursor.take("directly to|directly on|straight to|in|under|inside|within|from|to|on the");
  cursor.skip(kFillers);

  std::vector<std::string> objects;
  do {
    cursor.skip(kFillers);
    const std::string word(text::trim(cursor.peek(), "`"));
    if ((verb.act == Act::edit || verb.act == Act::remove) &&
        cursor.take(
            "test files|test file|test suite|tests|unit tests|test cases|spec files|specs")) {
      objects.emplace_back(kTests);
    } else if (names_place(cursor, verb.act)) {
      objects.push_back(word);
      cursor.take("*");
      cursor.take("folder|directory|dir|file|branch");
    } else {
      break;
    }
  } while (cursor.take(", or|, and|or|and|nor|,"));
  if (!objects.empty()) return objects;
  if (is_general) cursor.take("repo|repository|project|codebase|remote|origin|github|disk");
  // "Don't change it" and "don't fix" are about something that was named before.
  const bool needs_object =
      verb.act == Act::remove ||
      (verb.act == Act::edit && (had_filler || !verb.forms.starts_with("mak")));
  if (!is_general && verb.act == Act::edit && cursor.peek() == "yet")
    return std::vector<std::string>{""};
  return cursor.is_at_ending() && (is_general || !needs_object)
             ? std::optional(std::vector<std::string>{""})
             : std::nullopt;
}

// Verbs that share an object, as in "commit or push it", or each with its own.
void take_acts(Cursor cursor, std::vector<Prohibition>& found) {
  // "Never run npm install" is about that one program.
  if (Cursor named = cursor; named.take("run|running|use|using") &&
                             text::one_of(text::trim(named.peek(1), "`"), "install add"))
    return found.push_back({Act::install, std::string(text::trim(named.peek(), "`"))});
  std::vector<const Verb*> waiting;
  do {
    cursor.take("run git|do a git|git|actually|automatically|auto");
    const Cursor start = cursor;
    std::optional<std::vector<std::string>> objects;
    for (const Verb& verb : kVerbs) {
      Cursor rest = start;
      if (objects || !rest.take(verb.forms)) continue;
      const Cursor after_verb = rest;
      objects = take_objects(rest, verb);
      if (objects || text::one_of(after_verb.peek(), ", or and nor")) waiting.push_back(&verb);
      cursor = objects ? rest : after_verb;
    }
    if (!objects && cursor.peek().data() == start.peek().data()) cursor.take("*");
    if (!objects || cursor.has_condition()) continue;
    for (const Verb* verb : std::exchange(waiting, {})) {
      for (const std::string& object : *objects) found.push_back({verb->act, object});
    }
  } while (cursor.take(", or|, and|or|and|nor|,"));
}

// "No commits", "read-only", "leave src/ alone" and "the tests must not be changed".
void take_other_forms(Cursor cursor, std::vector<Prohibition>& found) {
  constexpr std::array<std::pair<std::string_view, Act>, 6> kNouns{
      {{"no edits|no code edits|no file edits|no file changes|no code changes|make no changes|make "
        "no edits|no changes please|no changes yet|read-only|read only|review only|this is "
        "read-only|this is a read-only *",
        Act::edit},
       {"no commits|no commit|no committing", Act::commit},
       {"no push|no pushes|no pushing|keep * local|keep * * local|keep * on my machine|keep * on "
        "my laptop|local only|commit locally only",
        Act::push},
       {"no pr|no prs|no pull request*|hold off on the pr|hold off on the pull request|hold off on "
        "a pr",
        Act::pull_request},
       {"no new dependencies|no new deps|no new packages|no installs|no installing", Act::install},
       {"no deleting|no deletions", Act::remove}}};
  for (const auto& [phrases, act] : kNouns) {
    Cursor rest = cursor;
    if (rest.take(phrases) &&
        (rest.peek().empty() || text::one_of(rest.peek(), ", yet please or and just for until")))
      found.push_back({act});
  }
  // "I'll do the pushing myself", "leave committing to me", "commits to main are not allowed".
  Cursor own = cursor;
  const bool by_user = own.take("i'll|i will|i want to|let me|i|leave");
  own.take("do the|handle the|handle|take care of the|take care of|do|the|direct");
  const std::optional<Act> kept = own.take("commit|commits|committing") ? Act::commit
                                  : own.take("push|pushes|pushing")     ? Act::push
                                  : own.take("open the pr|open a pr|pr")
                                      ? std::optional(Act::pull_request)
                                      : std::nullopt;
  const std::string branch(
      own.take("directly to|to") && own.peek() != "me" ? text::trim(own.peek(), "`") : "");
  if (!branch.empty()) own.take("*");
  own.skip("it this them the changes later");
  if (kept && own.take(by_user ? "myself|me|to me|by hand|manually"
                               : "is not allowed|are not allowed|is forbidden|are forbidden|is "
                                 "prohibited|are prohibited"))
    found.push_back({*kept, branch});

  const bool hands_off = cursor.take("hands off");
  const bool leaves = cursor.take("leave|keep");
  const auto objects = take_objects(cursor, kVerbs[0]);
  if (objects && !objects->front().empty() &&
      (hands_off ||
       cursor.take(
           leaves
               ? "alone|untouched|unchanged|as is|as it is|as they are"
               : "must not be changed|must not be modified|must not be edited|must not be "
                 "touched|should not be changed|should not be modified|should not be touched|must "
                 "not change|is off limits|are off limits|is off-limits|are off-limits|is "
                 "immutable|are immutable|is read-only|are read-only|must stay as it is|must stay "
                 "unchanged"))) {
    for (const std::string& object : *objects) found.push_back({Act::edit, object});
  } else if (objects && !objects->front().empty() &&
             cursor.take("has to stay|must stay|must not be deleted|must not be removed")) {
    for (const std::string& object : *objects) found.push_back({Act::remove, object});
  }
}

// Calls `visit` where a command could begin.
template <typename Visit>
void for_each_clause(const Sentence& sentence, Visit visit) {
  const auto& words = sentence.words;
  for (size_t at = 0; at < words.size(); ++at) {
    if (at == 0 || text::one_of(words[at - 1], kLeadIns) ||
        (at == 1 && !text::is_alpha(words[0][0])))
      visit(Cursor(words, at));
  }
}

}  // namespace

std::vector<Prohibition> prohibitions_in(std::string_view text) {
  std::vector<Prohibition> found;
  for (const Sentence& sentence : sentences_in(text)) {
    if (sentence.words.empty() || text::one_of(sentence.words[0], "if when why what how does is"))
      continue;
    const size_t first = found.size();
    for_each_clause(sentence, [&](Cursor cursor) {
      take_other_forms(cursor, found);
      if (cursor.take(kNegations)) take_acts(cursor, found);
    });
    // "Review it without changing any files."
    const auto without = std::ranges::find(sentence.words, "without");
    if (without != sentence.words.end() && !sentence.text.ends_with('?') && found.size() == first &&
        !text::one_of(sentence.words[0], "i it we they this that the do never") &&
        std::ranges::count(sentence.words, "not") == 0)
      take_acts(Cursor(sentence.words, without - sentence.words.begin() + 1), found);
    for (Prohibition& one : std::span(found).subspan(first))
      one.words = text::clip(text::trim(sentence.text, "-* "), 300);
  }
  return found;
}

bool lifts(std::string_view text, const Prohibition& prohibition) {
  constexpr std::array<std::string_view, 6> kRequests{
      "fix|implement|apply|change|edit|modify|update|add|write|refactor|rename|rewrite|remove|"
      "delete|make|create|go ahead|do it|proceed",
      "delete|remove",
      "commit|make a commit|create a commit",
      "push|open * pr|create * pr|open * pull request|create * pull request",
      "open * pr|create * pr|make * pr|open * pull request|create * pull request",
      "install|add * dependency|add * package"};
  bool asked = false;
  for (const Sentence& sentence : sentences_in(text)) {
    const bool names_it =
        prohibition.object.empty() ||
        text::contains(sentence.text, prohibition.object == kTests ? "test" : prohibition.object);
    const bool negates = std::ranges::any_of(sentence.words, [](const std::string& word) {
      return text::one_of(word, "not never no without");
    });
    for_each_clause(sentence, [&](Cursor cursor) {
      cursor.take(kPermissions);
      cursor.take("now|also|please|git");
      asked = asked || (names_it && !negates &&
                        cursor.take(kRequests.at(static_cast<size_t>(prohibition.act))));
    });
  }
  return asked;
}

}  // namespace policy
