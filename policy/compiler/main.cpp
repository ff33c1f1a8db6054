// compile-rules OUTPUT PACK...: writes the definitions that policy/built_in.hpp declares.
#include <algorithm>
#include <iostream>
#include <map>
#include <set>
#include <sstream>

#include "os/file.hpp"
#include "policy/rule_file.hpp"
#include "policy/yaml_reader.hpp"
#include "text/strings.hpp"

namespace {

using Index = std::set<std::pair<std::string_view, size_t>>;

// What a hook call reads is packed together, apart from reasons and examples: it is paid by the
// page.
class Pool {
 public:
  explicit Pool(std::string name) : name_(std::move(name)) {}

  std::string view_of(std::string_view value) {
    const auto [known, added] = offsets_.emplace(value, bytes_.size());
    if (added) bytes_ += value;
    return '{' + name_ + '+' + std::to_string(known->second) + ',' + std::to_string(value.size()) +
           "},";
  }

  std::string definition() const {
    std::string code = "constexpr char " + name_ + "[] = {";
    for (const char c : bytes_) code += "char(" + std::to_string(c) + "),\n";
    return code + "0};\n";
  }

 private:
  std::string name_;
  std::string bytes_;
  std::map<std::string, size_t, std::less<>> offsets_;
};

void add_to_index(Index& index, std::string_view commands, size_t position) {
  for (const std::string_view command : text::lines(commands)) {
    for (const std::string_view name : text::split(text::split(command).at(0), "|")) {
      index.emplace(name, position);
    }
  }
}

std::string table_of(const char* name, const Index& index) {
  std::ostringstream out;
  out << "constexpr IndexEntry " << name << "[] = {\n";
  for (const auto& [program, position] : index)
    out << "{\"" << program << "\"," << position << "},\n";
  return out.str() + "};\n";
}

std::string generate(policy::RuleSet& set, const std::map<std::string, std::string>& lists) {
  std::stable_partition(set.rules.begin(), set.rules.end(),
                        [](const auto& rule) { return !rule.paths.empty(); });
  Pool hot("hot");
  Pool cold("cold");
  Index rule_index;
  Index program_index;
  std::ostringstream out;
  out << "constexpr NamedList lists[] = {\n";
  for (const auto& [name, items] : lists)
    out << '{' << hot.view_of(name) << hot.view_of(items) << "},\n";
  out << "};\nconstexpr Rule rules[] = {\n";
  for (size_t i = 0; i < set.rules.size(); ++i) {
    const policy::Rule& rule = set.rules[i];
    out << "{Class::" << name_of(rule.level) << ',' << hot.view_of(rule.id);
    for (const auto field : {rule.reason, rule.safer}) out << cold.view_of(field);
    for (const auto field : {rule.commands, rule.with, rule.without, rule.arguments, rule.effects,
                             rule.paths, rule.except, rule.hosts, rule.tools}) {
      out << hot.view_of(field);
    }
    out << cold.view_of(rule.match) << cold.view_of(rule.not_match) << "},\n";
    add_to_index(rule_index, rule.commands, i);
    if (!rule.paths.empty()) rule_index.emplace("/", i);
    if (!rule.hosts.empty() || !rule.tools.empty()) rule_index.emplace(":", i);
  }
  out << "};\nconstexpr Program programs[] = {\n";
  for (size_t i = 0; i < set.programs.size(); ++i) {
    const policy::Program& entry = set.programs[i];
    out << "{Class::" << name_of(entry.level) << ',';
    for (const auto field :
         {entry.command, entry.options, entry.leading, entry.operands, entry.instead, entry.edits,
          entry.traits, entry.prints, entry.only, entry.handler}) {
      out << hot.view_of(field);
    }
    out << "},\n";
    add_to_index(program_index, entry.command, i);
  }
  return "#include \"policy/built_in.hpp\"\nnamespace policy::built_in {\n" + hot.definition() +
         cold.definition() + out.str() + "};\n" + table_of("rule_index", rule_index) +
         table_of("program_index", program_index) +
         "constinit const std::span<const Rule> kRules = rules;\n"
         "constinit const std::span<const Program> kPrograms = programs;\n"
         "constinit const std::span<const NamedList> kLists = lists;\n"
         "constinit const std::span<const IndexEntry> kRuleIndex = rule_index;\n"
         "constinit const std::span<const IndexEntry> kProgramIndex = program_index;\n}\n";
}

}  // namespace

int main(int argc, char** argv) try {
  policy::RuleSet set;
  std::map<std::string, std::string> lists;
  for (int i = 2; i < argc; ++i) {
    const policy::YamlReader file(argv[i], os::read_file(argv[i], policy::kMaxYamlBytes).value());
    file.expect_keys(file.root(), "rules programs lists");
    policy::read_rules(file, policy::Author::built_in, set);
    for (const auto& list : policy::child(file.root(), "lists")) {
      lists[file.string(list.first)] = file.string(list.second);
    }
  }
  return argc > 2 && os::replace_file(argv[1], generate(set, lists), 0644) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
