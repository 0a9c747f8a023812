#pragma once

#include "client/markdown/document.h"
#include "rowlayout.h"
#include "widgets/transcriptview.h"

#include <QPointer>
#include <unordered_map>

namespace graft::transcript {

struct Item;

/// One block of an item's text, or its card. Its address is its identity for as long as it exists.
struct Row
{
    Row(Item *item, size_t part);
    ~Row();
    Q_DISABLE_COPY_MOVE(Row)

    /// Null for a card, and for the one row of an item that is empty or not yet parsed.
    const markdown::Block *block() const;
    /// The block's text, or the card's.
    QString text() const;
    /// The row at which its block began, before it was cut.
    Row &firstPiece();
    void dropWidget();

    Item *const item;
    const size_t part;
    int height = 0; ///< An estimate until the row has been near the viewport.
    int shift = 0;  ///< How far the wide table that starts here is scrolled sideways.
    std::optional<Syntax::State> endState;
    std::unique_ptr<RowLayout> layout;
    QPointer<QWidget> widget;
    std::optional<int> y; ///< In the viewport, if the last frame placed it.

    // Often stale: ask Rows.
    size_t index = 0;
    int top = 0;
};

struct Item
{
    explicit Item(std::string id);
    ~Item();
    Q_DISABLE_COPY_MOVE(Item)

    const std::string id;
    TranscriptItem::Kind kind = TranscriptItem::Markdown;
    markdown::Document document;
    TranscriptItem::Factory factory;
    TranscriptItem::Describe describe;
    TranscriptItem::Actions actions;
    unsigned accessibleId = 0;              ///< Once a screen reader has asked for it.
    std::vector<std::unique_ptr<Row>> rows; ///< Never empty.
};

constexpr int pastTheEnd = std::numeric_limits<int>::max();

/// A row and a distance into it, in characters or in pixels.
struct Point
{
    Row *row = nullptr;
    int offset = 0;

    bool operator==(const Point &) const = default;
};

/// The transcript's rows in order, with the prefix sums of their heights. Walking onto an item parses it.
class Rows
{
public:
    Item *find(const std::string &id) const;
    void put(const std::string &id, TranscriptItem content, const Item *before);
    void remove(const std::string &id);
    void clear();
    /// In order, and without parsing them.
    const std::vector<Item *> &items();

    /// Moves the point to a neighbour whenever its row goes. The point must outlive every change.
    void track(Point &point) { m_tracked.push_back(&point); }
    /// Brings the item's rows up to date with its text. Only its first row is sure to survive.
    void refresh(Item &item);

    /// Each is null if there is no such row.
    Row *first();
    Row *last();
    Row *next(Row &row);
    Row *previous(Row &row);
    Point pointAt(int top);

    size_t indexOf(Row &row);
    int topOf(Row &row);
    int totalHeight();
    void setHeight(Row &row, int height);

    /// The rows that may hold a layout or a widget, least recently used first.
    std::vector<Row *> live;

private:
    void sum();
    void resize(Item &item, size_t count);

    std::unordered_map<std::string, std::unique_ptr<Item>> m_items;
    std::vector<Row *> m_order;
    std::vector<Item *> m_itemOrder; ///< Empty when it is out of date.
    size_t m_summed = 0;
    std::vector<Point *> m_tracked;
};

} // namespace graft::transcript
