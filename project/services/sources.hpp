// The places where a project says which services it uses. No code of the project is run.
#pragma once

#include <vector>

#include "project/services/service.hpp"
#include "project/services/variables.hpp"

namespace project {

using Services = std::vector<Service>;

// Each function is in the file named in its comment.
void add_from_variables(const Variables& variables, const Run& run,
                        Services& found);  // services.cpp

// frameworks.cpp
void add_from_django(const Variables& variables, const Run& run, Services& found);
void add_from_prisma(const Variables& variables, Services& found);
void add_from_other_settings(const Variables& variables, Services& found);

// yaml_settings.cpp
void add_from_rails(const Variables& variables, Services& found);
void add_from_spring(const Variables& variables, const Run& run, Services& found);
// The database servers of the project's compose file. Each `host` is the service's name.
Services containers_in_compose(const Variables& variables);

}  // namespace project
