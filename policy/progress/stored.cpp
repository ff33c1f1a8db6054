#include "policy/progress/stored.hpp"

namespace policy {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Standing, proves, last, filtered, garbled)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TestRun, runner, folder, chosen, left_out, standing,
                                   edits_follow)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Deed, kind, what, standing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Intent, tests, deeds, files, unpushed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Weakening, kind, path, test, body)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TestChanges, first_version, weakened, added)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Turn, files, tests, left_out, tables, commits, deeds, refusals,
                                   bears_on_checks, untold, disputed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Failure, run, edited_since)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Progress, result, failures, later_edits, edited, intents,
                                   refused, turn)

Json stored_form(const Progress& progress) {
  return progress;
}

Progress progress_from(const Json& stored) {
  try {
    return stored.is_object() ? stored.get<Progress>() : Progress();
  } catch (const Json::exception&) {
    return {};
  }
}

}  // namespace policy
