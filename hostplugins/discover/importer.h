#pragma once

#include "host/discovery.h"
#include "host/sandboxpolicy.h"

namespace graft::discover {

/// Compares findings with what the profile has, and copies them into it.
class Importer
{
public:
    /// `ctx` holds the services.
    explicit Importer(Context ctx);

    /// Gives each its state.
    Task<> judge(std::vector<Found> *found, Stop stop);
    /// For a finding that is New and is no package.
    Task<> copy(Found found, Stop stop);
    /// For one that is a package. Throws if installing it would replace one from elsewhere.
    Task<> assemble(Found found, Path folder, Stop stop);

private:
    using State = api::Finding::State;

    Path skillTarget(const Found &found) const;
    Path instructionsFile() const;
    State stateOfSkill(const Found &found) const;
    State stateOfInstructions(const Path &file) const;
    State stateOfProvider(const api::Finding &info, const recipe::Provider &provider) const;
    void copySkill(const Found &found, const Stop &stop) const;
    Task<> appendInstructions(Path file, Stop stop);
    Task<> addServer(std::string name, Json entry, Stop stop);
    Task<> addProvider(std::string id, recipe::Provider provider, Stop stop);

    Context m_ctx;
    Path m_home;
    Path m_profile;
    const SandboxPolicy &m_policies;
};

} // namespace graft::discover
