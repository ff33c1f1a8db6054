#include "review/secrecy.hpp"

#include <algorithm>

#include "os/path.hpp"
#include "policy/rules/path_rules.hpp"
#include "project/disk.hpp"
#include "project/work.hpp"
#include "text/pattern.hpp"
#include "text/redact.hpp"
#include "text/strings.hpp"

namespace review {

Secrecy::Secrecy(const hook::Config& config, const std::string& project) : config_(config) {
  layout_.real = layout_.named = hook::live_places(project, config, agents::usual_agent());
  for (const std::string& value : config.settings.secrets) known_.push_back({value, ""});
  project::Disk& disk = project::real_disk();
  for (const std::string& name : disk.names_in(project)) {
    if (name.starts_with(".env") && project::is_precious(name))
      project::add_secrets_of(name, disk.contents(os::join_path(project, name)).value_or(""),
                              known_);
  }
  for (const project::KnownSecret& secret : known_) values_.push_back(secret.value);
}

bool Secrecy::hides(const FileChange& file) const {
  const std::string path = os::normal_path(layout_.real.project, file.path);
  return project::is_precious(os::base_name(path)) ||
         policy::is_private(config_.settings.rules, layout_,
                            {.target = {path, path}, .zone = layout_.zone_of(path)});
}

std::string Secrecy::redacted(std::string_view text) const {
  return text::redact(text, values_);
}

std::optional<std::string> Secrecy::applicable_patch(const FileChange& file) const {
  if (hides(file) || text::matches("*-----BEGIN *PRIVATE KEY-----*", file.patch))
    return std::nullopt;
  if (file.is_binary) return file.patch;
  std::string patch;
  for (std::string_view rest = file.patch; !rest.empty();) {
    std::string line(rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1));
    rest.remove_prefix(line.size());
    for (const project::KnownSecret& leak : project::leaks_in(file.path, line.substr(1), known_)) {
      if (!line.starts_with('+') && !line.starts_with("@@")) return std::nullopt;
      line = text::replace_all(line, leak.value, text::kRedacted);
    }
    patch += line;
  }
  return patch;
}

}  // namespace review
