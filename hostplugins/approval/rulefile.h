#pragma once

#include "api/approvals.h"
#include "kernel/jsonfile.h"

namespace graft {

/// The rules that the user has saved, as a JSON object of lists by workspace. Throws if it has another shape.
class RuleFile : private JsonFile
{
public:
    using JsonFile::JsonFile;
    using JsonFile::path;

    std::vector<api::SavedRule> list();
    Task<> add(std::string workspace, std::vector<std::string> rules, Stop stop) const;
    Task<> remove(api::SavedRule saved, Stop stop) const;

private:
    Task<> edit(std::string workspace, std::function<void(std::vector<std::string> &)> change,
                Stop stop) const;
};

} // namespace graft
