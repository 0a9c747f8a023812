#pragma once

#include "client/markdown/block.h"
#include "widgets/syntax.h"

#include <QTextDocument>

namespace graft::transcript {

constexpr int cellPadding = 7;
constexpr int cellSidePadding = 12;
constexpr int inlineCodePadding = 3;

/// The text in which a row's offsets count. The last block of code or of a table has no final newline.
QString textOf(const markdown::Block &block);

/// Where offset 0 is in the block's document.
int firstPosition(const markdown::Block &block);

/// The height of one line of the block.
int lineHeightOf(const markdown::Block &block);

/// Fills an empty document, for a width in pixels. `colors` are offsets into code.
void fillDocument(QTextDocument &document, const markdown::Block &block,
                  const std::vector<Syntax::Run> &colors, Ink ink, int width);

/// Whether the link would open outside Graft: only the web and mail do.
bool isOutsideLink(const QString &link);

/// What a click on the span opens: an outside link or a file's address. Empty for nothing.
QString linkOf(const markdown::Span &span);

} // namespace graft::transcript
