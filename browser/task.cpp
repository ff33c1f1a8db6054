#include "browser/task.hpp"

#include <algorithm>
#include <filesystem>

#include "browser/failure.hpp"
#include "os/environment.hpp"
#include "text/redact.hpp"
#include "text/secrets.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace browser {
namespace {

// Together these keep a round's request within Jev's limits.
constexpr size_t kLongestGoal = 2000;
constexpr size_t kLongestState = 400;
constexpr size_t kMostStates = 12;
constexpr size_t kMostValues = 50;
constexpr size_t kLongestName = 64;
constexpr size_t kLongestValue = 100'000;
constexpr size_t kLongestUrl = 8000;
constexpr long long kHighestMax = 200;
constexpr long long kHighestSpace = 1'000'000;
constexpr int kLeastPixels = 100;
constexpr int kMostPixels = 8000;

void check_size(std::string_view what, size_t size, size_t most, std::string_view unit = "bytes") {
  if (size <= most) return;
  throw Failure(std::string(what) + " is past its limit of " + std::to_string(most) + " " +
                std::string(unit));
}

std::optional<int> whole_number(const Json& arguments, const std::string& name, long long highest) {
  if (text::field(arguments, name).is_null()) return std::nullopt;
  const long long number = text::integer_field(arguments, name);
  if (number >= 1 && number <= highest) return static_cast<int>(number);
  throw Failure(name + " must be from 1 to " + std::to_string(highest));
}

std::string checked_origin(const std::string& url) {
  check_size("an address", url.size(), kLongestUrl);
  std::string origin = text::origin_of(url);
  if (!origin.empty()) return origin;
  throw Failure("'" + text::clip(text::redact(url), 100) +
                "' is not an http:// or https:// address with an ASCII host and no user name");
}

std::filesystem::path full_path(const std::string& value, const Permit& permit) {
  return value.starts_with("~/") ? std::filesystem::path(os::home_directory() + value.substr(1))
                                 : std::filesystem::path(permit.directory) / value;
}

std::string download_folder(const std::string& value, const Permit& permit) {
  if (value.empty()) return "";
  const auto path = full_path(value, permit);
  if (!path.is_absolute() || value.find('\0') != std::string::npos) {
    throw Failure("downloads must be the absolute path of a folder");
  }
  std::error_code ignored;
  if (std::filesystem::exists(path, ignored) && !std::filesystem::is_directory(path, ignored)) {
    throw Failure("downloads names " + path.string() + ", which is not a folder");
  }
  return path.string();
}

std::string file_named(const std::string& value, const Permit& permit) {
  const bool named =
      permit.kind == Permit::Kind::typed || std::ranges::count(permit.files, value) > 0;
  if (!named || value.empty() || value.find('\0') != std::string::npos) return "";
  const auto path = full_path(value, permit);
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) ? path.string() : "";
}

std::vector<SuppliedValue> read_values(const Json& given, const Permit& permit) {
  std::vector<SuppliedValue> values;
  for (const auto& [name, item] : given.items()) {
    if (name.empty()) throw Failure("a value has no name");
    check_size("the name of a value", name.size(), kLongestName);
    size_t place = 0;
    for (const Json& one : item.is_array() ? item : Json::array({item})) {
      SuppliedValue value{item.is_array() ? name + "_" + std::to_string(++place) : name};
      value.text = one.is_string() ? one.get<std::string>() : one.is_null() ? "" : text::dump(one);
      check_size("the value " + name, value.text.size(), kLongestValue);
      if (item.is_array()) value.list = name;
      value.secret = text::is_secret_value(name, value.text);
      if (!value.secret) value.file = file_named(value.text, permit);
      values.push_back(std::move(value));
      check_size("values", values.size(), kMostValues, "entries");
    }
  }
  return values;
}

std::optional<WindowSize> read_window(const std::string& given) {
  if (given.empty()) return std::nullopt;
  const auto pixels = [](std::string_view digits) {
    const double number = text::all_digits(digits) ? text::parse_number(digits).value_or(0) : 0;
    if (number >= kLeastPixels && number <= kMostPixels) return static_cast<int>(number);
    throw Failure("window must be WIDTHxHEIGHT, such as 375x667, with each from " +
                  std::to_string(kLeastPixels) + " to " + std::to_string(kMostPixels));
  };
  const size_t sign = std::min(given.find_first_of("xX"), given.size() - 1);
  return WindowSize{pixels(given.substr(0, sign)), pixels(given.substr(sign + 1))};
}

Identity read_identity(const Json& arguments) {
  Identity identity{text::string_field(arguments, "profile")};
  const std::string& folder = text::string_field(arguments, "chrome_folder");
  if (text::flag_field(arguments, "attach") || !folder.empty()) identity.attach = folder;
  if (identity.profile.empty()) return identity;
  if (identity.attach) throw Failure("give either a profile or attach, not both");
  if (is_plain_name(identity.profile)) return identity;
  throw Failure("the name of a profile may hold only letters, digits, - and _");
}

}  // namespace

const SuppliedValue* PageTask::value_named(std::string_view name) const {
  const auto found = std::ranges::find(values, name, &SuppliedValue::name);
  return found == values.end() ? nullptr : &*found;
}

PageTask read_task(const Json& arguments, const Permit& permit) {
  PageTask task;
  task.goal =
      text::trim(text::string_field(arguments, arguments.contains("goal") ? "goal" : "question"));
  check_size("the goal or question", task.goal.size(), kLongestGoal);
  task.url = text::string_field(arguments, "url");
  if (!task.url.empty()) task.origins.insert(checked_origin(task.url));
  for (const std::string& url : text::strings_field(arguments, "origins")) {
    task.origins.insert(checked_origin(url));
  }
  task.values = read_values(text::field(arguments, "values"), permit);
  task.require = text::strings_field(arguments, "require");
  check_size("require", task.require.size(), kMostStates, "states");
  for (const std::string& state : task.require) {
    if (text::trim(state).empty()) throw Failure("a required state is empty");
    check_size("a required state", state.size(), kLongestState);
  }
  task.most_actions = whole_number(arguments, "max", kHighestMax).value_or(kUsualMostActions);
  task.space = whole_number(arguments, "space", kHighestSpace);
  task.allow_irreversible = text::flag_field(arguments, "allow_irreversible");
  task.confirm = text::string_field(arguments, "confirm");
  task.downloads = download_folder(text::string_field(arguments, "downloads"), permit);
  task.identity = read_identity(arguments);
  task.window = read_window(text::string_field(arguments, "window"));
  task.headed = text::flag_field(arguments, "headed");
  task.hand_off = text::flag_field(arguments, "hand_off");
  task.finish = text::flag_field(arguments, "finish");
  return task;
}

bool is_plain_name(std::string_view name) {
  return !name.empty() && name.size() <= kLongestName && !name.starts_with('-') &&
         std::ranges::all_of(name, [](char c) { return text::is_word(c) || c == '-'; });
}

}  // namespace browser
