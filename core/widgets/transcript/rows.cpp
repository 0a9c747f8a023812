#include "rows.h"

#include <QAccessible>

namespace graft::transcript {
namespace {

int estimatedHeight(std::string_view text)
{
    constexpr size_t bytesPerLine = 100;
    constexpr int lineHeight = 22;
    return 8 + lineHeight * int(1 + text.size() / bytesPerLine + size_t(std::ranges::count(text, '\n')));
}

} // namespace

Row::Row(Item *item, size_t part)
    : item(item)
    , part(part)
{}

Row::~Row()
{
    dropWidget();
}

const markdown::Block *Row::block() const
{
    const auto &blocks = item->document.blocks();
    return part < blocks.size() ? &blocks[part] : nullptr;
}

QString Row::text() const
{
    return block() ? textOf(*block()) : item->describe ? item->describe() : QString();
}

Row &Row::firstPiece()
{
    Row *row = this;
    while (row->block() && row->block()->continues)
        row = item->rows[row->part - 1].get();
    return *row;
}

void Row::dropWidget()
{
    // Later, since the card's own handler may be what drops it.
    if (QWidget *card = std::exchange(widget, nullptr)) {
        if (card->isAncestorOf(QApplication::focusWidget()))
            card->parentWidget()->setFocus();
        card->hide();
        card->deleteLater();
    }
}

Item::Item(std::string id)
    : id(std::move(id))
{}

Item::~Item()
{
    if (accessibleId)
        QAccessible::deleteAccessibleInterface(accessibleId);
}

Item *Rows::find(const std::string &id) const
{
    const auto found = m_items.find(id);
    return found == m_items.end() ? nullptr : found->second.get();
}

void Rows::put(const std::string &id, TranscriptItem content, const Item *before)
{
    using markdown::Document;
    const auto format = content.kind == TranscriptItem::Bubble ? Document::PlainText : Document::Markdown;
    std::unique_ptr<Item> &item = m_items[id];
    if (!item) {
        item = std::make_unique<Item>(id);
        m_itemOrder.clear();
        Row &row = *item->rows.emplace_back(std::make_unique<Row>(item.get(), 0));
        row.height = estimatedHeight(content.text);
        row.index = before ? indexOf(*before->rows.front()) : m_order.size();
        m_order.insert(m_order.begin() + ptrdiff_t(row.index), &row);
        m_summed = std::min(m_summed, row.index);
    }
    item->rows.front()->dropWidget();
    item->factory = std::move(content.factory);
    item->describe = std::move(content.describe);
    if (std::exchange(item->kind, content.kind) == content.kind) {
        item->document.setText(content.text);
        item->document.finish();
    } else {
        item->document = Document(content.text, format);
    }
}

void Rows::remove(const std::string &id)
{
    if (Item *item = find(id)) {
        resize(*item, 0);
        m_itemOrder.clear();
        m_items.erase(m_items.find(id));
    }
}

void Rows::clear()
{
    for (Point *point : m_tracked)
        *point = {};
    live.clear();
    m_order.clear();
    m_summed = 0;
    m_itemOrder.clear();
    m_items.clear();
}

const std::vector<Item *> &Rows::items()
{
    if (m_itemOrder.empty()) {
        for (const Row *row : m_order) {
            if (row->part == 0)
                m_itemOrder.push_back(row->item);
        }
    }
    return m_itemOrder;
}

void Rows::refresh(Item &item)
{
    if (!item.document.needsUpdate())
        return;
    const size_t unchanged = item.document.update();
    const size_t measured = item.rows.size() > 1 ? item.rows.size() : unchanged;
    resize(item, std::max<size_t>(1, item.document.blocks().size()));
    for (size_t part = unchanged; part < item.rows.size(); ++part) {
        Row &row = *item.rows[part];
        row.layout.reset();
        row.endState.reset();
        if (part >= measured && row.block()) {
            row.height = estimatedHeight(row.block()->text());
            m_summed = std::min(m_summed, indexOf(row));
        }
    }
}

void Rows::resize(Item &item, size_t count)
{
    const size_t had = item.rows.size();
    const size_t at = indexOf(*item.rows.front()) + std::min(had, count);
    m_summed = std::min(m_summed, at);
    if (count >= had) {
        m_order.insert(m_order.begin() + ptrdiff_t(at), count - had, nullptr);
        for (size_t part = had; part < count; ++part) {
            Row *row = item.rows.emplace_back(std::make_unique<Row>(&item, part)).get();
            row->index = at + part - had;
            m_order[row->index] = row;
        }
        return;
    }

    m_order.erase(m_order.begin() + ptrdiff_t(at), m_order.begin() + ptrdiff_t(at + had - count));
    const auto isGoing = [&](const Row *row) { return row && row->item == &item && row->part >= count; };
    Row *neighbour = m_order.empty() ? nullptr : m_order[std::min(at, m_order.size() - 1)];
    for (Point *point : m_tracked) {
        if (isGoing(point->row))
            *point = {neighbour, 0};
    }
    std::erase_if(live, isGoing);
    item.rows.resize(count);
}

Row *Rows::first()
{
    if (m_order.empty())
        return nullptr;
    refresh(*m_order.front()->item);
    return m_order.front();
}

Row *Rows::last()
{
    if (m_order.empty())
        return nullptr;
    refresh(*m_order.back()->item);
    return m_order.back();
}

Row *Rows::next(Row &row)
{
    const size_t index = indexOf(row) + 1;
    if (index == m_order.size())
        return nullptr;
    Row *next = m_order[index];
    next->index = index;
    if (next->item != row.item)
        refresh(*next->item);
    return next;
}

Row *Rows::previous(Row &row)
{
    if (indexOf(row) == 0)
        return nullptr;
    if (Item *item = m_order[row.index - 1]->item; item != row.item)
        refresh(*item);
    return m_order[indexOf(row) - 1];
}

Point Rows::pointAt(int top)
{
    while (!m_order.empty()) {
        sum();
        Row *row = *std::prev(std::ranges::upper_bound(m_order, std::max(0, top), {}, &Row::top));
        if (!row->item->document.needsUpdate())
            return {row, top - row->top};
        refresh(*row->item);
    }
    return {};
}

size_t Rows::indexOf(Row &row)
{
    if (row.index >= m_order.size() || m_order[row.index] != &row)
        row.index =
            size_t(std::find(m_order.begin() + ptrdiff_t(m_summed), m_order.end(), &row) - m_order.begin());
    return row.index;
}

int Rows::topOf(Row &row)
{
    sum();
    return row.top;
}

int Rows::totalHeight()
{
    return m_order.empty() ? 0 : topOf(*m_order.back()) + m_order.back()->height;
}

void Rows::setHeight(Row &row, int height)
{
    if (std::exchange(row.height, height) != height)
        m_summed = std::min(m_summed, indexOf(row));
}

void Rows::sum()
{
    for (; m_summed < m_order.size(); ++m_summed) {
        const Row *above = m_summed > 0 ? m_order[m_summed - 1] : nullptr;
        m_order[m_summed]->index = m_summed;
        m_order[m_summed]->top = above ? above->top + above->height : 0;
    }
}

} // namespace graft::transcript
