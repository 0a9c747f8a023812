#include "tuikit/dialogs.h"

#include "api/messages.h"

#include <span>

namespace graft::tui {
namespace {

constexpr size_t pickerRows = 12;

struct Asking
{
    Effect shown;
    TextBuffer field;
    RowCursor cursor;
};

Node fieldOf(const Asking &asking, const QString &placeholder, OnKey onKey, bool isSecret = false)
{
    return indented({"› ", Ink::Accent}, {"  "},
                    withKeys(std::move(onKey), {Editor{&asking.field, placeholder, true, isSecret}}));
}

std::vector<ListRow> matching(std::vector<ListRow> rows, const QString &query)
{
    const QStringList words = query.split(' ', Qt::SkipEmptyParts);
    std::erase_if(rows, [&](const ListRow &row) {
        return !std::ranges::all_of(words, [&](const QString &word) {
            return row.title.contains(word, Qt::CaseInsensitive)
                   || row.detail.contains(word, Qt::CaseInsensitive);
        });
    });
    return rows;
}

} // namespace

Effect showOverlay(const Context &ctx, Overlay overlay)
{
    const auto shown = std::make_shared<Effect>();
    overlay.closed = [shown, closed = std::move(overlay.closed)] {
        shown->dispose();
        if (closed)
            closed();
    };
    // A later one lies on top.
    const int order = int(ctx.get<Slots>().list<slot::Overlays>().size());
    return *shown = ctx.get<Slots>().fill<slot::Overlays>(ctx, api::newId(), std::move(overlay), order);
}

Effect showToRead(const Context &ctx, const QString &title, Node content)
{
    return showOverlay(ctx, {title, [content = std::move(content)] { return content; }, {}, true});
}

void showPicker(const Context &ctx, const QString &title, std::function<std::vector<ListRow>()> rows)
{
    const auto asking = std::make_shared<Asking>();
    const auto render = [asking, rows = std::move(rows)] {
        std::vector<ListRow> found = matching(rows(), asking->field.text);
        Node list = found.empty() ? paragraph(Tr::tr("Nothing matches."), Ink::Muted)
                                  : asking->cursor.show(found, pickerRows);
        const auto onKey = [asking, count = found.size(),
                            chosen =
                                found.empty() ? ListRow() : found[asking->cursor.current]](const Key &key) {
            if (key.name == "Enter" && chosen.choose && chosen.isEnabled) {
                asking->shown.dispose();
                chosen.choose();
                return true;
            }
            if (asking->cursor.move(key, count))
                return true;
            asking->cursor = {};
            return asking->field.edit(key);
        };
        return column({fieldOf(*asking, Tr::tr("Type to filter"), onKey), {Divider()}, std::move(list)});
    };
    asking->shown = showOverlay(ctx, {title, render});
}

Effect askForText(const Context &ctx, const QString &title, const QString &placeholder,
                  std::function<void(const std::string &)> done, bool isSecret)
{
    const auto asking = std::make_shared<Asking>();
    const OnKey onKey = [asking, done = std::move(done)](const Key &key) {
        if (key.name != "Enter")
            return asking->field.edit(key);
        asking->shown.dispose();
        done(asking->field.text.trimmed().toStdString());
        return true;
    };
    return asking->shown =
               showOverlay(ctx, {title, [=] { return fieldOf(*asking, placeholder, onKey, isSecret); }});
}

bool RowCursor::move(const Key &key, size_t count)
{
    static const std::map<std::string, int> steps{{"Up", -1},       {"Down", 1},     {"WheelUp", -1},
                                                  {"WheelDown", 1}, {"PageUp", -10}, {"PageDown", 10}};
    const auto step = steps.find(key.name);
    if (step == steps.end() || count == 0)
        return false;
    current = size_t(std::clamp<int64_t>(int64_t(current) + step->second, 0, int64_t(count) - 1));
    return true;
}

Node RowCursor::show(const std::vector<ListRow> &rows, size_t room)
{
    if (rows.empty())
        return {};
    current = std::min(current, rows.size() - 1);
    first = std::clamp(first, current - std::min(current, room - 1), current);
    constexpr qsizetype longestAligned = 28;
    qsizetype titleSize = 0;
    for (const ListRow &one : std::span(rows).subspan(first, std::min(room, rows.size() - first)))
        titleSize = std::max(titleSize, std::min(longestAligned, one.title.size()));
    Nodes lines;
    for (size_t index = first; index < std::min(rows.size(), first + room); ++index) {
        const ListRow &one = rows[index];
        const bool isCurrent = index == current;
        const Ink ink = !one.isEnabled ? Ink::Muted : isCurrent ? Ink::Accent : Ink::Text;
        lines.push_back(
            row({line({{isCurrent ? "▌ " : "  ", Ink::Accent},
                       {one.mark ? "● " : "", one.mark.value_or(ink)},
                       {one.title.leftJustified(titleSize), ink, isCurrent ? Style::Bold : 0},
                       {one.detail.isEmpty() ? QString() : "  " + one.detail, Ink::Muted}}),
                 growing(),
                 line({{one.hint.size() > longestAligned ? one.hint.left(longestAligned - 1) + "…" : one.hint,
                        Ink::Muted}})}));
    }
    if (rows.size() > room)
        lines.push_back(
            row({growing(), line({{fill(Tr::tr("%1 of %2"), current + 1, rows.size()), Ink::Muted}})}));
    return column(std::move(lines));
}

Node moreLines(int count)
{
    return count > 0 ? line({{Tr::tr("… %n more line(s) (Ctrl+O)", nullptr, count), Ink::Muted}}) : Node();
}

Node excerpt(std::string_view text, bool isUnfolded, bool keepsEnd, Ink ink)
{
    constexpr qsizetype shownLines = 6;
    constexpr qsizetype longestLine = 300;
    text = text.substr(0, text.find_last_not_of(" \r\n") + 1);
    if (isUnfolded && !text.empty())
        return fixed(fill("%1 %2", std::hash<std::string_view>()(text), int(ink)),
                     [whole = qs(text), ink] { return paragraph(whole, ink); });
    QStringList lines = qs(text).split('\n');
    const qsizetype hidden = lines.size() > shownLines + 1 ? lines.size() - shownLines : 0;
    lines.remove(keepsEnd ? 0 : lines.size() - hidden, hidden);
    for (QString &one : lines)
        one = one.size() > longestLine ? one.left(longestLine) + "…" : one;
    Nodes parts{paragraph(lines.join('\n'), ink)};
    parts.insert(keepsEnd ? parts.begin() : parts.end(), moreLines(int(hidden)));
    return column(std::move(parts));
}

} // namespace graft::tui
