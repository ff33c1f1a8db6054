// Which calls the arguments of `undo` stand for.
#pragma once

#include <string>
#include <vector>

#include "undo/restore/reversal.hpp"

namespace cli {

struct UndoOptions {
  std::string id;
  std::string to;
  bool by_prompt = false;
  std::string prompt;
  std::string session;
  std::vector<std::string> only;
  bool dry_run = false;
  bool force = false;
  bool yes = false;
  bool list = false;
  bool json = false;
  bool clear = false;
};

std::string nothing_here(const undo::Settings& settings);

// These two give the newest first, and throw if there is none.
std::vector<undo::Record> chosen_calls(undo::Store& store, const UndoOptions& options,
                                       const undo::Choice& choice);
// `text` is set to what the undo's own checkpoint is called, and `left` to what no checkpoint can
// take back.
std::vector<undo::Record> calls_since_prompt(undo::Store& store, const UndoOptions& options,
                                             std::string& text, std::vector<undo::LeftAlone>& left);

}  // namespace cli
