#pragma once

#include "api/elicitation.h"

// What every surface says with a request of an MCP server or an external agent.
namespace graft {

QString titleOf(const api::Elicitation &request);
/// The schema, with a note in the title of each required property.
Json withRequiredMarked(Json form);
QString warningOnForms();
/// Names the page's host.
QString placeOfPage(const std::string &url);
/// Empty unless its host may pass for another.
QString warningOnPage(const std::string &url);

} // namespace graft
