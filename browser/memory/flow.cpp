#include "browser/memory/flow.hpp"

#include <set>

#include "browser/failure.hpp"
#include "browser/loop/whereabouts.hpp"
#include "browser/loop/wording.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace browser {
namespace {

using Values = std::vector<const SuppliedValue*>;

std::string placeholder(const SuppliedValue& value) {
  return "{" + value.name + "}";
}

// `source` with each of `values` that stands in it as whole words replaced by its placeholder.
std::string without_values(std::string_view source, const Values& values) {
  const std::string lower = text::lower(source);
  const auto joins = [&](size_t at) { return at < lower.size() && text::is_alnum(lower[at]); };
  std::string pattern;
  for (size_t at = 0; at < source.size();) {
    const auto found = std::ranges::find_if(values, [&](const SuppliedValue* value) {
      const size_t size = value->text.size();
      return !joins(at - 1) && !joins(at + size) && at + size <= lower.size() &&
             lower.compare(at, size, text::lower(value->text)) == 0;
    });
    pattern += found == values.end() ? std::string(1, source[at]) : placeholder(**found);
    at += found == values.end() ? 1 : (*found)->text.size();
  }
  return pattern;
}

bool is_yes_or_no(const SuppliedValue& value) {
  return text::one_of(text::lower(value.text), "true false yes no on off checked unchecked");
}

// A number typed as a quantity says nothing about the same number in the name of a product.
Values values_naming_things(const PageTask& task, const Progress& progress) {
  Values naming;
  for (const SuppliedValue& value : task.values) {
    const bool typed = std::ranges::any_of(progress.steps, [&](const InputStep& step) {
      return step.value == value.name && step.operation != Operation::click;
    });
    const bool slight = value.text.size() < 3 || text::parse_number(value.text).has_value();
    if (!value.secret && !value.text.empty() && !(typed && slight) && !is_yes_or_no(value)) {
      naming.push_back(&value);
    }
  }
  std::ranges::stable_sort(naming, std::greater(),
                           [](const SuppliedValue* one) { return one->text.size(); });
  return naming;
}

// Whether the steps would follow a different text for this value.
bool steps_follow(const SuppliedValue& value, const std::vector<InputStep>& steps) {
  return std::ranges::any_of(steps, [&](const InputStep& step) {
    const bool named =
        text::contains(describe(step.target) + describe(step.destination), placeholder(value));
    const bool switched = is_yes_or_no(value) && !text::contains(step.target.role, "radio");
    return named || (step.value == value.name && (step.operation != Operation::click || switched));
  });
}

// Puts `*` for each part of the steps' paths that another run may have otherwise: an id, a value,
// and the page that picking something by a value has led to.
void generalise_paths(std::vector<InputStep>& steps, const PageTask& task) {
  std::set<std::string> varying;
  const InputStep* previous = nullptr;
  for (InputStep& step : steps) {
    const auto parts = text::split(step.page.path, "/");
    const bool picked = previous != nullptr && text::contains(describe(previous->target), '{');
    if (picked && parts.size() > 1 && !path_fits(previous->page.path, step.page.path)) {
      varying.emplace(parts.back());
    }
    std::string pattern;
    for (const std::string_view part : parts) {
      const std::string words = text::join(words_of(part), " ");
      const auto is_in_part = [&](const SuppliedValue& value) {
        const std::string own = text::join(words_of(value.text), " ");
        return own.size() > 1 && text::contains_word(words, own);
      };
      const bool varies = varying.contains(std::string(part)) || text::contains_any(part, "% [") ||
                          std::ranges::any_of(part, text::is_digit) ||
                          std::ranges::any_of(task.values, is_in_part);
      pattern.append("/").append(varies ? "*" : part);
    }
    if (!step.page.path.empty()) step.page.path = pattern.empty() ? "/" : pattern;
    previous = &step;
  }
}

std::string comparable(std::string_view label) {
  const auto is_sign = [](std::string_view word) {
    return text::contains_any(word, "$ € £ ¥ ₹") || text::one_of(word, "usd eur gbp chf");
  };
  const std::string lower = text::lower(label);
  const auto words = text::split(lower);
  std::string plain;
  for (size_t index = 0; index < words.size(); ++index) {
    const std::string_view word = words[index];
    const bool signed_next = index + 1 < words.size() && is_sign(words[index + 1]) &&
                             std::ranges::none_of(words[index + 1], text::is_digit);
    const bool varies = is_sign(word) || signed_next || word.starts_with('(');
    std::ranges::copy_if(word, std::back_inserter(plain), [&](char c) {
      return !varies || !(text::is_digit(c) || c == ',' || c == '.');
    });
    plain += ' ';
  }
  return plain;
}

}  // namespace

