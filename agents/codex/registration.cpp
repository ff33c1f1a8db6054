#include "agents/codex/registration.hpp"

#include <filesystem>

#include "agents/codex/hook_trust.hpp"
#include "agents/registration/hook_groups.hpp"
#include "agents/registration/settings_file.hpp"
#include "os/environment.hpp"
#include "os/path.hpp"
#include "text/json.hpp"

namespace agents {
namespace {

class CodexRegistration final : public Registration {
 public:
  const Agent& agent() const override { return codex(); }
  ClientTraits traits() const override {
    return {{"SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse",
             "Stop"},
            "PreToolUse",
            "Bash",
            "Codex skips hooks that you have not reviewed, so these are marked as trusted in its "
            "config.toml. It cannot ask on a hook's behalf: a risky call is denied, and you are "
            "told how to let it through once. If the guard fails, the call is blocked."};
  }

  // Codex resolves links in CODEX_HOME, and files its trust under the result.
  std::string folder() const override {
    std::string given = Registration::folder();
    if (os::variable("CODEX_HOME").empty()) return given;
    return std::filesystem::weakly_canonical(given).string();
  }

  std::vector<RegistrationFile> files(const Installation& guard) const override {
    const auto handler_for = [line = line_for(guard), guard](const std::string& event) {
      Json handler{{"type", "command"}, {"command", line}, {"timeout", kHookTimeout}};
      if (event == "PreToolUse" && !guard.observe) handler["onFailure"] = "block";
      return handler;
    };
    const RegistrationFile hooks =
        grouped_hooks_file(hooks_path(), Comments::refused, traits().events, handler_for);
    const std::vector<ListedHook> before = grouped_hooks(hooks_file());
    const std::string source = read_if_present(hooks.path).value_or("");
    const auto following = [&](const RegistrationFile::Change& change) {
      return [before, source, change, path = hooks.path](const std::string& config) {
        return with_trust(config, path, before, grouped_hooks(JsonText(change(source)).root()));
      };
    };
    return {hooks,
            {config_path(), "trust in those hooks", following(hooks.add), following(hooks.remove)}};
  }

  void read_settings(Examination& exam) const override {
    add_hooks_of(hooks_path(), guard_hooks(), exam);
  }

  std::vector<ListedHook> guard_hooks() const { return grouped_guard_hooks(hooks_file()); }

  void check_switches(Examination& exam) const override {
    const Json config = read_codex_config(config_path());
    for (const ListedHook& hook : guard_hooks()) {
      if (const std::string why = why_skipped(hook, config); !why.empty()) {
        exam.report({hook.event == "PreToolUse" ? Check::Level::failure : Check::Level::warning,
                     "switches", "The " + hook.event + " hook " + why + '.',
                     "Run: " + command("install")});
      }
    }
    if (const std::string file = file_that_turns_hooks_off(exam); !file.empty()) {
      exam.fail("switches", file + " turns hooks off under [features].",
                "Remove 'hooks = false' there.");
    }
  }

 private:
  std::string hooks_path() const { return folder() + "/hooks.json"; }
  std::string config_path() const { return folder() + "/config.toml"; }
  Json hooks_file() const { return read_agent_settings(hooks_path(), Comments::refused); }

  std::string why_skipped(const ListedHook& hook, const Json& config) const {
    const Json& state = text::field(text::field(text::field(config, "hooks"), "state"),
                                    trust_key(hooks_path(), hook));
    const std::string& trusted = text::string_field(state, "trusted_hash");
    if (text::field(state, "enabled") == false) return "is disabled in " + config_path();
    if (trusted.empty()) return "is not trusted, so Codex skips it";
    if (trusted != trust_digest(hook)) return "has changed since it was trusted, so Codex skips it";
    return "";
  }

  // A project's files count whether or not it is trusted yet, since Codex offers that at its start.
  // They cannot be counted on to turn hooks back on, for the same reason.
  std::string file_that_turns_hooks_off(const Examination& exam) const {
    const auto setting = [](const std::string& path) {
      const Json features = text::field(read_codex_config(path), "features");
      return text::field(features, features.contains("hooks") ? "hooks" : "codex_hooks");
    };
    for (std::string at = exam.folder; os::is_within(at, exam.project) && at != "/";
         at = os::parent_of(at)) {
      if (std::string file = at + "/.codex/config.toml"; setting(file) == false) return file;
    }
    for (const std::string& file : {std::string("/etc/codex/managed_config.toml"), config_path(),
                                    std::string("/etc/codex/config.toml")}) {
      if (const Json value = setting(file); value.is_boolean()) return value == true ? "" : file;
    }
    return "";
  }
};

}  // namespace

const Registration& codex_registration() {
  static constexpr CodexRegistration kRegistration;
  return kRegistration;
}

}  // namespace agents
