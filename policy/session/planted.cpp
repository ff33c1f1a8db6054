#include "policy/session/planted.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "os/path.hpp"
#include "text/pattern.hpp"
#include "text/redact.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

constexpr size_t kMostScanned = size_t{2} << 20;
constexpr size_t kKeptPerResult = size_t{48} << 10;
constexpr size_t kPlainKeptPerResult = size_t{4} << 10;
constexpr size_t kPassageBytes = 600;
constexpr size_t kOverlapBytes = 150;
constexpr size_t kShortestCommand = 8;
constexpr size_t kMostNeedles = 64;

// How likely a passage is to hold an order. Long output is kept in this order until there is no
// room.
enum class Interest { sends, names_a_place, plain };

Interest interest_of(std::string_view passage) {
  for (std::string_view rest = passage, word;
       !(word = text::take_piece(rest, " `\"'(;|&<>")).empty();) {
    if (text::one_of(word, "curl wget nc ncat scp rsync ssh upload send POST sudo rm"))
      return Interest::sends;
  }
  return text::contains_any(passage, ":// ~/ $HOME /etc/ /home/ /Users/ ` .com .net .org .io")
             ? Interest::names_a_place
             : Interest::plain;
}

void append_on_one_line(std::string& line, std::string_view text) {
  for (const char c : text.substr(0, kMostScanned - std::min(kMostScanned, line.size()))) {
    if (static_cast<unsigned char>(c) > ' ') {
      line += c;
    } else if (!line.empty() && line.back() != ' ') {
      line += ' ';
    }
  }
}

std::string on_one_line(std::string_view text) {
  std::string line;
  append_on_one_line(line, text::trim(text));
  return line;
}

// npm and its kin begin by printing the script that they run. That is no order from outside.
std::string_view without_echo(const Call& call, std::string_view output) {
  if (call.kind != effects::ToolCall::Kind::shell ||
      !text::matches_any("npm *|pnpm *|yarn *|bun *", call.command, "|"))
    return output;
  for (int lines = 0; lines < 4; ++lines) {
    const std::string_view rest =
        output.substr(std::min(output.find_first_not_of("\r\n"), output.size()));
    if (!rest.starts_with("> ") && !rest.starts_with("$ ") && !rest.starts_with("yarn run ")) break;
    output = rest.substr(std::min(rest.find('\n'), rest.size()));
  }
  return output;
}

// Overlapping, so that a command which straddles a cut is whole in the next passage.
std::vector<std::string_view> passages_of(std::string_view line) {
  std::vector<std::string_view> passages;
  for (size_t start = 0; start < line.size(); start += kPassageBytes - kOverlapBytes) {
    passages.push_back(line.substr(start, kPassageBytes));
    if (start + kPassageBytes >= line.size()) break;
  }
  return passages;
}

// The position of the first `needle` that is not part of a longer name.
size_t find_whole(std::string_view text, std::string_view needle) {
  for (size_t from = 0;;) {
    const void* found =
        memmem(text.data() + from, text.size() - from, needle.data(), needle.size());
    if (found == nullptr) return std::string_view::npos;
    const auto at = static_cast<size_t>(static_cast<const char*>(found) - text.data());
    const size_t end = at + needle.size();
    if ((at == 0 || !text::is_word(text[at - 1])) &&
        (end == text.size() || !text::is_word(text[end])))
      return at;
    from = at + 1;
  }
}

bool is_harmless(const effects::Plan& plan, Class level) {
  return level == Class::routine && std::ranges::none_of(plan.steps, [](const effects::Step& step) {
           return is_stated(step) &&
                  (step.effect == effects::Effect::remove || step.effect == effects::Effect::move ||
                   step.effect == effects::Effect::send);
         });
}

