#pragma once

#include "block.h"

#include <optional>

struct cmark_syntax_extension;

// Where models write what GitHub's Markdown does not read: formulas, and emphasis beside Chinese punctuation.
namespace graft::markdown {

/// The text with marks that make the parser see these. Every line stays where it is.
std::string marked(std::string_view text);
/// Takes the marks out of a parsed text again.
std::string unmarked(std::string_view text);

/// Keeps $…$, $$…$$, \(…\) and \[…\] whole, each as a node of inline HTML.
cmark_syntax_extension *formulaExtension();
/// The span for the text of such a node; nothing for real HTML.
std::optional<Span> formulaSpan(std::string_view source);

} // namespace graft::markdown
