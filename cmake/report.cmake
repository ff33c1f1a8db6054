# Compiles report/page.html into the function of report/page_template.hpp.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/page.html)
file(READ ${PROJECT_SOURCE_DIR}/report/page.html page)
file(CONFIGURE OUTPUT page_template.cpp @ONLY CONTENT [[
#include "report/page_template.hpp"
std::string_view report::page_template() { return R"page(@page@)page"; }
]])
target_sources(report PRIVATE ${PROJECT_BINARY_DIR}/page_template.cpp)