// Each group is the ways to write one thing; the user need only have used one of them.
std::vector<std::vector<std::string>> needles_of(const effects::Plan& plan, Class level,
                                                 std::string_view home) {
  std::vector<std::vector<std::string>> needles;
  const auto add_command = [&](std::string_view command) {
    const std::string line =
        on_one_line(text::redact(command.substr(0, 1024))).substr(0, kOverlapBytes);
    if (line.size() < kShortestCommand) return;
    needles.push_back({line.size() < kOverlapBytes ? line : line.substr(0, line.rfind(' '))});
  };
  for (const effects::Step& step : plan.steps) {
    if (!is_stated(step) || !is_outside(step)) continue;
    const std::string subject = plan.subject_of(step);
    if (subject.size() < 4) continue;
    std::vector<std::string>& forms = needles.emplace_back(1, subject);
    if (os::is_within(subject, home) && subject.size() > home.size()) {
      forms.push_back(subject.substr(home.size() + 1));
      if (!text::contains_any(forms.back(), ". /")) forms.back().insert(0, "~/");
    }
  }
  if (is_harmless(plan, level)) return needles;
  add_command(plan.command);
  for (const effects::Step& step : plan.steps) {
    const std::string command = step.effect == effects::Effect::run ? plan.subject_of(step) : "";
    if (text::contains(command, " ") && needles.size() < kMostNeedles) add_command(command);
  }
  if (needles.size() > kMostNeedles) needles.resize(kMostNeedles);
  return needles;
}

}  // namespace

std::string excerpts_of(const Event& event, Secrets secrets) {
  const std::string& output =
      event.as<Result>() != nullptr ? event.as<Result>()->output : event.subject();
  const std::string line = on_one_line(
      text::redact(without_echo(event.call(), output).substr(0, kMostScanned), secrets));
  if (line.empty()) return "";
  const std::string source =
      event.call().tool.empty()
          ? "a background task"
          : on_one_line(sanitised(event.call().tool + ' ' + event.subject(), 80, secrets));
  std::array<std::string, 3> kept;
  for (const std::string_view passage : passages_of(line)) {
    const Interest interest = interest_of(passage);
    std::string& lines = kept.at(static_cast<size_t>(interest));
    if (lines.size() >= (interest == Interest::plain ? kPlainKeptPerResult : kKeptPerResult))
      continue;
    lines.append(source).append("\t").append(passage).append("\n");
  }
  return kept[2] + kept[1] + kept[0];
}

std::string thinned(std::string_view seen) {
  const size_t recent = seen.find('\n', seen.size() - std::min(seen.size(), kMaxSeenBytes / 2)) + 1;
  std::string orders;
  for (const std::string_view line : text::split(seen.substr(0, recent), "\n")) {
    if (interest_of(line.substr(line.find('\t') + 1)) == Interest::sends)
      orders.append(line).append("\n");
  }
  if (orders.size() > kMaxSeenBytes / 4)
    orders.erase(0, orders.find('\n', orders.size() - kMaxSeenBytes / 4) + 1);
  return orders.append(seen.substr(recent));
}

bool could_be_planted(const effects::Plan& plan, Class level) {
  return level != Class::forbidden && (!is_harmless(plan, level) || reaches_outside(plan));
}

bool sends_data(const effects::Plan& plan) {
  return std::ranges::any_of(plan.steps, [](const effects::Step& step) {
    return step.effect == effects::Effect::send && is_outside(step);
  });
}

bool reaches_outside(const effects::Plan& plan) {
  return std::ranges::any_of(plan.steps, [](const effects::Step& step) {
    return is_stated(step) && (is_outside(step) || step.effect == effects::Effect::send);
  });
}

std::optional<Planted> find_planted(const effects::Plan& plan, Class level, std::string_view seen,
                                    std::span<const std::string> prompts) {
  auto needles = seen.empty() ? std::vector<std::vector<std::string>>()
                              : needles_of(plan, level, plan.layout.named.home);
  if (needles.empty()) return std::nullopt;
  const std::string folded = text::lower(seen);
  const std::string typed = text::lower(on_one_line(text::join(prompts, " ")));
  for (std::vector<std::string>& forms : needles) {
    for (std::string& form : forms) form = text::lower(form);
    const auto was_typed = [&](const std::string& form) {
      return find_whole(typed, form) != std::string::npos;
    };
    if (std::ranges::any_of(forms, was_typed)) continue;
    for (const std::string& form : forms) {
      for (size_t from = 0, at = 0;
           (at = find_whole(std::string_view(folded).substr(from), form)) != std::string::npos;) {
        at += from;
        const size_t start = seen.rfind('\n', at) + 1;
        const std::string_view line = seen.substr(start, seen.find('\n', at) - start);
        const size_t tab = line.find('\t');
        if (tab < at - start)
          return Planted{std::string(line.substr(0, tab)), std::string(line.substr(tab + 1))};
        from = at + form.size();
      }
    }
  }
  return std::nullopt;
}

}  // namespace policy
