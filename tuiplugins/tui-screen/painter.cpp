#include "painter.h"

#include <ranges>

namespace graft::tui {

Painter::Place Painter::Place::inner(const Node &child, size_t index, int width, int height) const
{
    return {id + '/' + (child.key.empty() ? std::to_string(index) : child.key), std::max(0, width),
            std::max(0, height)};
}

Lines Painter::paint(const Node &root, Screen screen)
{
    m_isPainting = true;
    return layOutRoot(root, screen);
}

void Painter::press(const Node &root, Screen screen, const Key &key)
{
    m_isPainting = false;
    layOutRoot(root, screen);
    const auto focused = std::ranges::find(m_controls, m_focus, &Control::id);
    const auto home = std::ranges::find(m_controls, true, &Control::isHome);
    if (focused != m_controls.end() && focused->onKey(key))
        return;
    // Words are never lost to a button or a list.
    if (home != m_controls.end() && home != focused && (key.name.empty() || key.name == "Esc")) {
        m_focus = home->id;
        if (key.name.empty())
            home->onKey(key);
        return;
    }
    if (std::ranges::any_of(m_listeners, [&](const OnKey &listener) { return listener(key); }))
        return;
    if (key.name == "Tab" || (home != focused && (key.name == "Down" || key.name == "Right")))
        moveFocus(1);
    else if (key.name == "Shift+Tab" || (home != focused && (key.name == "Up" || key.name == "Left")))
        moveFocus(-1);
}

Lines Painter::layOutRoot(const Node &root, Screen screen)
{
    m_screen = screen;
    Lines lines = layOutOnce(root, 0);
    if (m_lacking > 0)
        lines = layOutOnce(root, m_lacking);
    if (!m_controls.empty() && std::ranges::count(m_controls, m_focus, &Control::id) == 0) {
        const auto home = std::ranges::find(m_controls, true, &Control::isHome);
        m_focus = (home == m_controls.end() ? m_controls.front() : *home).id;
        lines = layOutOnce(root, m_squeeze);
    }
    std::erase_if(m_states, [](auto &named) { return !named.second.isUsed; });
    for (auto &[id, state] : m_states) {
        state.isUsed = false;
        // What a button would grant has not been seen.
        if (m_lacking > 0)
            state.guard.reset();
    }
    if (m_lacking > 0 && !lines.empty())
        lines.front() =
            elided(cellsOf(Span(Tr::tr("Enlarge the terminal to answer."), Ink::Warning, Style::Bold)),
                   screen.width);
    return lines;
}

Lines Painter::layOutOnce(const Node &root, int squeeze)
{
    m_controls.clear();
    m_listeners.clear();
    m_lacking = 0;
    m_squeeze = squeeze;
    return layOut(root, {{}, m_screen.width, m_screen.height});
}

Lines Painter::layOut(const Node &node, const Place &place)
{
    Lines lines = std::visit([&](const auto &kind) { return draw(kind, node, place); }, node.kind);
    // After those of its children, which so come first.
    if (node.onKey && !std::holds_alternative<Editor>(node.kind))
        m_listeners.push_back(node.onKey);
    return lines;
}

Lines Painter::layOutChild(const Node &node, const Place &place, int margin, int padding)
{
    if (node.children.empty())
        return {};
    const Node &child = node.children.front();
    return layOut(child, place.inner(child, 0, place.width - margin, place.height - padding));
}

Painter::State &Painter::stateOf(const std::string &id)
{
    State &state = m_states[id];
    state.isUsed = true;
    return state;
}

bool Painter::addControl(Control control)
{
    return m_controls.emplace_back(std::move(control)).id == m_focus;
}

void Painter::moveFocus(int step)
{
    const auto focused = std::ranges::find(m_controls, m_focus, &Control::id);
    if (focused == m_controls.end())
        return;
    const auto waiting = std::ranges::find(m_controls, true, &Control::isGuarded);
    const ptrdiff_t count = std::ssize(m_controls);
    const bool isFirstOfAll = waiting != m_controls.end() && focused->isHome && step > 0;
    if (isFirstOfAll)
        m_focus = waiting->id;
    else
        m_focus = m_controls[size_t((focused - m_controls.begin() + step + count) % count)].id;
}

} // namespace graft::tui
