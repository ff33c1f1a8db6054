#pragma once

#include "browser/loop/actor.hpp"

// Questions about the actor's current snapshot. Neither acts on the page.
namespace browser {

// `probability`: that the answer to the task's question is yes.
Ending check_page(const Actor& actor);

// `text`: the passages that bear on the question, word for word and in page order, or the page's
// text when there is no question. Jev only picks passages, so it cannot misquote.
Ending read_page(const Actor& actor);

}  // namespace browser
