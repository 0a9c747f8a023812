#include "widgets/terminalview.h"

#include "client/lifetime.h"
#include "widgets/ansiinks.h"

#include <QClipboard>
#include <QMenu>
#include <QScrollBar>

namespace graft {
namespace {

using TerminalInput = api::TerminalInput;
using TerminalRun = api::TerminalRun;

constexpr int terminalMargin = 8;
constexpr Qt::KeyboardModifiers controlAndShift = Qt::ControlModifier | Qt::ShiftModifier;

QSizeF cellSize()
{
    const QFontMetricsF metrics(themeFont(Face::Mono));
    return {metrics.horizontalAdvance('m'), std::ceil(metrics.height())};
}

QColor terminalColor(int color, Ink usual)
{
    if (color == TerminalRun::usualColor)
        return themeColor(usual);
    if (color >= TerminalRun::rgbColor)
        return QColor::fromRgb(QRgb(color));
    // Black and white behind text are shades of the surface, or the text on them could not be read.
    if (usual == Ink::Background && (color % 8 == 0 || color % 8 == 7))
        return themeColor(Ink::Selected);
    return themeColor(ansiInks.at(size_t(color) % 8));
}

void paintRun(QPainter &painter, const TerminalRun &run, const QRectF &cells)
{
    QColor ink = terminalColor(run.color, Ink::Text);
    QColor paper = terminalColor(run.background, Ink::Background);
    if (run.background >= 0 && run.background < 16 && run.color < 16 && paper != themeColor(Ink::Selected))
        ink = themeColor(Ink::OnAccent);
    if (run.style & TerminalRun::Reversed)
        std::swap(ink, paper);
    painter.fillRect(cells, paper);
    QFont font = themeFont(Face::Mono);
    font.setBold(run.style & TerminalRun::Bold);
    font.setItalic(run.style & TerminalRun::Italic);
    font.setUnderline(run.style & TerminalRun::Underlined);
    font.setStrikeOut(run.style & TerminalRun::Struck);
    if (int(run.text.size()) == run.width)
        font.setStyleStrategy(QFont::PreferNoShaping);
    painter.setFont(font);
    painter.setPen(ink);
    painter.drawText(cells.topLeft() + QPointF(0, QFontMetricsF(font).ascent()), qs(run.text));
}

int terminalModifiers(Qt::KeyboardModifiers held)
{
    return (held & Qt::ShiftModifier ? TerminalInput::Shift : 0)
           | (held & Qt::AltModifier ? TerminalInput::Alt : 0)
           | (held & Qt::ControlModifier ? TerminalInput::Control : 0);
}

std::optional<TerminalInput> terminalInputOf(const QKeyEvent &event)
{
    using enum TerminalInput::Key;
    static const std::map<int, TerminalInput::Key> named{{Qt::Key_Return, Enter},
                                                         {Qt::Key_Enter, Enter},
                                                         {Qt::Key_Tab, Tab},
                                                         {Qt::Key_Backtab, Tab},
                                                         {Qt::Key_Backspace, Backspace},
                                                         {Qt::Key_Escape, Escape},
                                                         {Qt::Key_Up, Up},
                                                         {Qt::Key_Down, Down},
                                                         {Qt::Key_Left, Left},
                                                         {Qt::Key_Right, Right},
                                                         {Qt::Key_Insert, Insert},
                                                         {Qt::Key_Delete, Delete},
                                                         {Qt::Key_Home, Home},
                                                         {Qt::Key_End, End},
                                                         {Qt::Key_PageUp, PageUp},
                                                         {Qt::Key_PageDown, PageDown}};
    TerminalInput input{.kind = TerminalInput::Kind::Key, .modifiers = terminalModifiers(event.modifiers())};
    if (const auto key = named.find(event.key()); key != named.end()) {
        input.key = key->second;
        // Shells do not know the sequences for these with Shift or Ctrl.
        if (input.key == Enter || input.key == Backspace)
            input.modifiers &= TerminalInput::Alt;
    } else if (event.key() >= Qt::Key_F1 && event.key() <= Qt::Key_F12) {
        input.key = Function;
        input.number = event.key() - Qt::Key_F1 + 1;
    } else if (input.modifiers & TerminalInput::Control
               && (event.key() == ' ' || (event.key() >= '@' && event.key() <= '_'))) {
        input = {.text = {char(event.key() & 0x1f)}, .modifiers = input.modifiers & TerminalInput::Alt};
    } else if (!event.text().isEmpty()) {
        input = {.text = event.text().toStdString(), .modifiers = input.modifiers & TerminalInput::Alt};
    } else {
        return {};
    }
    return input;
}

bool isWindowsKey(const QKeyEvent &event)
{
    static const std::set<int> withControl{Qt::Key_QuoteLeft, Qt::Key_Comma,  Qt::Key_Equal,   Qt::Key_Minus,
                                           Qt::Key_0,         Qt::Key_PageUp, Qt::Key_PageDown};
    if ((event.modifiers() & controlAndShift) == controlAndShift)
        return event.key() != Qt::Key_C && event.key() != Qt::Key_V;
    return event.key() == Qt::Key_F11
           || (event.modifiers() == Qt::ControlModifier && withControl.contains(event.key()));
}

int buttonNumber(Qt::MouseButton button)
{
    return button == Qt::LeftButton ? 1 : button == Qt::MiddleButton ? 2 : 3;
}

} // namespace

TerminalView::TerminalView(Context ctx, std::string terminalId)
    : m_ctx(std::move(ctx))
    , m_id(std::move(terminalId))
{
    setAccessibleName(Tr::tr("Terminal screen"));
    setFrameShape(NoFrame);
    setAttribute(Qt::WA_InputMethodEnabled);
    // One that came and went would change the number of columns.
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    viewport()->setCursor(Qt::IBeamCursor);
    connect(verticalScrollBar(), &QScrollBar::actionTriggered, this, [this] {
        const int place = verticalScrollBar()->sliderPosition();
        const auto top =
            place < verticalScrollBar()->maximum() ? std::optional(m_frame.oldest + place) : std::nullopt;
        if (top != m_wantedTop)
            follow(top);
    });
    follow({});
}

QString TerminalView::text() const
{
    std::string text;
    for (const api::TerminalLine &line : m_lines) {
        for (const TerminalRun &run : line)
            text += run.text;
        text += '\n';
    }
    return qs(text);
}

QSize TerminalView::sizeHint() const
{
    return QSizeF(cellSize().width() * 82, cellSize().height() * 24)
        .toSize()
        .grownBy(QMargins() + terminalMargin);
}

void TerminalView::follow(std::optional<int64_t> top)
{
    m_wantedTop = top;
    m_stream = std::make_unique<QObject>();
    const auto watch = [this, top](Stop stop) {
        const auto begin = [this, top] {
            m_isFirstFrame = true;
            return api::TerminalViewport{m_id, top};
        };
        const auto take = [this, stop](api::TerminalFrame frame) {
            if (!stop.stop_requested())
                present(std::move(frame));
        };
        return m_ctx.get<Connection>().follow<api::FollowTerminal>(begin, take, stop);
    };
    spawnFor(m_ctx, m_stream.get(), "following a terminal", watch,
             [this](const std::string &reason) { Q_EMIT lost(qs(reason)); });
}

void TerminalView::present(api::TerminalFrame frame)
{
    if (std::exchange(m_isFirstFrame, false))
        m_lines.clear();
    m_lines.resize(size_t(std::clamp(frame.rows, 0, 1000)));
    for (auto &[row, line] : frame.changes)
        m_lines.at(size_t(row)) = std::move(line);
    const bool hadExited = m_frame.exitCode.has_value();
    m_frame = std::move(frame);
    verticalScrollBar()->setRange(0, int(m_frame.screenTop - m_frame.oldest));
    verticalScrollBar()->setPageStep(m_frame.rows);
    verticalScrollBar()->setValue(int(m_wantedTop.value_or(m_frame.top) - m_frame.oldest));
    setAccessibleDescription(text().trimmed());
    viewport()->update();
    if (m_frame.exitCode && !hadExited)
        Q_EMIT exited(*m_frame.exitCode);
}

void TerminalView::send(TerminalInput input)
{
    input.terminalId = m_id;
    // The stream reports a terminal that has gone.
    callFor<api::SendToTerminal>(m_ctx, this, std::move(input), {}, [](const std::string &) {});
}

void TerminalView::type(TerminalInput input)
{
    m_selection = {};
    if (m_wantedTop)
        follow({});
    send(std::move(input));
}

void TerminalView::sendSize()
{
    const QSizeF room = viewport()->size().shrunkBy(QMargins() + terminalMargin);
    if (isVisible())
        send({.kind = TerminalInput::Kind::Resize,
              .row = int(room.height() / cellSize().height()),
              .column = int(room.width() / cellSize().width())});
}

void TerminalView::copy()
{
    const auto [from, to] = std::minmax(m_selection.first, m_selection.second);
    if (from != to)
        callFor<api::ReadTerminal>(
            m_ctx, this, {m_id, from, to},
            [](const std::string &text) { QGuiApplication::clipboard()->setText(qs(text)); }, logWarning);
}

void TerminalView::paste()
{
    type({.kind = TerminalInput::Kind::Paste, .text = QGuiApplication::clipboard()->text().toStdString()});
}

QRectF TerminalView::cellsAt(api::TerminalPlace place, int width) const
{
    const QSizeF cell = cellSize();
    return {terminalMargin + place.column * cell.width(),
            terminalMargin + qreal(place.line - m_frame.top) * cell.height(), width * cell.width(),
            cell.height()};
}

api::TerminalPlace TerminalView::placeAt(QPointF position) const
{
    return {m_frame.top + int(std::floor((position.y() - terminalMargin) / cellSize().height())),
            std::max(0, qRound((position.x() - terminalMargin) / cellSize().width()))};
}

bool TerminalView::event(QEvent *event)
{
    if (event->type() == QEvent::ShortcutOverride && !isWindowsKey(*static_cast<QKeyEvent *>(event))) {
        event->accept();
        return true;
    }
    // Another window may have given the terminal its own size meanwhile.
    if (event->type() == QEvent::FocusIn || event->type() == QEvent::Show
        || event->type() == QEvent::StyleChange)
        sendSize();
    if (event->type() == QEvent::FocusIn || event->type() == QEvent::FocusOut)
        viewport()->update();
    return QAbstractScrollArea::event(event);
}

void TerminalView::paintEvent(QPaintEvent *)
{
    QPainter painter(viewport());
    painter.fillRect(rect(), themeColor(Ink::Background));
    QColor selected = themeColor(Ink::Accent);
    selected.setAlpha(70);
    const auto [from, to] = std::minmax(m_selection.first, m_selection.second);
    for (int64_t number = m_frame.top; const api::TerminalLine &line : m_lines) {
        for (const TerminalRun &run : line)
            paintRun(painter, run, cellsAt({number, run.column}, run.width));
        const int first = number == from.line ? from.column : 0;
        if (from != to && number >= from.line && number <= to.line)
            painter.fillRect(cellsAt({number, first}, (number == to.line ? to.column : width()) - first),
                             selected);
        ++number;
    }
    if (!m_frame.cursor || m_frame.exitCode)
        return;
    if (!m_composing.isEmpty())
        paintRun(painter, {.text = m_composing.toStdString(), .style = TerminalRun::Underlined},
                 cellsAt(*m_frame.cursor, 2 * int(m_composing.size())));
    QRectF cursor = cellsAt(*m_frame.cursor, 1);
    cursor.setWidth(2);
    painter.fillRect(cursor, themeColor(hasFocus() ? Ink::Accent : Ink::Line));
}

void TerminalView::resizeEvent(QResizeEvent *)
{
    sendSize();
}

void TerminalView::keyPressEvent(QKeyEvent *event)
{
    const QKeyCombination pressed = event->keyCombination();
    if (pressed == (controlAndShift | Qt::Key_C))
        copy();
    else if (pressed == (controlAndShift | Qt::Key_V) || pressed == (Qt::SHIFT | Qt::Key_Insert))
        paste();
    else if (pressed == (Qt::SHIFT | Qt::Key_PageUp))
        verticalScrollBar()->triggerAction(QScrollBar::SliderPageStepSub);
    else if (pressed == (Qt::SHIFT | Qt::Key_PageDown))
        verticalScrollBar()->triggerAction(QScrollBar::SliderPageStepAdd);
    else if (const auto input = terminalInputOf(*event); input && !isWindowsKey(*event))
        type(*input);
}

void TerminalView::inputMethodEvent(QInputMethodEvent *event)
{
    m_composing = event->preeditString();
    if (!event->commitString().isEmpty())
        type({.text = event->commitString().toStdString()});
    viewport()->update();
}

QVariant TerminalView::inputMethodQuery(Qt::InputMethodQuery query) const
{
    return query == Qt::ImCursorRectangle && m_frame.cursor ? cellsAt(*m_frame.cursor, 1)
                                                            : QAbstractScrollArea::inputMethodQuery(query);
}

// With Shift, the mouse selects even where the program wants it.
bool TerminalView::sendMouse(TerminalInput::Kind kind, int button, const QSinglePointEvent &event)
{
    if (!m_frame.wantsMouse || m_frame.exitCode || event.modifiers() & Qt::ShiftModifier)
        return false;
    const api::TerminalPlace place = placeAt(event.position() - QPointF(cellSize().width() / 2, 0));
    send({.kind = kind,
          .number = button,
          .modifiers = terminalModifiers(event.modifiers()),
          .row = int(std::max<int64_t>(place.line - m_frame.screenTop, 0)),
          .column = place.column});
    return true;
}

void TerminalView::mousePressEvent(QMouseEvent *event)
{
    if (!sendMouse(TerminalInput::Kind::Press, buttonNumber(event->button()), *event)
        && event->button() == Qt::LeftButton)
        m_selection = {placeAt(event->position()), placeAt(event->position())};
    viewport()->update();
}

void TerminalView::mouseMoveEvent(QMouseEvent *event)
{
    if (sendMouse(TerminalInput::Kind::Move, 0, *event) || !(event->buttons() & Qt::LeftButton))
        return;
    m_selection.second = placeAt(event->position());
    if (const qreal y = event->position().y(); y < 0 || y > height())
        verticalScrollBar()->triggerAction(y < 0 ? QScrollBar::SliderSingleStepSub
                                                 : QScrollBar::SliderSingleStepAdd);
    viewport()->update();
}

void TerminalView::mouseReleaseEvent(QMouseEvent *event)
{
    sendMouse(TerminalInput::Kind::Release, buttonNumber(event->button()), *event);
}

void TerminalView::wheelEvent(QWheelEvent *event)
{
    constexpr int anglePerLine = QWheelEvent::DefaultDeltasPerStep / 3;
    if (!m_frame.wantsMouse && !m_frame.isAlternate)
        return QAbstractScrollArea::wheelEvent(event);
    for (m_wheel += event->angleDelta().y(); std::abs(m_wheel) >= anglePerLine;
         m_wheel -= m_wheel > 0 ? anglePerLine : -anglePerLine) {
        if (!sendMouse(TerminalInput::Kind::Press, m_wheel > 0 ? 4 : 5, *event))
            send({.kind = TerminalInput::Kind::Key,
                  .key = m_wheel > 0 ? TerminalInput::Key::Up : TerminalInput::Key::Down});
    }
}

void TerminalView::contextMenuEvent(QContextMenuEvent *event)
{
    auto *menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(Tr::tr("Copy"), controlAndShift | Qt::Key_C, this, &TerminalView::copy)
        ->setEnabled(m_selection.first != m_selection.second);
    menu->addAction(Tr::tr("Paste"), controlAndShift | Qt::Key_V, this, &TerminalView::paste);
    menu->popup(event->globalPos());
}

} // namespace graft
