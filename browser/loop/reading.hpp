#pragma once

#include "browser/loop/actor.hpp"

// Questions about the actor's current snapshot. Neither acts on the page.
namespace browser {

// `probability`: that the answer to the task's question is yes.
Ending check_page(const Actor& actor);

// `text`: the passages that bear on the question, word for word and in page order, or the page's
// text when there is no question. Jev only picks passages, so it cannot misquote. A long text
// comes in parts: `skip` is how many bytes to leave out, and `next_skip` says where to go on.
Ending read_page(const Actor& actor, size_t skip);

}  // namespace browser
