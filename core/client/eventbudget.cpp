#include "client/eventbudget.h"

namespace graft {
namespace {

constexpr size_t budgetBytes = size_t(256) << 20;
constexpr size_t bytesOfAValue = 128;

size_t weightOf(const Json &value)
{
    size_t bytes = bytesOfAValue;
    if (value.is_string())
        return bytes + value.get_ref<const std::string &>().size();
    if (!value.is_structured())
        return bytes;
    for (auto part = value.begin(); part != value.end(); ++part)
        bytes += weightOf(*part) + (value.is_object() ? part.key().size() : 0);
    return bytes;
}

} // namespace

void EventBudget::spend(const api::EventPage &page)
{
    for (const api::SessionEvent &event : page.events)
        m_bytes += event.type.size() + weightOf(event.data);
}

bool EventBudget::isSpent() const
{
    return m_bytes > budgetBytes;
}

void EventBudget::check() const
{
    if (isSpent())
        throw Error(Tr::tr("The host sent more than %1 MiB of the conversation at once."), budgetBytes >> 20);
}

} // namespace graft
