#pragma once

#include "host/discovery.h"
#include "host/paths.h"
#include "kernel/jsonfile.h"
#include "kernel/jsontext.h"

namespace graft::homes {

using Kind = api::Finding::Kind;

/// Gathers what one agent's home holds. A file that is missing counts as empty, and one that cannot be read
/// becomes a problem. Relative paths start at the home. Blocks.
class HomeReader
{
public:
    /// `agent` begins the names of the packages that are made of loose files.
    HomeReader(std::string agent, const char *variable, std::string_view usual);

    /// JSON, YAML or TOML, by its name. Null if it cannot be read.
    Json document(const Path &file);

    void addSkills(const Path &folder, int depth = 1);
    /// False if there are none.
    bool addInstructions(const Path &file);
    void addServer(const std::string &name, const Json &entry, const Path &file, const Text &note = "");
    void addMarketplace(const std::string &name, const std::string &source, const Path &file);
    /// `hasMore` says that it has headers or the like, which are not copied.
    void addProvider(const std::string &id, recipe::Provider provider, const Path &file, bool hasMore);
    /// A package that is installed in a folder.
    void addPlugin(const std::string &name, const Path &folder, const Text &note,
                   const Path &marketplace = {});
    /// Makes one package of a folder of Markdown files.
    void addLoose(Kind kind, const Path &folder, const Path &manifest, Json fields = Json::object());
    void addHooks(const Json &events, const Path &file, const Path &manifest, const Text &note = "");
    void leaveOut(Kind kind, const Text &name, const Path &place, const Text &reason);

    Path home;
    HomeContents contents;

private:
    std::string m_agent;
};

/// The value's members if it is an object; else none.
Json::object_t membersAt(const Json &root, const JsonPath &path);
/// Those of these keys that the object has, under their new names.
Json picked(const Json &object, const std::map<std::string, std::string> &newNames);

HomeContents readClaudeHome();
HomeContents readCodexHome();
HomeContents readPiHome();
HomeContents readDshHome();

} // namespace graft::homes
