#include "kernel/events.h"

#include "kernel/activation.h"

namespace graft {

bool detail::Listener::claim() const
{
    if (removed || !owner.isLive())
        return false;
    if (options.once)
        effect.dispose();
    return true;
}

void detail::Listener::report(const std::exception_ptr &error) const
{
    Activation::of(owner)->report(event, error);
}

void detail::throwAll(const std::vector<std::exception_ptr> &failures)
{
    if (failures.empty())
        return;
    if (failures.size() == 1)
        std::rethrow_exception(failures.front());
    std::vector<std::string> messages(failures.size());
    std::ranges::transform(failures, messages.begin(), messageOf);
    throw Error("%1", join(messages, "; "));
}

Effect Context::addListener(std::string_view name, std::type_index type, std::shared_ptr<void> function,
                            ListenOptions options) const
{
    detail::Listeners &listeners = fiber().m_tree->listeners[std::string(name)];
    const auto listener =
        std::make_shared<detail::Listener>(std::string(name), type, std::move(function), *this, options);
    listener->effect = defer(fill("listener %1", name), [&listeners, listener] {
        listener->removed = true;
        std::erase(listeners, listener);
    });
    listeners.insert(options.prepend ? listeners.begin() : listeners.end(), listener);
    return listener->effect;
}

detail::Listeners Context::audience(std::string_view name, std::type_index type) const
{
    const auto &byEvent = fiber().m_tree->listeners;
    const auto found = byEvent.find(name);
    if (found == byEvent.end())
        return {};
    detail::Listeners hearing;
    for (const auto &listener : found->second) {
        if (listener->type != type)
            throw Error(Tr::tr("the event %1 is declared with two different types"), name);
        const Context &owner = listener->owner;
        const bool inScope = !m_scope
                             || (Scope::isWithin(m_scope.get(), owner.m_scope.get())
                                 && !Scope::isHiddenFrom(m_scope.get(), owner));
        const bool inRealm =
            m_speaksFor.empty() || owner.m_realm->labelOf(m_speaksFor) == m_realm->labelOf(m_speaksFor);
        if (listener->options.global || (inScope && inRealm))
            hearing.push_back(listener);
    }
    return hearing;
}

} // namespace graft
