#include "os/path.hpp"

#include <algorithm>
#include "project/services/sources.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace project {
namespace {

constexpr int kDeepestImport = 3;

std::string without_comments(std::string_view source) {
  std::string code;
  for (const std::string_view line : text::lines(source)) {
    if (!text::matches_any("#* //*", text::trim(line))) code.append(line) += '\n';
  }
  return code;
}

std::vector<std::string> strings_in(std::string_view code) {
  std::vector<std::string> strings;
  for (size_t open = 0; (open = code.find_first_of("\"'`", open)) != std::string_view::npos;) {
    const size_t close = std::min(code.find(code[open], open + 1), code.size());
    strings.emplace_back(code.substr(open + 1, close - open - 1));
    open = close + 1;
  }
  return strings;
}

// Up to the comma, closing bracket or line end that lies outside every string and inner bracket.
std::string_view expression_at(std::string_view code) {
  code.remove_prefix(std::min(code.find_first_not_of(text::kBlanks), code.size()));
  int depth = 0;
  for (size_t at = 0; at < code.size(); ++at) {
    if (text::contains("\"'`", code[at]))
      at = std::min(code.find(code[at], at + 1), code.size() - 1);
    depth += text::contains("([{", code[at]) ? 1 : text::contains(")]}", code[at]) ? -1 : 0;
    if (depth < 0 || (depth == 0 && text::contains(",\n", code[at]))) return code.substr(0, at);
  }
  return code;
}

// What follows `key:` or `key =`, in any quotes. Empty if there is no such key.
std::string_view value_of_key(std::string_view code, std::string_view key) {
  for (size_t at = 0; (at = code.find(key, at)) != std::string_view::npos; ++at) {
    const size_t sign = code.find_first_not_of("\"' \t]", at + key.size());
    if ((at == 0 || !text::is_word(code[at - 1])) && sign != std::string_view::npos &&
        text::contains(":=", code[sign]))
      return expression_at(code.substr(sign + 1));
  }
  return "";
}

// A literal, or a variable with a default: os.getenv("X", "a"), env("X"), process.env.X || "a".
std::string evaluated(std::string_view expression, const Variables& variables) {
  std::vector<std::string> strings = strings_in(expression);
  if (const size_t at = expression.find("process.env."); at != std::string_view::npos) {
    std::string_view rest = expression.substr(at + 12);
    strings.emplace(strings.begin(), text::take_piece(rest, " !|?,)"));
  }
  if (strings.empty())
    return text::all_digits(text::trim(expression)) ? std::string(text::trim(expression)) : "";
  const bool looks_up = text::matches("[A-Z]*", strings[0]) &&
                        text::contains_any(text::lower(expression.substr(0, 16)), "env config(");
  return looks_up ? variables.value(strings[0], strings.size() > 1 ? strings[1] : "") : strings[0];
}

// From keys in a piece of code. Each list has the spellings of one key.
void add_from_keys(std::string_view code, const Variables& variables, const std::string& source,
                   Services& found) {
  const auto value = [&](std::string_view keys) {
    std::string result;
    for (const std::string_view key : text::split(keys))
      result = result.empty() ? evaluated(value_of_key(code, key), variables) : result;
    return result;
  };
  std::optional<Service> service = service_at(value("url connectionString connection"));
  const auto kind = engine_named(value("ENGINE client dialect type"));
  if (const std::string host = value("HOST host hostname"); !service && (kind || !host.empty())) {
    const std::string port = value("PORT port");
    service = Service{kind.value_or(Service::Kind::postgres),
                      host.starts_with('/') ? host : text::lower(host),
                      text::all_digits(port) && port.size() <= 5 ? std::stoi(port) : 0,
                      value("NAME database"),
                      value("USER user username"),
                      value("PASSWORD password")};
  }
  if (!service) return;
  service->source = source;
  found.push_back(*std::move(service));
}

void add_from_django_module(const Variables& variables, const std::string& module, int depth,
                            Services& found) {
  const std::string stem = text::replace_all(module, ".", "/");
  std::optional<Variables::File> file;
  for (const std::string& name : {stem + ".py", stem + "/__init__.py", "src/" + stem + ".py"})
    file = file ? file : variables.nearest(name);
  if (!file || depth > kDeepestImport) return;
  const std::string code = without_comments(file->text);
  const size_t before = found.size();
  // With several assignments, as on both sides of an `if`, any of them may be the one in force.
  for (size_t at = 0; (at = code.find("DATABASES", at)) != std::string::npos; ++at) {
    const size_t sign = code.find_first_of("=\n", at);
    if (sign == std::string::npos || code[sign] != '=') continue;
    const std::string_view setting = expression_at(std::string_view(code).substr(sign + 1));
    for (size_t key = 0; (key = setting.find("ENGINE", key)) != std::string_view::npos; ++key) {
      const size_t open = setting.rfind('{', key);
      if (open != std::string_view::npos)
        add_from_keys(expression_at(setting.substr(open)), variables, file->name, found);
    }
    // A default for DATABASE_URL, as dj-database-url and django-environ take one.
    for (const std::string& literal : variables.value("DATABASE_URL").empty()
                                          ? strings_in(setting)
                                          : std::vector<std::string>()) {
      if (auto service = text::contains(literal, ':') ? service_at(literal) : std::nullopt)
        found.emplace_back(*service).source = file->name;
    }
  }
  const std::string package =
      file->name.ends_with("__init__.py") ? module : module.substr(0, module.rfind('.'));
  for (const std::string_view line : text::lines(code)) {
    const auto words = text::split(line);
    if (found.size() == before && words.size() >= 4 && words[0] == "from" && words[3] == "*")
      add_from_django_module(variables, (words[1][0] == '.' ? package : "") + std::string(words[1]),
                             depth + 1, found);
  }
}

}  // namespace

