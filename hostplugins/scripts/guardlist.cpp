#include "guardlist.h"

#include "loader/accepted.h"
#include "loader/manifest.h"

namespace graft {

GuardList::GuardList(Context ctx, const Path &profile)
    : m_ctx(std::move(ctx))
    , m_profile(profile)
    , m_file(profile / "guards.json")
{}

void GuardList::note(const std::string &name, const Package &package)
{
    for (const auto &[row, guards] : package.runningRows()) {
        const JsonPath place{name, row};
        bool &noted = m_noted.try_emplace(place, valueAt(m_file.value(), place) == true).first->second;
        if (std::exchange(noted, guards) == guards || !m_ctx.isLive())
            continue;
        m_ctx.spawn("saving guards", [this, place](Stop) -> Task<> {
            try {
                for (std::optional<bool> saved; saved != m_noted[place];) {
                    const Json value = saved.emplace(m_noted[place]) ? Json(true) : Json();
                    co_await m_file.update([&](Json &all) { setValueAt(all, place, value); }, {});
                }
            } catch (const Error &error) {
                logWarning(error.what());
            }
        });
    }
}

Task<> GuardList::forget(std::string name, Stop stop)
{
    std::erase_if(m_noted, [&](const auto &entry) { return entry.first.front() == name; });
    if (m_file.value().contains(name))
        co_await m_file.update([&](Json &all) { all.erase(name); }, std::move(stop));
}

const Row *GuardList::absentAmong(const std::vector<const Row *> &rows, const Package *package)
{
    const std::map<std::string, bool> running =
        package ? package->runningRows() : std::map<std::string, bool>();
    const auto nameOf = [](const Row *row) { return row->module.value_or(Module()).package; };
    const auto isKnown = [&](const Row *row) {
        return valueAt(m_file.value(), {nameOf(row), row->id}) == true;
    };
    for (const Row *row : rows) {
        if (!running.contains(row->id)
            && (isKnown(row)
                || (std::ranges::none_of(rows, isKnown)
                    && Accepted::read(packageEntry(m_profile, nameOf(row))).guards)))
            return row;
    }
    return nullptr;
}

} // namespace graft
