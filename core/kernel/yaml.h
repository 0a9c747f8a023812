#pragma once

#include "kernel/files.h"
#include "kernel/json.h"

namespace graft {

inline constexpr size_t maxYamlBytes = 1 << 20;

/// A YAML document as JSON, which remembers where its maps began.
struct YamlDocument
{
    /// The line, from 1, of the map at this JSON pointer, such as "/0/insert/2"; 1 if there is none.
    int lineOf(const std::string &pointer) const;

    Json value;
    std::map<std::string, int> lines;
};

/// Where expressions are allowed, `!!js TEXT` becomes an object with TEXT under this key.
inline constexpr std::string_view expressionKey = "__jsExpr";
enum class Expressions { Refuse, Allow };

/// Throws "NAME:LINE: problem" for bad syntax, a repeated key, a tag, or aliases that expand without bound.
YamlDocument parseYaml(const std::string &text, const std::string &name,
                       Expressions expressions = Expressions::Refuse);

} // namespace graft
