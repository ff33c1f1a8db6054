#include "browser/loop/whereabouts.hpp"

#include <algorithm>

#include "browser/loop/wording.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace browser {
namespace {

std::string gate_of(const std::vector<Element>& elements) {
  const auto password = std::ranges::find(elements, "password", &Element::role);
  if (password == elements.end()) return "";
  if (!password->action.empty() && !password->submits.empty()) return password->submits;
  const auto button = std::find_if(password, elements.end(), [](const Element& one) {
    return one.role == "button" && !has_any(words_of(one.label), "show hide eye forgot cancel");
  });
  return button == elements.end() ? password->label : button->label;
}

}  // namespace

Whereabouts whereabouts_of(const Snapshot& snapshot) {
  const std::string_view address = text::after_origin(snapshot.url);
  std::string path(address.substr(0, address.find_first_of("?#;")));
  if (const size_t mark = std::min(address.find("#/"), address.find("#!/"));
      mark != std::string_view::npos) {
    const std::string_view route = address.substr(address.find('/', mark));
    path += route.substr(0, route.find('?'));
  }
  Whereabouts here{path.empty() ? "/" : path, gate_of(snapshot.elements)};
  const auto heading = std::ranges::find(snapshot.lines, true, &Line::heading);
  const auto parts = text::split(path, "/");
  here.is_login = speaks_of_signing_in(here.gate) ||
                  (!parts.empty() && speaks_of_signing_in(parts.back())) ||
                  (heading != snapshot.lines.end() && speaks_of_signing_in(heading->text)) ||
                  std::ranges::any_of(snapshot.elements, [](const Element& field) {
                    return !field.submits.empty() && speaks_of_signing_in(field.submits);
                  });
  return here;
}

bool path_fits(std::string_view pattern, std::string_view path) {
  return std::ranges::equal(text::split(pattern, "/"), text::split(path, "/"),
                            [](auto saved, auto part) { return saved == "*" || saved == part; });
}

bool speaks_of_signing_in(std::string_view words) {
  return has_phrase(
      words_of(words),
      "log in,login,sign in,signin,log on,anmelden,connexion,connecter,entrar,iniciar,accedi");
}

}  // namespace browser
