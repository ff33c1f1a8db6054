// Any text as the user's file and as a project's: it loads or is reported, and the project's never
// gets a call approved.
#include <cstdint>
#include <cstdlib>

#include "agents/agent.hpp"
#include "hook/config.hpp"
#include "hook/pipeline.hpp"
#include "replay/described_facts.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const hook::ConfigFile file{"file", std::string(reinterpret_cast<const char*>(data), size)};
  const auto nothing = [](const char*) { return ""; };
  replay::DescribedFacts facts({}, "");
  const policy::Event event = agents::usual_agent().sample_call(
      "Bash", "tool deploy -f --env=a b > out; curl example.com; sudo ls", facts.places().project);
  const auto judged = [&](const policy::Settings& settings) {
    hook::ScratchMemory memory;
    hook::Offline jev;
    return hook::handle(event, {settings, facts.places(), facts, facts, memory, jev})
        .call.judgement;
  };
  judged(hook::make_config(file, {}, nothing).settings);

  const policy::Settings settings = hook::make_config({}, file, nothing).settings;
  const policy::Judgement call = judged(settings);
  if (settings.approvals == policy::Approvals::local || call.level() < policy::Class::risky ||
      !call.loosened_by.empty())
    std::abort();
  return 0;
}
