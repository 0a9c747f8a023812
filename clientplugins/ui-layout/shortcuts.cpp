#include "shortcuts.h"

namespace graft {
namespace {

QString clashText(const QKeySequence &key, const Contribution &winner, const Contribution &loser)
{
    return Tr::tr("%1 is the shortcut of both “%2” and “%3”. It runs the first; the other is in the command "
                  "palette.")
        .arg(key.toString(QKeySequence::NativeText), valueOf<slot::Actions>(winner).text,
             valueOf<slot::Actions>(loser).text);
}

bool isListening(const QShortcut &shortcut)
{
    const auto *widget = qobject_cast<QWidget *>(shortcut.parent());
    if (!shortcut.isEnabled() || !widget || !widget->isVisible() || !widget->isEnabled())
        return false;
    if (shortcut.context() == Qt::WidgetWithChildrenShortcut)
        return widget->isAncestorOf(QApplication::focusWidget());
    return shortcut.context() != Qt::WidgetShortcut || widget->hasFocus();
}

} // namespace

Shortcuts::Shortcuts(Slots &slots, QWidget *content, Banner *clashes)
    : QObject(content)
    , m_content(content)
    , m_clashes(clashes)
{
    content->window()->installEventFilter(this);
    slots.declare<slot::Actions>(this, [this, &slots] { bind(slots.list<slot::Actions>()); });
}

void Shortcuts::bind(const std::vector<Contribution> &actions)
{
    for (auto &[key, binding] : m_bindings)
        binding.actions.clear();
    QStringList clashes;
    for (const Contribution &action : actions) {
        const QKeySequence key = valueOf<slot::Actions>(action).shortcut;
        if (key.isEmpty())
            continue;
        auto &[shortcut, sharing] = m_bindings[key];
        if (!shortcut) {
            shortcut = new QShortcut(key, m_content, this, [this, key] { press(key); });
            // Many keyboards have a key for + and none for =.
            if (key == QKeySequence(Qt::CTRL | Qt::Key_Equal))
                shortcut->setKeys({key, Qt::CTRL | Qt::Key_Plus});
        }
        // Actions that come and go may take turns with a key.
        if (!sharing.empty() && !valueOf<slot::Actions>(sharing.back()).isAvailable)
            clashes << clashText(key, sharing.back(), action);
        sharing.push_back(action);
    }
    m_clashes->setNews(clashes.join('\n'));
}

// Qt offers each key to the focused widget and its parents before it looks for a shortcut.
bool Shortcuts::eventFilter(QObject *, QEvent *event)
{
    if (event->type() == QEvent::ShortcutOverride) {
        const auto *key = static_cast<QKeyEvent *>(event);
        const bool isTyping = key->key() < Qt::Key_Escape && !(key->modifiers() & ~Qt::ShiftModifier);
        if (!isTyping || m_bindings.contains(key->keyCombination()))
            prepareFor(key->keyCombination());
    }
    return false;
}

// Qt runs neither of two shortcuts that have one key.
void Shortcuts::prepareFor(const QKeySequence &pressed)
{
    for (auto &[key, binding] : m_bindings)
        binding.shortcut->setEnabled(false);
    std::multiset<QKeySequence> taken;
    for (const QShortcut *shortcut : m_content->findChildren<QShortcut *>()) {
        if (isListening(*shortcut))
            taken.insert(shortcut->key());
    }
    for (auto &[key, binding] : m_bindings)
        binding.shortcut->setEnabled(!taken.contains(key)
                                     && std::ranges::any_of(binding.actions, slot::isAvailable));
    if (taken.count(pressed) > 1)
        m_clashes->setNews(Tr::tr("%1 is the shortcut of several controls on show, so it does nothing.")
                               .arg(pressed.toString(QKeySequence::NativeText)));
}

void Shortcuts::press(const QKeySequence &key)
{
    std::vector<Contribution> available = m_bindings.at(key).actions;
    std::erase_if(available, std::not_fn(slot::isAvailable));
    if (available.size() > 1 && valueOf<slot::Actions>(available[0]).isAvailable)
        m_clashes->setNews(clashText(key, available[0], available[1]));
    if (!available.empty())
        slot::run(available[0]);
}

} // namespace graft
