#include "viewer.h"

#include "client/wording.h"
#include "widgets/button.h"
#include "widgets/card.h"
#include "widgets/composerslots.h"
#include "widgets/imageview.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"
#include "widgets/sourceview.h"
#include "widgets/stateview.h"

#include <QClipboard>
#include <QScrollBar>

namespace graft {
namespace {

class Viewer : public QWidget
{
public:
    Viewer(Context ctx, api::FileParams file, std::function<void()> close)
        : m_ctx(std::move(ctx))
        , m_file(std::move(file))
        , m_close(std::move(close))
        , m_path(qs(m_file.path))
    {
        setAccessibleName(Tr::tr("File viewer"));
        setFocusPolicy(Qt::ClickFocus);
        m_title->setText(printable(m_path));
        m_title->setElideMode(Qt::ElideLeft);
        m_find->setAccessibleName(Tr::tr("Find in the file"));
        m_find->setPlaceholderText(Tr::tr("Find"));
        m_find->setMaximumWidth(12 * fontMetrics().height());
        connect(m_find, &QLineEdit::textChanged, this, [this] { showMatch(0); });

        Button *mention = button("message", Tr::tr("Mention in message"),
                                 [this] { m_ctx.emit<ComposerInsert>(mentionOf(m_path)); });
        m_copy = button("copy", Tr::tr("Copy the text"),
                        [this] { QApplication::clipboard()->setText(m_source->source()); });
        m_earlier = button("arrow-up", Tr::tr("Earlier part"), [this] { showPart(m_file.part - 1); });
        m_later = button("arrow-down", Tr::tr("Later part"), [this] { showPart(m_file.part + 1); });
        QWidget *header = holding(row({m_title, 6, m_facts, m_earlier, m_later, stretch, m_matches, 4, m_find,
                                       m_copy, mention, button("close", Tr::tr("Close the file"), m_close)},
                                      2, {20, 6, 11, 6}),
                                  new Panel(Ink::Background, Qt::BottomEdge));
        setLayout(column({header, {m_source, 1}, {m_state, 1}, {m_picture, 1}}, 0, {0, 0, 0, 8}));
        showOnly(m_state);
        m_earlier->hide();
        m_later->hide();
        follow();
    }

protected:
    bool event(QEvent *event) override
    {
        if (event->type() == QEvent::Show && !event->spontaneous())
            setFocus();
        if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress)
            return QWidget::event(event);
        const std::function<void()> action = actionFor(*static_cast<QKeyEvent *>(event));
        event->setAccepted(bool(action));
        if (action && event->type() == QEvent::KeyPress)
            action();
        return action || QWidget::event(event);
    }

private:
    std::function<void()> actionFor(const QKeyEvent &key)
    {
        if (key.key() == Qt::Key_Escape && m_find->hasFocus())
            return [this] {
                m_find->clear();
                m_source->setFocus();
            };
        if (key.key() == Qt::Key_Escape)
            return m_close;
        if (key.matches(QKeySequence::Find))
            return [this] {
                m_find->setFocus();
                m_find->selectAll();
            };
        if (key.key() == Qt::Key_F3
            || (m_find->hasFocus() && (key.key() == Qt::Key_Return || key.key() == Qt::Key_Enter)))
            return [this, step = key.modifiers() & Qt::ShiftModifier ? -1 : 1] { showMatch(m_match + step); };
        return {};
    }

    Button *button(const QString &icon, const QString &name, const std::function<void()> &run)
    {
        auto *button = new Button({}, Button::Flat);
        button->setIcon(themeIcon(icon));
        button->setAccessibleName(name);
        button->setToolTip(name);
        button->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
        connect(button, &Button::clicked, this, run);
        return button;
    }

    void showPart(int part)
    {
        m_file.part = part;
        m_file.line = 0;
        follow();
    }

    void follow()
    {
        m_following = std::make_unique<QObject>();
        m_hasText = false;
        const auto watch = [this](const Stop &stop) {
            const auto take = [this, stop](const api::FileView &view) {
                if (!stop.stop_requested())
                    present(view);
            };
            return m_ctx.get<Connection>().follow<api::WatchFile>([file = m_file] { return file; }, take,
                                                                  stop);
        };
        spawnFor(m_ctx, m_following.get(), "following a file", watch, std::bind_front(&Viewer::fail, this));
    }

