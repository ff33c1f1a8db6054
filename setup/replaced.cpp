#include "setup/replaced.hpp"

#include "os/environment.hpp"
#include "os/file.hpp"
#include "text/digest.hpp"

namespace setup {

Replaced::Replaced(const std::string& settings_path)
    : file_{os::data_directory() + "/replaced/" + text::digest(settings_path) + ".json"} {
  file_.after = file_.before = os::read_file(file_.path, size_t{1} << 20);
  values_ = text::parse_json(file_.before.value_or("")).value_or(Json());
  if (!values_.is_object()) values_ = Json::object();
}

void Replaced::note(const std::string& name, const Json& before, const Json& after) {
  if (before == after) return;
  values_[name] = {{"before", original(name, before).value_or(before)}, {"after", after}};
  file_.after = text::dump(values_);
}

std::optional<Json> Replaced::original(const std::string& name, const Json& now) const {
  const Json& change = text::field(values_, name);
  if (!change.is_object() || text::field(change, "after") != now) return std::nullopt;
  return std::optional<Json>(std::in_place, text::field(change, "before"));
}

FileEdit Replaced::saved() const {
  return file_;
}

FileEdit Replaced::forgotten() const {
  return {file_.path, "", file_.before, std::nullopt};
}

}  // namespace setup
