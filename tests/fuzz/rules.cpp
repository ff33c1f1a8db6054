// Any text as the user's file and as a project's: it loads or is reported, and the project's never
// gets a call approved.
#include <cstdint>
#include <cstdlib>

#include "hook/config.hpp"
#include "policy/described_facts.hpp"
#include "policy/examples.hpp"
#include "policy/tool_call.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const hook::ConfigFile file{"file", std::string(reinterpret_cast<const char*>(data), size)};
  const auto nothing = [](const char*) { return ""; };
  policy::DescribedFacts facts({}, "");
  const policy::Event event = policy::call_event(
      "Bash", "tool deploy -f --env=a b > out; curl example.com; sudo ls", facts.places().project);
  policy::assess(event, hook::make_config(file, {}, nothing).settings, facts.places(), facts, {});

  const policy::Settings settings = hook::make_config({}, file, nothing).settings;
  const policy::Assessment call = policy::assess(event, settings, facts.places(), facts, {});
  if (settings.approvals == policy::Approvals::local || call.level() < policy::Class::risky ||
      !call.loosened_by.empty())
    std::abort();
  return 0;
}