    void fail(const std::string &problem)
    {
        m_state->setState({"alert", Tr::tr("This file cannot be shown"), sentenceOf(problem), {}, true});
        showOnly(m_state);
    }

    void present(const api::FileView &view)
    {
        m_path = qs(view.path);
        m_file.part = view.part;
        m_title->setText(printable(m_path));
        m_facts->setText(factsOf(view));
        m_earlier->setVisible(view.partCount > 1);
        m_later->setVisible(view.partCount > 1);
        m_earlier->setEnabled(view.part > 0);
        m_later->setEnabled(view.part + 1 < view.partCount);
        if (view.problem) {
            fail(*view.problem);
        } else if (view.picture) {
            clearLayout(m_picture->layout());
            auto *image = new ImageView(QByteArray::fromBase64(QByteArray::fromStdString(view.picture->data)),
                                        m_path, size().shrunkBy({24, 48, 24, 48}));
            static_cast<QBoxLayout *>(m_picture->layout())->addWidget(image, 0, Qt::AlignCenter);
            showOnly(m_picture);
        } else if (view.text && !view.text->empty()) {
            showSource(view);
        } else {
            m_state->setState(
                {"file", view.text ? Tr::tr("This file is empty") : Tr::tr("This file is not text")});
            showOnly(m_state);
        }
    }

    static QString factsOf(const api::FileView &view)
    {
        QStringList facts;
        if (!view.problem)
            facts << QLocale().formattedDataSize(view.size, 1);
        if (view.picture)
            facts << QString("%1 × %2").arg(view.picture->fullWidth).arg(view.picture->fullHeight);
        if (!view.encoding.empty())
            facts << qs(view.encoding);
        if (view.partCount > 1)
            facts << Tr::tr("Part %1 of %2").arg(view.part + 1).arg(view.partCount);
        return facts.join(" · ");
    }

    // A change to the file leaves the reader where they were.
    void showSource(const api::FileView &view)
    {
        const int scrolled = m_source->verticalScrollBar()->value();
        showOnly(m_source);
        layout()->activate();
        m_source->setSource(m_path, qs(view.text.value_or("")), view.firstLine);
        showMatch(m_match);
        if (std::exchange(m_hasText, true))
            m_source->verticalScrollBar()->setValue(scrolled);
        else
            m_source->markLine(m_file.line);
        if (hasFocus())
            m_source->setFocus();
    }

    void showOnly(const QWidget *shown)
    {
        if (shown != m_source && (m_source->hasFocus() || m_find->hasFocus()))
            setFocus();
        for (QWidget *page : std::initializer_list<QWidget *>{m_source, m_state, m_picture})
            page->setVisible(page == shown);
        for (QWidget *tool : std::initializer_list<QWidget *>{m_find, m_matches, m_copy})
            tool->setVisible(shown == m_source);
    }

    void showMatch(int index)
    {
        m_source->setHighlight(m_find->text());
        const int count = m_find->text().isEmpty() ? 0 : m_source->matchCount();
        m_match = count > 0 ? (index + count) % count : 0;
        if (count > 0)
            m_source->showMatch(m_match);
        m_matches->setText(count > 0                  ? Tr::tr("%1 of %2").arg(m_match + 1).arg(count)
                           : m_find->text().isEmpty() ? QString()
                                                      : Tr::tr("No matches"));
    }

    Context m_ctx;
    api::FileParams m_file;
    std::function<void()> m_close;
    QString m_path;
    std::unique_ptr<QObject> m_following;
    bool m_hasText = false;
    int m_match = 0;
    Label *m_title = new Label({}, Label::Mono);
    Label *m_facts = new Label({}, Label::Small);
    Label *m_matches = new Label({}, Label::Small);
    QLineEdit *m_find = new QLineEdit;
    Button *m_copy;
    Button *m_earlier;
    Button *m_later;
    SourceView *m_source = new SourceView;
    StateView *m_state = new StateView({.title = Tr::tr("Loading…")});
    QWidget *m_picture = holding(column({}));
};

} // namespace

QWidget *makeViewer(const Context &ctx, api::FileParams file, std::function<void()> close)
{
    return new Viewer(ctx, std::move(file), std::move(close));
}

} // namespace graft
