#include "policy/rules/rule_file.hpp"

#include <algorithm>
#include <array>

#include "text/strings.hpp"
#include "yaml/reader.hpp"

namespace policy {
namespace {

class EntryReader {
 public:
  EntryReader(const yaml::Reader& file, const YAML::Node& entry, RuleSet& set)
      : file_(file), entry_(entry), set_(set) {}

  // Nothing for a rule of another project.
  std::optional<Rule> rule(const IsHere& is_here) {
    file_.expect_keys(entry_,
                      "id class reason safer command with without arguments effect path except "
                      "host tool project match not_match");
    const auto level = read_class();
    Rule rule{level.value_or(Class::unknown),
              words("id"),
              words("reason"),
              words("safer"),
              list("command"),
              words("with"),
              words("without"),
              list("arguments"),
              effects_named(),
              list("path"),
              list("except"),
              list("host"),
              list("tool"),
              list("match"),
              list("not_match")};
    require(!rule.id.empty(), "a rule needs an id");
    require(level.has_value(), "a rule needs a class: forbidden, risky, unknown or routine");
    require(std::ranges::count(set_.rules, rule.id, &Rule::id) == 0,
            "another rule has the id '" + std::string(rule.id) + "'. Rename one.");
    const auto subjects =
        std::ranges::count_if(std::array{rule.commands, rule.paths, rule.hosts, rule.tools},
                              [](std::string_view subject) { return !subject.empty(); });
    require(subjects == 1, "a rule needs exactly one of command, path, host and tool");
    require(!rule.commands.empty() ||
                (rule.with.empty() && rule.without.empty() && rule.arguments.empty()),
            "with, without and arguments need a command");
    require(!rule.paths.empty() || (rule.effects.empty() && rule.except.empty()),
            "effect and except need a path");
    require(!text::contains_any(rule.hosts, "/ :"), "write a host without a scheme, port or path");
    const std::string project = file_.string(yaml::child(entry_, "project"));
    if (project.empty()) return rule;
    require(is_here != nullptr, "only a rule in your own config.yaml can name a project");
    require(project.starts_with('/') || project.starts_with("~/"),
            "write a project's folder from / or ~/");
    return is_here(project) ? std::optional(rule) : std::nullopt;
  }

  effects::Program program() {
    file_.expect_keys(entry_,
                      "command class options leading operands instead edits does prints "
                      "only handler");
    const Class level = read_class().value_or(Class::routine);
    effects::Program program{words("command"),  words("options"), words("leading"),
                             words("operands"), words("instead"), words("edits"),
                             words("prints"),   words("only")};
    program.open_ended = level == Class::unknown;
    require(!program.command.empty(), "a program needs a command");
    require(level <= Class::unknown, "a program is routine or unknown; use a rule to stop it");
    for (const auto trait : vocabulary<effects::Trait>(text::lower(words("does")), " "))
      program.traits.add(trait);
    for (const auto handler : vocabulary<effects::Handler>(text::lower(words("handler")), " "))
      program.handler = handler;
    for (const std::string_view options : {program.options, program.leading}) {
      for (const std::string_view option : text::split(options)) {
        require(option.starts_with('-') || option.starts_with('+'),
                "option '" + std::string(option) + "' must start with a dash");
        vocabulary<effects::Role>(
            option.substr(std::min(option.find_first_of("=?"), option.size())), "=?,");
      }
    }
    vocabulary<effects::Role>(program.operands, " .");
    for (const std::string_view output : text::split(program.prints))
      vocabulary<effects::Output>(output.substr(output.find(':') + 1), " ");
    if (program.only.starts_with('@')) vocabulary<effects::List>(program.only.substr(1), " ");
    return program;
  }

 private:
  void require(bool holds, const std::string& message) const {
    if (!holds) file_.fail(entry_, message);
  }

  [[noreturn]] void refuse_word(std::string_view word, std::string_view known) const {
    file_.fail(entry_, "unknown word '" + std::string(word) + "'." + text::suggestion(word, known));
  }

  template <typename Word>
  std::vector<Word> vocabulary(std::string_view value, std::string_view separators) const {
    std::vector<Word> found;
    for (const std::string_view name : text::split(value, separators)) {
      const auto word = effects::word_named<Word>(name);
      if (!word) {
        const auto& names = effects::kNames<Word>;
        refuse_word(name, text::join(std::vector<std::string>(names.begin(), names.end()), " "));
      }
      found.push_back(*word);
    }
    return found;
  }

  effects::EnumSet<effects::Effect> effects_named() {
    using enum effects::Effect;
    constexpr std::array kAll{read, write, remove, chmod};
    effects::EnumSet<effects::Effect> named;
    const std::string typed = text::lower(words("effect"));
    for (const std::string_view word : text::split(typed)) {
      const auto* effect = std::ranges::find(kAll, word, [](auto one) { return name_of(one); });
      if (effect == kAll.end()) refuse_word(word, "read write delete chmod");
      named.add(*effect);
    }
    return named;
  }

  std::optional<Class> read_class() const {
    return class_named(file_.word(yaml::child(entry_, "class"), "forbidden risky unknown routine"));
  }

  std::string_view keep(std::string value) {
    if (value.empty()) return {};
    return *set_.storage.emplace_back(std::make_shared<const std::string>(std::move(value)));
  }

  std::string_view list(const char* key) {
    return keep(text::join(file_.strings(yaml::child(entry_, key)), "\n"));
  }

  std::string_view words(const char* key) {
    std::string value = text::join(file_.strings(yaml::child(entry_, key)), " ");
    std::ranges::replace(value, '\n', ' ');

    return keep(std::move(value));
  }

  const yaml::Reader& file_;
  const YAML::Node& entry_;
  RuleSet& set_;
};

}  // namespace

void read_rules(const yaml::Reader& file, RuleSet& set, const IsHere& is_here) {
  std::optional<yaml::Error> first_fault;
  for (const YAML::Node& entry : file.items(yaml::child(file.root(), "rules"))) {
    try {
      if (const auto rule = EntryReader(file, entry, set).rule(is_here)) set.rules.push_back(*rule);
    } catch (const yaml::Error& fault) {
      if (!first_fault) first_fault = fault;
    }
  }
  if (first_fault) throw yaml::Error(*first_fault);
}

void read_programs(const yaml::Reader& file, RuleSet& set) {
  for (const YAML::Node& entry : file.items(yaml::child(file.root(), "programs"))) {
    set.programs.push_back(EntryReader(file, entry, set).program());
  }
}

}  // namespace policy
