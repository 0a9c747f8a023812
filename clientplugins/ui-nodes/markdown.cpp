#include "client/markdown/parser.h"
#include "kinds.h"
#include "widgets/label.h"
#include "widgets/paint.h"
#include "widgets/transcript/rowlayout.h"

#include <QClipboard>
#include <QDesktopServices>
#include <QMenu>
#include <QPainter>

namespace graft {
namespace {

/// Laid out as the transcript's is, and as tall as its text.
class MarkdownNode : public QWidget
{
public:
    MarkdownNode()
    {
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        setMouseTracking(true);
    }

    void present(const node::Markdown &shown)
    {
        const std::vector<markdown::Block> before =
            std::exchange(m_blocks, markdown::parse(shown.text).blocks);
        m_rows.resize(
            std::min(m_rows.size(), size_t(std::ranges::mismatch(before, m_blocks).in1 - before.begin())));
        setAccessibleName(textBetween({}, {m_blocks.size(), 0}));
        setFocusPolicy(links().isEmpty() ? Qt::ClickFocus : Qt::StrongFocus);
        layOut();
    }

    QSize sizeHint() const override { return {240, m_height}; }

protected:
    bool event(QEvent *event) override
    {
        if (event->type() == QEvent::StyleChange || (event->type() == QEvent::Resize && width() != m_width))
            layOutAfresh();
        return QWidget::event(event);
    }

    void paintEvent(QPaintEvent *event) override
    {
        QPainter painter(this);
        const auto [from, to] = std::minmax(m_anchor, m_caret);
        for (size_t index = 0; index < m_rows.size(); ++index) {
            const auto &[top, row] = m_rows[index];
            if (top > event->rect().bottom() || top + row->height() < event->rect().top())
                continue;
            std::vector<transcript::Tint> tints;
            if (index >= from.first && index <= to.first)
                tints.push_back({index == from.first ? from.second : 0,
                                 index == to.first ? to.second : INT_MAX, themeColor(Ink::Selection)});
            painter.setTransform(QTransform::fromTranslate(0, top));
            row->paint(painter, tints, false);
        }
        painter.resetTransform();
        if (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange))
            paintBox(painter, rect(), controlRadius, {}, Ink::Accent);
    }

    void mousePressEvent(QMouseEvent *event) override
    {
        m_anchor = m_caret = placeAt(event->pos());
        update();
    }

    void mouseMoveEvent(QMouseEvent *event) override
    {
        if (event->buttons() & Qt::LeftButton) {
            m_caret = placeAt(event->pos());
            update();
        }
        const QString link = outsideLinkAt(event->pos());
        setCursor(link.isEmpty() ? Qt::IBeamCursor : Qt::PointingHandCursor);
        setToolTip(link.isEmpty() ? QString() : plainToolTip(QUrl(link).toEncoded()));
    }

    void mouseReleaseEvent(QMouseEvent *event) override
    {
        const size_t index = placeAt(event->pos()).first;
        if (event->button() != Qt::LeftButton || m_anchor != m_caret || index >= m_rows.size())
            return;
        if (const QString link = outsideLinkAt(event->pos()); !link.isEmpty()) {
            QDesktopServices::openUrl(QUrl(link));
        } else if (m_rows[index].layout->copyButton().contains(event->pos() - QPoint(0, m_rows[index].top))) {
            size_t last = index;
            while (m_blocks[last].isContinued && last + 1 < m_blocks.size())
                ++last;
            QGuiApplication::clipboard()->setText(textBetween({index, 0}, {last, INT_MAX}));
        }
    }

    void keyPressEvent(QKeyEvent *event) override
    {
        if (event->matches(QKeySequence::Copy)) {
            QGuiApplication::clipboard()->setText(
                textBetween(std::min(m_anchor, m_caret), std::max(m_anchor, m_caret)));
        } else if (event->matches(QKeySequence::SelectAll)) {
            m_anchor = {};
            m_caret = {m_blocks.size(), 0};
            update();
        } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
            offerLinks(mapToGlobal(visibleRegion().boundingRect().topLeft()));
        } else {
            QWidget::keyPressEvent(event);
        }
    }