SavedFlow make_flow(const PageTask& task, const Progress& progress, const text::Secrets& secrets) {
  const Values naming = values_naming_things(task, progress);
  SavedFlow flow{.url = secrets.redact(task.url), .origins = task.origins};
  std::string labels;
  for (InputStep step : progress.steps) {
    if (!step.performed()) continue;
    for (Locator* target : {&step.target, &step.destination}) {
      if (step.operation != Operation::type && step.operation != Operation::append)
        target->label = without_values(target->label, naming);
      target->context = without_values(target->context, naming);
      labels += describe(*target);
    }
    step.page.path = secrets.redact(step.page.path);
    step.page.gate = without_values(step.page.gate, naming);
    step.selector = secrets.redact(step.selector);
    flow.steps.push_back(std::move(step));
  }
  generalise_paths(flow.steps, task);
  Values in_prose = naming;
  for (const SuppliedValue& value : task.values) {
    if (steps_follow(value, flow.steps)) {
      flow.arguments.push_back(value.name);
    } else if (!value.secret) {
      flow.fixed[value.name] = secrets.redact(value.text);
    }
    if (!value.secret && !value.text.empty() && !is_yes_or_no(value) &&
        !text::contains_word(labels, value.text)) {
      in_prose.push_back(&value);
    }
  }
  flow.goal = without_values(secrets.redact(task.goal), in_prose);
  for (const std::string& state : task.require) {
    flow.require.push_back(without_values(secrets.redact(state), in_prose));
  }
  return flow;
}

Json to_json(const SavedFlow& flow) {
  Json steps = Json::array();
  for (const InputStep& step : flow.steps) steps.push_back(to_json(step, false));
  return {{"version", kFlowVersion}, {"goal", flow.goal},       {"require", flow.require},
          {"url", flow.url},         {"origins", flow.origins}, {"arguments", flow.arguments},
          {"fixed", flow.fixed},     {"steps", steps}};
}

SavedFlow flow_from(const Json& saved) {
  if (text::integer_field(saved, "version") != kFlowVersion) {
    throw Failure("it is not a flow of version " + std::to_string(kFlowVersion));
  }
  SavedFlow flow{.goal = text::string_field(saved, "goal"),
                 .require = text::strings_field(saved, "require"),
                 .url = text::string_field(saved, "url"),
                 .arguments = text::strings_field(saved, "arguments")};
  for (const std::string& url : text::strings_field(saved, "origins")) {
    flow.origins.insert(text::origin_of(url));
  }
  flow.origins.insert(text::origin_of(flow.url));
  if (flow.goal.empty()) throw Failure("it has no goal");
  if (flow.origins.contains("")) throw Failure("its url and origins must be http or https");
  for (const auto& [name, value] : text::field(saved, "fixed").items()) {
    if (value.is_string()) flow.fixed[name] = value.get<std::string>();
  }
  for (const Json& item : text::field(saved, "steps")) {
    const auto step = step_from(item);
    const bool known = step && (step->value.empty() || flow.fixed.contains(step->value) ||
                                std::ranges::count(flow.arguments, step->value) > 0);
    if (!known) throw Failure("step " + std::to_string(flow.steps.size() + 1) + " is not valid");
    flow.steps.push_back(*step);
  }
  return flow;
}

std::vector<std::string> missing_arguments(const SavedFlow& flow, const PageTask& task) {
  std::vector<std::string> missing = flow.arguments;
  std::erase_if(missing,
                [&](const std::string& name) { return task.value_named(name) != nullptr; });
  return missing;
}

std::string with_values(std::string_view pattern, const PageTask& task) {
  std::string filled;
  while (!pattern.empty()) {
    const size_t close = pattern.starts_with('{') ? pattern.find('}') : std::string_view::npos;
    const SuppliedValue* value =
        close == std::string_view::npos ? nullptr : task.value_named(pattern.substr(1, close - 1));
    const bool shown = value != nullptr && !value->secret;
    filled += shown ? std::string_view(value->text) : pattern.substr(0, 1);
    pattern.remove_prefix(shown ? close + 1 : 1);
  }
  return filled;
}

bool reads_as(std::string_view saved, const PageTask& task, std::string_view label) {
  return comparable(with_values(saved, task)) == comparable(label);
}

const Element* find_target(const Locator& saved, const PageTask& task, const Snapshot& snapshot) {
  const std::string label = comparable(with_values(saved.label, task));
  const std::string context = comparable(with_values(saved.context, task));
  const Element* found = nullptr;
  for (const Element& element : snapshot.elements) {
    const auto is_named = [&](const Locator& one) {
      return one.role == saved.role && comparable(one.label) == label;
    };
    if (element.can.empty() || !(is_named(element) || is_named(element.plain)) ||
        (!context.empty() && comparable(element.context) != context)) {
      continue;
    }
    if (found == nullptr) {
      found = &element;
    } else if (element.href.empty() || element.href != found->href || element.href.ends_with('#')) {
      return nullptr;
    }
  }
  return found;
}

}  // namespace browser