void add_from_django(const Variables& variables, const Run& run, Services& found) {
  std::string module = variables.value("DJANGO_SETTINGS_MODULE");
  for (size_t i = 0; i < run.words.size(); ++i) {
    if (text::matches_any("--settings=* --ds=*", run.words[i]))
      module = run.words[i].substr(run.words[i].find('=') + 1);
    if (i > 0 && text::one_of(run.words[i - 1], "--settings --ds")) module = run.words[i];
  }
  std::string manager = "manage.py";
  for (const std::string& word : run.words)
    manager = os::base_name(word) == "manage.py" ? word : manager;
  if (const auto file = variables.nearest(manager); file && module.empty()) {
    const auto strings = strings_in(expression_at(
        file->text.substr(std::min(file->text.find("setdefault("), file->text.size()))));
    if (strings.size() == 2) module = strings[1];
  }
  if (manager != "manage.py" && !module.empty()) module = os::parent_of(manager) + '/' + module;
  if (module.empty()) module = "settings config.settings";
  for (const std::string_view usual : text::split(module))
    add_from_django_module(
        variables, std::string(usual.starts_with("./") ? usual.substr(2) : usual), 0, found);
}

void add_from_prisma(const Variables& variables, Services& found) {
  for (const char* name : {"prisma/schema.prisma", "schema.prisma"}) {
    const auto file = variables.nearest(name);
    const std::string code = file ? without_comments(file->text) : "";
    const size_t block = code.find('{', code.find("datasource"));
    if (block != std::string::npos)
      add_from_keys(expression_at(std::string_view(code).substr(block)), variables, file->name,
                    found);
  }
}

void add_from_other_settings(const Variables& variables, Services& found) {
  if (const auto file = variables.nearest("alembic.ini");
      file && std::ranges::none_of(found, &Service::is_database)) {
    const std::string code = without_comments(file->text);
    if (auto service = service_at(text::trim(value_of_key(code, "sqlalchemy.url"))))
      found.emplace_back(*service).source = file->name;
  }
  const std::string elixir =
      "config/" + (variables.mode() == "development" ? "dev" : variables.mode()) + ".exs";
  for (const char* name :
       {"knexfile.js", "knexfile.ts", "config/config.json", "drizzle.config.ts", elixir.c_str()}) {
    const auto file = variables.nearest(name);
    if (!file) continue;
    const std::string code = without_comments(file->text);
    std::string_view section = value_of_key(code, variables.mode());
    if (!section.starts_with('{')) section = value_of_key(code, "development");
    // Any program may have a config.json, with a `host` that is no database's.
    if (section.starts_with('{') || !file->name.ends_with(".json"))
      add_from_keys(section.starts_with('{') ? section : code, variables, file->name, found);
  }
}

}  // namespace project