    void contextMenuEvent(QContextMenuEvent *event) override { offerLinks(event->globalPos()); }

private:
    /// A block, and an offset in it.
    using Place = std::pair<size_t, int>;
    struct LaidOut
    {
        int top;
        std::unique_ptr<transcript::RowLayout> layout;
    };

    QStringList links() const
    {
        QStringList found;
        for (const markdown::Block &block : m_blocks) {
            for (const markdown::Span &span : block.spans) {
                if (!span.link.empty() && transcript::isOutsideLink(qs(span.link)))
                    found << qs(span.link);
            }
        }
        found.removeDuplicates();
        return found;
    }

    // By address, since a link's text can claim anything.
    void offerLinks(QPoint place)
    {
        constexpr int mostLinks = 40;
        constexpr int widestEntry = 600;
        const QStringList offered = links().mid(0, mostLinks);
        if (offered.isEmpty())
            return;
        auto *menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        for (const QUrl url : offered) {
            QString text =
                fontMetrics().elidedText(Tr::tr("Open %1").arg(url.toEncoded()), Qt::ElideRight, widestEntry);
            menu->addAction(text.replace('&', "&&"), this, [url] { QDesktopServices::openUrl(url); });
        }
        menu->popup(place);
        menu->setActiveAction(menu->actions().first());
    }

    void layOutAfresh()
    {
        m_width = width();
        m_rows.clear();
        layOut();
    }

    void layOut()
    {
        const auto bottom = [this] {
            return m_rows.empty() ? -transcript::itemGap : m_rows.back().top + m_rows.back().layout->height();
        };
        for (size_t index = m_rows.size(); m_width > 0 && index < m_blocks.size(); ++index) {
            const markdown::Block &block = m_blocks[index];
            m_rows.push_back({bottom(), std::make_unique<transcript::RowLayout>(
                                            block, index == 0 ? nullptr : &m_blocks[index - 1],
                                            TranscriptItem::Markdown, colorsOf(block), m_width)});
        }
        if (std::exchange(m_height, std::max(1, bottom())) != m_height)
            updateGeometry();
        update();
    }

    std::vector<Syntax::Run> colorsOf(const markdown::Block &block)
    {
        std::vector<Syntax::Run> colors;
        if (block.kind != markdown::Block::Code)
            return colors;
        const Syntax syntax = Syntax::forLanguage(qs(block.language));
        if (!syntax.prepare(this, [this] { layOutAfresh(); }))
            return colors;
        Syntax::Line line;
        for (int start = 0; const QString &text : transcript::textOf(block).split('\n')) {
            line = syntax.color(text, line.state);
            for (const Syntax::Run &run : line.runs)
                colors.push_back({start + run.start, run.length, run.ink});
            start += int(text.size()) + 1;
        }
        return colors;
    }

    Place placeAt(QPoint position) const
    {
        for (size_t index = 0; index < m_rows.size(); ++index) {
            if (const auto &[top, row] = m_rows[index]; position.y() < top + row->height())
                return {index, row->offsetAt(position - QPoint(0, top))};
        }
        return {m_rows.size(), 0};
    }

    QString outsideLinkAt(QPoint position) const
    {
        const size_t index = placeAt(position).first;
        const QString link = index < m_rows.size()
                                 ? m_rows[index].layout->linkAt(position - QPoint(0, m_rows[index].top))
                                 : QString();
        return transcript::isOutsideLink(link) ? link : QString();
    }

    QString textBetween(Place from, Place to) const
    {
        QString text;
        for (size_t index = from.first; index <= to.first && index < m_blocks.size(); ++index) {
            const QString whole = transcript::textOf(m_blocks[index]);
            if (index > from.first && !m_blocks[index].continues)
                text += '\n';
            text += whole.left(index == to.first ? to.second : whole.size())
                        .mid(index == from.first ? from.second : 0);
        }
        return text;
    }

    std::vector<markdown::Block> m_blocks;
    std::vector<LaidOut> m_rows;
    int m_width = 0;
    int m_height = 1;
    Place m_anchor;
    Place m_caret;
};

} // namespace

NodeWidget makeMarkdown(const NodePlace &)
{
    return presenting<node::Markdown>(new MarkdownNode);
}

} // namespace graft
