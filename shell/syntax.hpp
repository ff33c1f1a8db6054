#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

// The tree keeps what decides which commands run and with which arguments, and nothing about
// layout.
namespace shell {

struct Node;
struct Word;

struct Part {
  enum class Kind {
    literal,      // text, with quotes and escapes removed
    parameter,    // $text, or ${text<operation>words[0]}
    command,      // $(body) or `body`
    arithmetic,   // $((words[0]))
    process_in,   // <(body)
    process_out,  // >(body)
    pattern,      // !(words[0]) and the other extended globs
  };

  Kind kind = Kind::literal;
  bool quoted = false;
  std::string text;
  // ":-", "%%" and so on, after "length", "indirect" or "[]" for ${#x}, ${!x} and ${x[i]}.
  std::string operation;
  std::vector<Word> words;  // A subscript follows the operand.
  std::shared_ptr<const Node> body;
  bool stray_dollar = false;  // The text has a $ that is not protected, and starts nothing in bash.
};

struct Word {
  std::vector<Part> parts;

  // The text, if nothing in the word is substituted. Globs, braces and ~ are left as written.
  std::optional<std::string> literal() const;
};

struct Assignment {
  std::string name;
  bool append = false;       // name+=value
  bool array = false;        // name=(values) or name[i]=value
  bool subscripted = false;  // The second of these, where the subscript comes first in `values`.
  std::vector<Word> values;  // One, unless `array`.
};

struct Redirect {
  enum class Kind {
    read,       // <
    write,      // >  >|  &>
    append,     // >>  &>>
    update,     // <>, which writes over the start of the file
    duplicate,  // >&  <&
    here_text,  // <<  <<-  <<<; the target is the text
  };

  Kind kind = Kind::read;
  int descriptor = 0;
  std::shared_ptr<Word> target;  // Shared, because a heredoc's text comes on a later line.
};

struct Node {
  enum class Kind {
    simple,       // assignments words
    declaration,  // export, local, declare, typeset or readonly: words, then assignments
    list,         // children, joined as each one's `link` says; also { list; }
    pipeline,     // children[0] | children[1] ...
    subshell,     // ( children[0] )
    conditional,  // if children[0]; then children[1]; elif ...; else children.back(); fi
    loop,         // while children[0]; do children[1]; done; also until and for ((...))
    for_each,     // for name in words; do children[0]; done; also select
    case_of,      // case words[0] in children esac
    case_arm,     // words) children[0] ;;
    function,     // name() children[0]
    test,         // [[ words ]]
    arithmetic,   // (( words[0] ))
  };
  enum class Link { always, if_succeeded, if_failed };  // ;  &&  ||

  Kind kind = Kind::list;
  Link link = Link::always;  // For a case arm: `always` ends the case, any other falls through.
  bool negated = false;
  bool background = false;
  std::string name;
  std::vector<Assignment> assignments;
  std::vector<Word> words;
  std::vector<Redirect> redirects;
  std::vector<Node> children;
};

}  // namespace shell
