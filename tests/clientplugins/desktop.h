#pragma once

#include "client/currentsession.h"
#include "client/modellist.h"
#include "support/scratch.h"
#include "widgets/transcriptview.h"

#include <QAbstractButton>
#include <QApplication>
#include <QLabel>
#include <QMenu>
#include <QPlainTextEdit>

namespace graft::test {

/// The client tree, booted in this process against the real `graft host`, and used as a person would: by what
/// is visible, and through the keyboard and mouse. Link graft-clientplugins.
class Desktop
{
public:
    /// The home's patch file is this fixture's; the profile's is the test's.
    explicit Desktop(const Scratch &user, std::vector<std::string> words = {"--model", "deepseek/scripted"},
                     const Path &host = Scratch::program("graft"))
        : tree(Side::Client, prepare(user, std::move(words), host))
    {
        ready();
    }

    /// Ends the host too, as quitting does.
    ~Desktop()
    {
        if (!tree.exitCode)
            errorOf([this] { wait(tree.root.parallel<BeforeQuit>(Stop())); });
    }
    Q_DISABLE_COPY_MOVE(Desktop)

    /// Waits for the window, as after a reload.
    void ready() const
    {
        wait(tree.loader.ready({}));
        need([&] { return window() != nullptr; }, "the window");
        window()->resize(1440, 900);
        window()->activateWindow();
        need([&] { return window()->isActiveWindow(); }, "the focus");
    }

    static QWidget *window()
    {
        for (QWidget *widget : QApplication::topLevelWidgets()) {
            if (widget->isVisible() && widget->updatesEnabled() && widget->windowTitle().endsWith("Graft"))
                return widget;
        }
        return nullptr;
    }

    /// The visible widget with this accessible name, or the button with this text; null if there is none.
    template<class Widget = QWidget>
    static Widget *find(const QString &name)
    {
        for (QWidget *widget : window()->findChildren<QWidget *>()) {
            const auto *button = qobject_cast<QAbstractButton *>(widget);
            if (widget->isVisible()
                && (widget->accessibleName() == name || (button && button->text() == name))
                && dynamic_cast<Widget *>(widget))
                return dynamic_cast<Widget *>(widget);
        }
        return nullptr;
    }

    /// Waits until it is there and enabled.
    template<class Widget = QWidget>
    static Widget *get(const QString &name)
    {
        need([&] { return find<Widget>(name) && find<Widget>(name)->isEnabled(); }, name);
        return find<Widget>(name);
    }

    /// The text of the visible labels and transcript.
    static QString text()
    {
        QStringList lines;
        for (const QLabel *label : window()->findChildren<QLabel *>()) {
            if (label->isVisible())
                lines << label->text();
        }
        if (const auto *transcript = find<TranscriptView>("Conversation"))
            lines << transcript->plainText();
        return lines.join('\n');
    }

    /// These wait, and print what is on show if it never comes true.
    [[nodiscard]] static bool shows(const QString &part)
    {
        return comes([&] { return text().contains(part); });
    }
    [[nodiscard]] static bool hides(const QString &part)
    {
        return comes([&] { return !text().contains(part); });
    }
    [[nodiscard]] bool finishes(const QString &reply) const
    {
        return shows(reply) && comes([&] { return !session().conversation().isRunning(); });
    }

    static void click(const QString &name)
    {
        // A new button has no size until the layouts around it have run.
        need([&] { return !get<QAbstractButton>(name)->size().isEmpty(); }, name);
        QTest::mouseClick(get<QAbstractButton>(name), Qt::LeftButton);
    }
    static void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {})
    {
        // Given a QWindow, QTest runs the event loop, in which a reload would destroy that window.
        QTest::keyClick(window()->focusWidget(), key, modifiers);
    }
    static void type(const QString &text) { QTest::keyClicks(window()->focusWidget(), text); }
    static void send(const QString &text)
    {
        type(text);
        press(Qt::Key_Return);
    }

    /// Opens a dropdown, and picks the item that begins with the text.
    static void pick(const QString &dropdown, const QString &item)
    {
        click(dropdown);
        pickFromOpenMenu(item);
    }
    static void pickFromOpenMenu(const QString &item)
    {
        clickInOpenMenu(item);
        window()->activateWindow();
        need([] { return window()->isActiveWindow(); }, "the focus");
    }
    static void clickInOpenMenu(const QString &item)
    {
        auto *menu = qobject_cast<QMenu *>(QApplication::activePopupWidget());
        const QList<QAction *> actions = menu ? menu->actions() : QList<QAction *>();
        const auto action = std::ranges::find_if(
            actions, [&](const QAction *one) { return one->isEnabled() && one->text().startsWith(item); });
        if (action == actions.end())
            throw Error("no item %1 in the menu", item);
        // Qt 6.8 takes a click only after the pointer has travelled.
        const QPoint target = menu->actionGeometry(*action).center();
        for (int distance = 8; distance >= 0; --distance)
            QTest::mouseMove(menu->windowHandle(), target - QPoint(distance, 0));
        QTest::mouseClick(menu, Qt::LeftButton, {}, target);
    }

    static QString draft() { return get<QPlainTextEdit>("Message")->toPlainText(); }
    CurrentSession &session() const { return tree.service<CurrentSession>(); }
    Connection &connection() const { return tree.service<Connection>(); }

    Tree tree;

private:
    static std::vector<std::string> prepare(const Scratch &user, std::vector<std::string> words,
                                            const Path &host)
    {
        user.write(
            user.graftHome / "cordis.patch.yml",
            dumpJson(Json::array({{{"id", "client-connection"}, {"config", {{"program", host.string()}}}}})));
        words.push_back(user.work.string());
        return words;
    }

    static bool comes(const std::function<bool()> &condition)
    {
        const bool cameTrue = eventually(condition);
        if (!cameTrue && window())
            qWarning("On show:\n%s", qUtf8Printable(text()));
        return cameTrue;
    }

    static void need(const std::function<bool()> &condition, const QString &what)
    {
        if (!comes(condition))
            throw Error("%1 never came", what);
    }
};

} // namespace graft::test
