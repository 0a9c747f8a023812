#include "kinds.h"
#include "widgets/button.h"
#include "widgets/imageview.h"
#include "widgets/layouts.h"
#include "widgets/meter.h"
#include "widgets/paint.h"

namespace graft {
namespace {

class TextNode : public Label
{
public:
    explicit TextNode(bool isInRow)
    {
        if (isInRow)
            return;
        setWordWrap(true);
        setTextInteractionFlags(Qt::TextSelectableByMouse);
        setFocusPolicy(Qt::ClickFocus);
    }

    void present(const node::Text &shown)
    {
        const Face face =
            std::array{Face::Body, Face::Title, Face::Medium, Face::Small, Face::Mono}[size_t(shown.style)];
        setFont(themeFont(face));
        setInk(inkOf(shown.tone, face == Face::Small ? Ink::Muted : Ink::Text));
        const int start = selectionStart();
        const int length = int(selectedText().size());
        setText(printable(qs(shown.text)));
        if (length > 0 && start + length <= text().size())
            setSelection(start, length);
        forgetSizes();
    }

    QSize sizeHint() const override
    {
        constexpr int comfortableLine = 80;
        if (!wordWrap())
            return Label::sizeHint();
        const int width = std::min(unwrappedWidth(), comfortableLine * fontMetrics().averageCharWidth());
        return {width, heightForWidth(width)};
    }

    // Each box above it asks again, several times, and a QLabel would lay out its text for every answer.
    int heightForWidth(int width) const override
    {
        constexpr size_t mostWidths = 16;
        if (m_heights.size() > mostWidths)
            m_heights.clear();
        const auto [known, isNew] = m_heights.try_emplace(std::min(width, unwrappedWidth()));
        if (isNew)
            known->second = Label::heightForWidth(known->first);
        return known->second;
    }

protected:
    void changeEvent(QEvent *event) override
    {
        if (event->type() == QEvent::FontChange)
            forgetSizes();
        Label::changeEvent(event);
    }

private:
    int unwrappedWidth() const
    {
        if (!m_unwrappedWidth)
            m_unwrappedWidth = qCeil(QFontMetricsF(font()).size(Qt::TextExpandTabs, text()).width()) + 2;
        return *m_unwrappedWidth;
    }

    void forgetSizes()
    {
        m_unwrappedWidth.reset();
        m_heights.clear();
    }

    mutable std::optional<int> m_unwrappedWidth;
    mutable std::map<int, int> m_heights;
};

class ButtonNode : public Button
{
public:
    explicit ButtonNode(const NodePlace &place)
    {
        setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
        connect(this, &Button::clicked, this, [this, send = place.send] { send(m_onClick, {}); });
    }

    void present(const node::Button &shown)
    {
        m_onClick = shown.onClick;
        setText(printable(qs(shown.text).simplified()));
        setKind(std::array{Normal, Primary, Flat, Danger}[size_t(shown.style)]);
        // Or Qt would pass the focus to another button, which Space then presses.
        if (shown.disabled && hasFocus())
            parentWidget()->setFocus();
        const bool takesFocusBack = !isEnabled() && parentWidget()->hasFocus();
        setDisabled(shown.disabled);
        if (takesFocusBack && !shown.disabled)
            setFocus();
    }

private:
    std::string m_onClick;
};

class ProgressNode : public QWidget
{
public:
    ProgressNode()
    {
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        setMinimumWidth(60);
        setLayout(column({row({{m_text, 1}, m_share}), m_meter}, 5));
    }

    void present(const node::Progress &shown)
    {
        showText(m_text, qs(shown.text));
        m_meter->setShare(shown.value, inkOf(shown.tone, Ink::Accent));
        m_meter->setAccessibleName(shown.text.empty() ? Tr::tr("Progress") : m_text->text());
        showText(m_share, shown.text.empty() ? QString() : m_meter->accessibleDescription());
    }

private:
    Label *m_text = new Label;
    Label *m_share = new Label({}, Label::Small);
    Meter *m_meter = new Meter;
};

class ImageNode : public QWidget
{
public:
    ImageNode() { setLayout(column({})); }

    void present(const node::Image &shown)
    {
        const QByteArray bytes = QByteArray::fromBase64(QByteArray::fromStdString(shown.data));
        const bool hadFocus = m_view && m_view->hasFocus();
        auto *view = new ImageView(bytes, {}, {640, 360});
        layout()->addWidget(view);
        view->show();
        if (hadFocus)
            view->setFocus();
        delete std::exchange(m_view, view);
    }

private:
    ImageView *m_view = nullptr;
};

} // namespace

NodeWidget makeText(const NodePlace &place)
{
    return presenting<node::Text>(new TextNode(place.isInRow));
}

NodeWidget makeButton(const NodePlace &place)
{
    return presenting<node::Button>(new ButtonNode(place));
}

NodeWidget makeProgress(const NodePlace &)
{
    return presenting<node::Progress>(new ProgressNode);
}

NodeWidget makeImage(const NodePlace &)
{
    return presenting<node::Image>(new ImageNode);
}

} // namespace graft
