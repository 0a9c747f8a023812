#pragma once

#include "runtime.h"

namespace graft {

/// What is remembered of a package from one process to the next. Both parts are bounded.
class Journal
{
public:
    void write(std::string_view output);
    /// A line of Graft's own.
    void note(const std::string &line);
    std::string log() const;

    void add(api::Refusal refusal);
    /// Those that these grants would still refuse.
    std::vector<api::Refusal> refusals(const api::Grants &grants) const;

private:
    std::string m_log;
    std::vector<api::Refusal> m_refusals;
};

/// What the adapter reports when something fails that the sandbox may be the cause of.
struct Attempt
{
    api::Refusal::Kind kind = api::Refusal::Kind::Read;
    std::string subject;
    /// It is a variable that a `!!js` expression read, or a folder that was to be made.
    bool isExplicit = false;
};

/// Nothing if the sandbox was not the cause, or if no grant would help.
std::optional<api::Refusal> refusalOf(const Attempt &attempt, const Enclosure &enclosure,
                                      const Policy &policy, const Path &graftHome);

/// A sentence for the log and the model.
std::string describe(const api::Refusal &refusal);

} // namespace graft
