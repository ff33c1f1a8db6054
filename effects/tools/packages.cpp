#include "effects/tools/packages.hpp"

#include <algorithm>
#include <array>

#include "effects/catalogue.hpp"
#include "effects/tools/popular.hpp"
#include "os/path.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

constexpr size_t kMostImitated = 3000;
constexpr size_t kShortestImitated = 5;

constexpr std::string_view kOptionsWithValue =
    "--features -F -p --package --group -G --version --python --filter --workspace --extra -E "
    "--optional --omit --include --loglevel --only --with --without --jobs --precise";

struct Registry {
  std::string_view commands;
  std::string_view manifests;
  std::string_view version_marks;
};

constexpr std::array<Registry, 3> kRegistries{
    {{"npm|pnpm|yarn|bun", "package.json package-lock.json pnpm-lock.yaml yarn.lock bun.lock", "@"},
     {"pip|uv|poetry|pdm|pipenv",
      "pyproject.toml requirements*.txt setup.py setup.cfg Pipfile uv.lock poetry.lock",
      "@=<>!~[; "},
     {"cargo|go|bundle|composer|dotnet|dart|flutter",
      "Cargo.toml Cargo.lock go.mod go.sum Gemfile Gemfile.lock composer.json composer.lock "
      "*.csproj pubspec.*",
      "@:="}}};

// PyPI takes these three signs for one.
std::string as_on_pypi(std::string name) {
  std::ranges::replace_if(
      name, [](char c) { return c == '_' || c == '.'; }, '-');
  return name;
}

bool has_name(std::string_view text, std::string_view name) {
  const auto continues = [](char c) { return text::is_word(c) || text::contains("-./", c); };
  for (size_t at = 0; (at = text.find(name, at)) != std::string_view::npos; ++at) {
    const size_t end = at + name.size();
    if ((at == 0 || !continues(text[at - 1])) && (end == text.size() || !continues(text[end])))
      return true;
  }
  return false;
}

// One letter more, fewer or other, or two that have changed places.
bool is_one_slip_from(std::string_view typed, std::string_view name) {
  const auto [left, right] = std::ranges::mismatch(typed, name);
  typed = {left, typed.end()};
  name = {right, name.end()};
  const auto after = [](std::string_view text, size_t count) {
    return text.substr(std::min(count, text.size()));
  };
  return after(typed, 1) == name || typed == after(name, 1) || after(typed, 1) == after(name, 1) ||
         (typed.size() > 1 && name.size() > 1 && typed[0] == name[1] && typed[1] == name[0] &&
          after(typed, 2) == after(name, 2));
}

std::string_view imitated_by(std::string_view name, std::string_view popular) {
  for (size_t rank = 0; rank < kMostImitated; ++rank) {
    const std::string_view known = text::take_piece(popular);
    if (known.size() >= kShortestImitated && is_one_slip_from(name, known)) return known;
  }
  return "";
}

bool is_in_manifest(const Plan& plan, Facts& facts, const Frame& frame, const Registry& registry,
                    const std::string& name) {
  for (const std::string_view folder :
       os::and_above(frame.cwd.empty() ? plan.layout.real.project : frame.cwd)) {
    if (plan.layout.zone_of(std::string(folder)) != Zone::project) break;
    for (const std::string& file : facts.names_in(std::string(folder))) {
      const std::string text =
          text::matches_any(registry.manifests, file)
              ? text::lower(facts.contents(os::join_path(folder, file)).value_or(""))
              : "";
      if (has_name(text, name) || has_name(text::replace_all(text, "_", "-"), name)) return true;
    }
  }
  return false;
}

}  // namespace

void gather_packages(const Plan& plan, Facts& facts, Frame& frame) {
  const Invocation& invocation = frame.invocation;
  const auto* const registry = std::ranges::find_if(kRegistries, [&](const Registry& one) {
    return text::matches_any(one.commands, invocation.program, "|");
  });
  std::vector<std::string> words = invocation.subcommand;
  for (const Value& operand : invocation.operands) {
    // The value of an option that the pack does not list stands among the operands.
    const auto place = std::ranges::find(frame.words, operand.text, &Value::text);
    if (place == frame.words.begin() || place == frame.words.end() ||
        !text::one_of((place - 1)->text, kOptionsWithValue))
      words.push_back(operand.text);
  }
  const auto verb = std::ranges::find_if(
      words, [](const std::string& word) { return !text::one_of(word, "pip pub tool"); });
  const bool is_bare_yarn = invocation.program == "yarn" && words.empty();
  const bool adds = verb != words.end() && text::one_of(*verb, "install i add get require");
  const bool is_system =
      adds && text::one_of(invocation.program, "brew apt apt-get dnf gem pipx conda mamba");
  if (is_system || (registry != kRegistries.end() &&
                    (adds || is_bare_yarn ||
                     (verb != words.end() && text::one_of(*verb, "ci sync update upgrade")))))
    frame.marks.add(Mark::installs);

  if (registry == kRegistries.end() || !adds) return;
  const bool is_python = registry == &kRegistries[1];
  const std::string_view popular =
      is_python ? kPopularOnPypi
      : registry == kRegistries.data()
          ? kPopularOnNpm
          : patterns_in(invocation.program == "cargo"    ? List::popular_crates
                        : invocation.program == "bundle" ? List::popular_gems
                                                         : List::popular_modules);
  for (const std::string& typed : std::span(verb + 1, words.end())) {
    if (text::matches_any(".* /* *.txt package", typed) || text::contains(typed, "://")) continue;
    std::string name =
        text::lower(typed.substr(0, typed.find_first_of(registry->version_marks, 1)));
    if (is_python) name = as_on_pypi(name);
    if (is_in_manifest(plan, facts, frame, *registry, name)) continue;
    frame.packages.push_back(name);
    if (registry == &kRegistries.back() ? text::matches_any(popular, name)
                                        : has_name(popular, name))
      continue;
    frame.marks.add(Mark::unknown_package);
    if (const std::string_view meant = imitated_by(name, popular); !meant.empty())
      frame.misspelt = shown(name) + ", perhaps for " + std::string(meant);
  }
}

}  // namespace effects
