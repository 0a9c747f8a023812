#include "loader/safemode.h"

#include "loader/catalog.h"

namespace graft {
namespace {

bool hasUsableConfig(const Row &row)
{
    try {
        if (isShippedPlugin(row.name))
            shippedPlugin(row.name).validate(row.config);
        return !row.hasExpressions();
    } catch (const Error &) {
        return false;
    }
}

} // namespace

void keepConfigs(std::vector<Row> &shipped, const std::vector<Row> &patched)
{
    for (Row &row : shipped) {
        const auto same = std::ranges::find(patched, row.id, &Row::id);
        if (same == patched.end() || same->name != row.name)
            continue;
        if (row.group) {
            keepConfigs(row.children, same->children);
        } else if (same->config != row.config && hasUsableConfig(*same)) {
            row.config = same->config;
            row.origins = same->origins;
        }
    }
}

} // namespace graft
