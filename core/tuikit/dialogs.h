#pragma once

#include "tuikit/slots.h"

// Overlays that plugins share. Each goes when the user is done with it or `ctx`, which has injected Slots,
// unloads.
namespace graft::tui {

/// Dispose of the effect to close it.
Effect showOverlay(const Context &ctx, Overlay overlay);
/// Something long to read.
Effect showToRead(const Context &ctx, const QString &title, Node content);
/// A field that filters a list. `rows` is asked for each frame, so the list stays up to date.
void showPicker(const Context &ctx, const QString &title, std::function<std::vector<ListRow>()> rows);
/// `done` is not called if the user cancels.
Effect askForText(const Context &ctx, const QString &title, const QString &placeholder,
                  std::function<void(const std::string &)> done, bool isSecret = false);

/// The current row of a list that leaves the focus in a field.
struct RowCursor
{
    /// Whether the key moves through a list.
    bool move(const Key &key, size_t count);
    /// Only the rows around the current one.
    Node show(const std::vector<ListRow> &rows, size_t room);

    size_t current = 0;
    size_t first = 0;
};

/// The start or end of a text, with a line that says how much more there is.
Node excerpt(std::string_view text, bool isUnfolded, bool keepsEnd, Ink ink = Ink::Muted);
Node moreLines(int count);

} // namespace graft::tui
