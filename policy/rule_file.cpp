#include "policy/rule_file.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "policy/yaml_reader.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

class EntryReader {
 public:
  EntryReader(const YamlReader& file, const YAML::Node& entry, RuleSet& set)
      : file_(file), entry_(entry), set_(set) {}

  Rule rule(Author author) {
    file_.expect_keys(entry_,
                      "id class reason safer command with without arguments effect path except "
                      "host tool match not_match");
    const auto level = read_class();
    Rule rule{level.value_or(Class::unknown),
              words("id"),
              words("reason"),
              words("safer"),
              list("command"),
              words("with"),
              words("without"),
              list("arguments"),
              words("effect", "read write delete chmod"),
              list("path"),
              list("except"),
              list("host"),
              list("tool"),
              list("match"),
              list("not_match")};
    require(!rule.id.empty(), "a rule needs an id");
    require(level.has_value(), "a rule needs a class: forbidden, risky, unknown or routine");
    require(
        std::ranges::count(std::span(set_.rules).subspan(set_.earlier), rule.id, &Rule::id) == 0,
        "another rule has the id '" + std::string(rule.id) + "'. Rename one.");
    require(author != Author::project || rule.level != Class::routine,
            "a project's file can only tighten. Move this routine rule to your own config.yaml.");
    const auto subjects =
        std::ranges::count_if(std::array{rule.commands, rule.paths, rule.hosts, rule.tools},
                              [](std::string_view subject) { return !subject.empty(); });
    require(subjects == 1 || (subjects == 0 && author == Author::built_in),
            "a rule needs exactly one of command, path, host and tool");
    require(!rule.commands.empty() ||
                (rule.with.empty() && rule.without.empty() && rule.arguments.empty()),
            "with, without and arguments need a command");
    require(!rule.paths.empty() || (rule.effects.empty() && rule.except.empty()),
            "effect and except need a path");
    require(!text::contains_any(rule.hosts, "/ :"), "write a host without a scheme, port or path");
    return rule;
  }

  Program program() {
    file_.expect_keys(entry_,
                      "command class options leading operands instead edits does prints "
                      "only handler");
    Program program{read_class().value_or(Class::routine),
                    words("command"),
                    words("options"),
                    words("leading"),
                    words("operands"),
                    words("instead"),
                    words("edits"),
                    words("does", kTraits),
                    words("prints"),
                    words("only"),
                    words("handler", kHandlers)};
    require(!program.command.empty(), "a program needs a command");
    require(program.level <= Class::unknown,
            "a program is routine or unknown; use a rule to stop it");
    for (const std::string_view options : {program.options, program.leading}) {
      for (const std::string_view option : text::split(options)) {
        require(option.starts_with('-') || option.starts_with('+'),
                "option '" + std::string(option) + "' must start with a dash");
        check_words(option.substr(std::min(option.find_first_of("=?"), option.size())), "=?,",
                    kRoles);
      }
    }
    check_words(program.operands, " .", kRoles);
    for (const std::string_view output : text::split(program.prints)) {
      check_words(output.substr(output.find(':') + 1), " ", kOutputs);
    }
    return program;
  }

 private:
  void require(bool holds, const std::string& message) const {
    if (!holds) file_.fail(entry_, message);
  }

  void check_words(std::string_view value, std::string_view separators, std::string_view known) {
    for (const std::string_view word : text::split(value, separators)) {
      if (text::one_of(word, known)) continue;
      file_.fail(entry_,
                 "unknown word '" + std::string(word) + "'." + text::suggestion(word, known));
    }
  }

  std::optional<Class> read_class() const {
    return class_named(file_.word(child(entry_, "class"), "forbidden risky unknown routine"));
  }

  std::string_view keep(std::string value) {
    if (value.empty()) return {};
    return *set_.storage.emplace_back(std::make_shared<const std::string>(std::move(value)));
  }

  std::string_view list(const char* key) {
    return keep(text::join(file_.strings(child(entry_, key)), "\n"));
  }

  std::string_view words(const char* key, std::string_view known = "") {
    std::string value = text::join(file_.strings(child(entry_, key)), " ");
    std::ranges::replace(value, '\n', ' ');
    if (!known.empty()) check_words(value = text::lower(value), " ", known);
    return keep(std::move(value));
  }

  const YamlReader& file_;
  const YAML::Node& entry_;
  RuleSet& set_;
};

}  // namespace

void read_rules(const YamlReader& file, Author author, RuleSet& set) {
  if (author != Author::built_in) set.earlier = set.rules.size();
  for (const YAML::Node& entry : file.items(child(file.root(), "rules"))) {
    set.rules.push_back(EntryReader(file, entry, set).rule(author));
  }
  if (author == Author::project) return;
  for (const YAML::Node& entry : file.items(child(file.root(), "programs"))) {
    set.programs.push_back(EntryReader(file, entry, set).program());
  }
}

}  // namespace policy
