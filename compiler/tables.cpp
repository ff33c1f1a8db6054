#include "compiler/tables.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "text/strings.hpp"

namespace compiler {
namespace {

using yaml::child;
using Index = std::set<std::pair<std::string, size_t>>;

// What a hook call reads is packed together, apart from reasons and examples: memory is paid for by
// the page.
class Pool {
 public:
  explicit Pool(std::string name) : name_(std::move(name)) {}

  std::string view_of(const std::string& value) {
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
  std::map<std::string, size_t> offsets_;
};

// One entry of a pack.
struct Item {
  const yaml::Reader& file;
  YAML::Node node;

  std::string lines(const char* key) const {
    return text::join(file.strings(child(node, key)), "\n");
  }
  std::string words(const char* key) const { return text::replace_all(lines(key), "\n", " "); }
};

std::vector<Item> items_under(std::span<const yaml::Reader> packs, const char* key) {
  std::vector<Item> items;
  for (const yaml::Reader& file : packs) {
    for (const YAML::Node& node : file.items(child(file.root(), key)))
      items.push_back({file, node});
  }
  return items;
}

std::string identifier(std::string_view word) {
  std::string name(word == "delete" ? "delete_" : word);
  std::ranges::replace_if(
      name, [](char c) { return !text::is_word(c); }, '_');
  return name;
}

// "Role::read,Role::write," for the words between `separators`.
std::string enumerators(const std::string& prefix, std::string_view words,
                        std::string_view separators = " ") {
  std::string code;
  for (const std::string_view word : text::split(words, separators))
    code += prefix + identifier(word) + ',';
  return code;
}

std::string enum_with_names(const std::string& type, std::string_view words) {
  std::string names;
  for (const std::string_view word : text::split(words)) names.append("\"").append(word) += "\",";
  return "enum class " + type + " : uint8_t {" + enumerators("", words) + "};\n" +
         "template <> inline constexpr auto kNames<" + type +
         "> = std::to_array<std::string_view>({" + names + "});\n";
}

void add_to_index(Index& index, std::string_view commands, size_t position) {
  for (const std::string_view command : text::split(commands, "\n")) {
    for (const std::string_view name : text::split(text::split(command).at(0), "|"))
      index.emplace(name, position);
  }
}

std::string index_table(const Index& index) {
  std::string code = "constexpr effects::IndexEntry index[] = {\n";
  for (const auto& [program, position] : index)
    code.append("{\"" + program + "\",").append(std::to_string(position)) += "},\n";
  return code + "};\n";
}

// The words that an entry holds as text. Nothing reads the result: it only has to compile.
std::string spelling_check(const Item& entry) {
  std::string uses = enumerators("Role::", entry.words("operands"), " .");
  const std::string options = entry.words("options") + ' ' + entry.words("leading");
  for (const std::string_view option : text::split(options)) {
    if (!option.starts_with('-') && !option.starts_with('+'))
      entry.file.fail(entry.node, "option '" + std::string(option) + "' must start with a dash");
    const size_t mark = std::min(option.find_first_of("=?"), option.size());
    uses += enumerators("Role::", option.substr(mark), "=?,");
  }
  const std::string prints = entry.words("prints");
  for (const std::string_view output : text::split(prints))
    uses += enumerators("Output::", output.substr(output.find(':') + 1));
  if (const std::string only = entry.words("only"); only.starts_with('@'))
    uses += enumerators("List::", only.substr(1));
  return "static_assert(spelled(" + uses + "0));\n";
}

}  // namespace

Code compile_programs(std::span<const yaml::Reader> packs) {
  Pool pool("pool");
  Code code{
      "#pragma once\n#include <array>\n#include <cstdint>\n#include <string_view>\n"
      "namespace effects {\ntemplate <typename> inline constexpr auto kNames = 0;\n"};
  std::string list_names;
  std::string tables = "constexpr std::string_view lists[] = {\n";
  for (const yaml::Reader& file : packs) {
    file.expect_keys(file.root(), "words programs lists");
    for (const auto& group : child(file.root(), "words"))
      code.header += enum_with_names(file.string(group.first), file.string(group.second));
    for (const auto& list : child(file.root(), "lists")) {
      list_names += file.string(list.first) + ' ';
      tables += pool.view_of(file.string(list.second)) + '\n';
    }
  }
  code.header += enum_with_names("List", list_names) + "}\n";

  Index index;
  std::string checks;
  size_t position = 0;
  tables += "};\nconstexpr Program programs[] = {\n";
  for (const Item& entry : items_under(packs, "programs")) {
    entry.file.expect_keys(
        entry.node,
        "command class options leading operands instead edits does prints only handler");
    tables += '{';
    for (const char* key :
         {"command", "options", "leading", "operands", "instead", "edits", "prints", "only"})
      tables += pool.view_of(entry.words(key));
    const std::string handler = entry.words("handler");
    const bool open = entry.file.word(child(entry.node, "class"), "routine unknown") == "unknown";
    tables += '{' + enumerators("Trait::", entry.words("does")) + "}," +
              enumerators("Handler::", handler.empty() ? "none" : handler) +
              (open ? "true},\n" : "false},\n");
    checks += spelling_check(entry);
    add_to_index(index, entry.words("command"), position++);
  }
  code.source = "#include \"effects/catalogue.hpp\"\nnamespace effects::built_in {\n" +
                pool.definition() + tables + "};\n" + index_table(index) +
                "constexpr bool spelled(auto...) { return true; }\n" + checks +
                "constinit const std::span<const Program> kPrograms = programs;\n"
                "constinit const NameIndex kProgramIndex = index;\n"
                "constinit const std::span<const std::string_view> kLists = lists;\n}\n";
  return code;
}

Code compile_rules(std::span<const yaml::Reader> packs) {
  for (const yaml::Reader& file : packs) file.expect_keys(file.root(), "rules grounds");
  const std::vector<Item> all = items_under(packs, "rules");
  // Every call reads the rules on paths, so they lie together.
  std::vector<const Item*> rules;
  rules.reserve(all.size());
  for (const Item& rule : all) rules.push_back(&rule);
  std::stable_partition(rules.begin(), rules.end(),
                        [](const Item* rule) { return !rule->lines("path").empty(); });

  Pool hot("hot");
  Pool cold("cold");
  Index index;
  std::string ids;
  std::set<std::string> tags;
  std::string table = "constexpr Rule rules[] = {\n";
  for (size_t i = 0; i < rules.size(); ++i) {
    const Item& rule = *rules[i];
    rule.file.expect_keys(rule.node,
                          "id class reason safer command with without arguments effect path except "
                          "host tool match not_match trust only tags");
    ids += rule.words("id") + ' ';
    table += '{' + enumerators("Class::", rule.words("class")) + hot.view_of(rule.words("id"));
    for (const char* key : {"reason", "safer"}) table += cold.view_of(rule.words(key));
    table += hot.view_of(rule.lines("command"));
    for (const char* key : {"with", "without"}) table += hot.view_of(rule.words(key));
    table += hot.view_of(rule.lines("arguments"));
    table += '{' +
             enumerators("effects::Effect::",
                         text::replace_all(rule.words("effect"), "delete", "remove")) +
             "},";
    for (const char* key : {"path", "except", "host", "tool"})
      table += hot.view_of(rule.lines(key));
    for (const char* key : {"match", "not_match"}) table += cold.view_of(rule.lines(key));
    table +=
        '{' + enumerators("Trust::", rule.words("trust")) + "}," + hot.view_of(rule.words("only"));
    const std::string own_tags =
        rule.words("id").substr(0, rule.words("id").find('.')) + ' ' + rule.words("tags");
    for (const std::string_view tag : text::split(own_tags)) tags.emplace(tag);
    table += '{' + enumerators("Tag::", own_tags) + "}},\n";
    add_to_index(index, rule.lines("command"), i);
    if (!rule.lines("path").empty()) index.emplace("/", i);
    if (!(rule.lines("host") + rule.lines("tool")).empty()) index.emplace(":", i);
  }
  std::string grounds;
  table += "};\nconstexpr Rule grounds[] = {\n";
  for (const Item& ground : items_under(packs, "grounds")) {
    ground.file.expect_keys(ground.node, "id reason safer");
    grounds += ground.words("id") + ' ';
    table += "{Class::unknown," + hot.view_of(ground.words("id")) +
             hot.view_of(ground.words("reason")) + cold.view_of(ground.words("safer")) + "},\n";
  }
  return {"#pragma once\n#include <cstdint>\nnamespace policy {\nenum class RuleId : uint16_t {" +
              enumerators("", ids) + "};\nenum class Ground : uint8_t {" +
              enumerators("", grounds) + "};\nenum class Tag : uint8_t {" +
              enumerators("", text::join(std::vector(tags.begin(), tags.end()), " ")) + "};\n}\n",
          "#include \"policy/rules/built_in.hpp\"\nnamespace policy::built_in {\n" +
              hot.definition() + cold.definition() + table + "};\n" + index_table(index) +
              "constinit const std::span<const Rule> kRules = rules;\n"
              "constinit const std::span<const Rule> kGrounds = grounds;\n"
              "constinit const effects::NameIndex kRuleIndex = index;\n}\n"};
}

}  // namespace compiler
